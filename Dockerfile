# UNTESTED: this image has never been built. The package that it installs is tested by `npm test ops`.
FROM node:22-bookworm-slim AS package
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:22-bookworm-slim
# For runners: git to clone, bubblewrap and socat for the sandbox, tmux for terminal sessions, a browser for tests.
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates chromium git openssh-client socat tini tmux \
  && rm -rf /var/lib/apt/lists/*
RUN --mount=from=package,source=/tmp,target=/package \
  npm install --global /package/regreen-*.tgz && npm cache clean --force
RUN install -d -o node -g node -m 700 /data

USER node
WORKDIR /home/node
ENV HOST=0.0.0.0 PORT=3000 REGREEN_DATA_DIR=/data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s CMD node -e "fetch('http://127.0.0.1:' + process.env.PORT + '/api/health').then((r) => process.exit(r.ok ? 0 : 1))"
ENTRYPOINT ["tini", "--", "regreen"]
CMD ["start"]
