openapi: 3.1.0
info:
  title: Regreen
  version: 0.1.0
  description: The routes outside tRPC, which api.md describes. `x-access` is the permission that each needs.
servers:
  - url: http://127.0.0.1:3000
security:
  - token: []

paths:
  /api/health:
    get:
      summary: Whether the service can take a report
      x-access: public
      security: []
      responses:
        "200":
          description: It can.
          content:
            application/json:
              schema: { type: object, required: [status], properties: { status: { const: ok } } }
        "503": { $ref: "#/components/responses/Refusal" }

  /api/v1/reports:
    post:
      summary: Upload a test report
      description: The format is told from the content, and gzip is allowed. An empty parameter counts as unset.
      x-access: upload
      parameters:
        - {
            name: project,
            in: query,
            schema: { type: string },
            description: "An upload token's own, else `default`. An admin token creates an unknown one.",
          }
        - { name: workflow, in: query, schema: { type: string, default: default } }
        - { name: runId, in: query, schema: { type: string } }
        - { name: runAttempt, in: query, schema: { type: integer, minimum: 0 } }
        - { name: branch, in: query, schema: { type: string }, description: The project's default branch if unset. }
        - { name: commit, in: query, schema: { type: string } }
        - {
            name: startedAt,
            in: query,
            schema: { type: string },
            description: "ISO 8601 with a zone, or Unix time. Else the report's own time, else now.",
          }
        - { name: shard, in: query, schema: { type: string, examples: [1/4] } }
        - { name: pr, in: query, schema: { type: integer } }
        - { name: runUrl, in: query, schema: { type: string, format: uri } }
        - { name: reportUrl, in: query, schema: { type: string, format: uri } }
      requestBody:
        required: true
        content:
          "*/*": {}
          multipart/form-data:
            schema:
              type: object
              required: [report]
              properties:
                report: { type: array, items: { type: string, format: binary } }
                attachment:
                  description: Each with the percent-encoded path that the report gives it as its file name.
                  type: array
                  items: { type: string, format: binary }
      responses:
        "201":
          description: The report is stored and classified.
          content: { application/json: { schema: { $ref: "#/components/schemas/UploadAnswer" } } }
        "200":
          description: The same bytes were uploaded before with the same parameters.
          content: { application/json: { schema: { $ref: "#/components/schemas/UploadAnswer" } } }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/attachments/{id}:
    get:
      summary: An attachment
      description: Traces and other binary files need an engineer.
      x-access: read
      parameters: [$ref: "#/components/parameters/id"]
      responses:
        "200": { description: The file., content: { "*/*": {} } }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/attachments/{id}/viewer:
    get:
      summary: Open a trace in Playwright's viewer
      x-access: engineer
      parameters: [$ref: "#/components/parameters/id"]
      responses:
        "302": { description: "To the viewer, with a link to the trace that holds for ten minutes." }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/traces/{id}:
    get:
      summary: A trace, for the holder of a signed link
      x-access: public
      security: []
      parameters:
        - $ref: "#/components/parameters/id"
        - { name: ticket, in: query, required: true, schema: { type: string } }
      responses:
        "200": { description: The trace., content: { application/zip: {} } }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/failures/{id}/snapshots/{index}:
    get:
      summary: A masked snapshot of a failure's page
      x-access: read
      parameters:
        - $ref: "#/components/parameters/id"
        - { name: index, in: path, required: true, schema: { type: integer, minimum: 0 } }
      responses:
        "200": { description: HTML that runs no script and loads nothing., content: { text/html: {} } }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/mcp:
    post:
      summary: The MCP server, over Streamable HTTP
      description: It takes a token, never a login cookie.
      x-access: read
      requestBody: { required: true, content: { application/json: {} } }
      responses:
        "200": { description: A JSON-RPC answer., content: { application/json: {} } }
        "202": { description: A notification was taken. }
        4XX: { description: A refusal or a JSON-RPC error. }
    get:
      summary: The MCP server opens no stream
      x-access: read
      responses:
        "405": { description: Use POST. }
    delete:
      summary: The MCP server keeps no session
      x-access: read
      responses:
        "405": { description: Use POST. }

  /api/metrics:
    get:
      summary: Metrics for Prometheus
      x-access: read
      responses:
        "200": { description: Prometheus's text format., content: { text/plain: {} } }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/v1/audit.csv:
    get:
      summary: The audit log
      x-access: admin
      parameters:
        - $ref: "#/components/parameters/project"
        - { name: action, in: query, schema: { type: string, examples: [config.updated] } }
        - { name: actor, in: query, schema: { type: string }, description: Part of a person's or token's name. }
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
      responses:
        "200": { $ref: "#/components/responses/Csv" }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/v1/attempts.csv:
    get:
      summary: Attempts
      description: It takes every filter of `remediation.list`. These are the public ones.
      x-access: read
      parameters:
        - $ref: "#/components/parameters/project"
        - { name: status, in: query, schema: { type: string, examples: ["fixed,partial"] } }
        - { name: testName, in: query, schema: { type: string } }
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
      responses:
        "200": { $ref: "#/components/responses/Csv" }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/v1/metrics.csv:
    get:
      summary: The figures of `remediation.getStats`
      x-access: read
      parameters:
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - { name: timeZone, in: query, schema: { type: string, examples: [Europe/Paris] } }
        - { name: excludeScripted, in: query, schema: { type: boolean } }
      responses:
        "200": { $ref: "#/components/responses/Csv" }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/v1/attempts/{id}/patch:
    get:
      summary: An attempt's proven fix
      x-access: read
      parameters: [$ref: "#/components/parameters/id"]
      responses:
        "200": { description: A patch., content: { text/plain: {} } }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/v1/github/webhook:
    post:
      summary: GitHub's pull request events
      x-access: public
      security: []
      parameters:
        - { name: X-GitHub-Event, in: header, required: true, schema: { type: string } }
        - {
            name: X-Hub-Signature-256,
            in: header,
            required: true,
            schema: { type: string },
            description: Made with GITHUB_WEBHOOK_SECRET.,
          }
      requestBody: { required: true, content: { application/json: {} } }
      responses:
        "204": { description: Taken. }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/v1/sessions/{id}/hook:
    post:
      summary: What Claude Code's hooks report from a terminal session
      description: The bearer token is that session's own, which its runner is given. No other token is taken.
      x-access: public
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody: { required: true, content: { application/json: {} } }
      responses:
        "204": { description: Taken. }
        4XX: { $ref: "#/components/responses/Refusal" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer }

  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
    project: { name: project, in: query, schema: { type: string } }
    from: { name: from, in: query, schema: { type: string, format: date-time } }
    to: { name: to, in: query, schema: { type: string, format: date-time } }

  responses:
    Csv: { description: A CSV file., content: { text/csv: {} } }
    Refusal:
      description: The message names the cause.
      content: { application/json: { schema: { $ref: "#/components/schemas/Refusal" } } }

  schemas:
    Refusal:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties: { code: { type: string }, message: { type: string } }
    UploadAnswer:
      type: object
      required: [id, url, warnings, runErrors, summary, notRun, failures, decision]
      properties:
        id: { type: string }
        url: { type: string }
        warnings: { type: array, items: { type: string } }
        runErrors:
          {
            type: array,
            items: { type: string },
            description: "Errors outside any test. With one, the run is not green.",
          }
        summary:
          type: object
          required: [total, passed, failed, flaky, skipped]
          properties:
            total: { type: integer }
            passed: { type: integer }
            failed: { type: integer }
            flaky: { type: integer }
            skipped: { type: integer }
        notRun:
          type: integer
          description: Those of the skipped tests that were meant to run. Only Playwright's own formats tell.
        failures:
          description: Failed and flaky tests.
          type: array
          items:
            type: object
            required: [id, name, title, variant, outcome, classification, previousFailures, signature, quarantined]
            properties:
              id: { type: string }
              name: { type: string }
              title: { type: string }
              variant: { type: string }
              outcome: { enum: [failed, flaky] }
              classification: { enum: [NEW, PERSISTENT, RECURRING, FLAKY] }
              previousFailures: { type: integer }
              signature: { type: string }
              quarantined: { type: boolean }
        decision:
          type: object
          required: [action, reason]
          properties:
            action: { enum: [notify, queue, skip, wait] }
            reason: { type: string }
