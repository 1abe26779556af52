name: Upload test reports to Regreen
description: Sends test reports, traces and screenshots to a Regreen server, and can gate the build on its quarantine.
inputs:
  reports:
    description: Files or globs, one a line.
    required: true
  url:
    description: The address of the Regreen server.
    required: true
  token:
    description: An upload token. When it is empty, as in a fork's pull request, nothing is sent.
    required: true
  project:
    description: The project, if not the token's own.
  workflow:
    description: The kind of run. By default, the names of the workflow and the job.
  shard:
    description: This job's part of the run, such as 1/4.
  gate:
    description: Succeed only if every failure is quarantined and there is no run error.
    default: "false"
  required:
    description: Fail if Regreen cannot be reached.
    default: "false"
  working-directory:
    description: The folder that the reports' paths start from.
    default: .
runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the script as variables, so that no value is ever read as shell code.
      env:
        REPORTS: ${{ inputs.reports }}
        REGREEN_URL: ${{ inputs.url }}
        REGREEN_TOKEN: ${{ inputs.token }}
        REGREEN_PROJECT: ${{ inputs.project }}
        REGREEN_WORKFLOW: ${{ inputs.workflow }}
        REGREEN_SHARD: ${{ inputs.shard }}
        REGREEN_GATE: ${{ inputs.gate }}
        REGREEN_REQUIRED: ${{ inputs.required }}
      run: |
        client="$GITHUB_ACTION_PATH/client"
        if [ ! -f "$client/dist/cli.cjs" ]; then
          (cd "$client" && unset REGREEN_TOKEN && npm install --include=dev --ignore-scripts --no-audit --no-fund && node build.mjs)
        fi
        reports=()
        while read -r line; do
          if [ -n "$line" ]; then reports+=("$line"); fi
        done <<< "$REPORTS"
        node "$client/dist/cli.cjs" upload -- "${reports[@]}"
