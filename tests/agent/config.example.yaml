# Copy to config.yaml, which git ignores, to test a server that is already running.
# Without that file the suite starts a server of its own.
server:
  # Certificate errors are ignored.
  application_url: https://localhost:3000
  # An admin token of that server. REGREEN_ADMIN_TOKEN is used if this is left out.
  admin_token: replace-me
timeouts:
  # From the launch of claude to its agent. 30 at most.
  launch_seconds: 30
  # From sending a message to Claude's answer on the page.
  reply_seconds: 60
