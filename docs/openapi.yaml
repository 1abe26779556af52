# The plain routes are written by hand. `npm run docs` writes the procedures and the schemas from the code.
openapi: 3.1.0
info:
  title: Regreen
  version: 0.1.0
  description: The plain routes, and the procedures that api.md lists. `x-access` is the permission that each needs.
servers:
  - url: http://127.0.0.1:3000
security:
  - token: []

paths:
  /api/health:
    get:
      summary: Whether the service and its database answer
      x-access: public
      security: []
      responses:
        "200":
          description: They do. A warning says that the disk is nearly full.
          content:
            application/json:
              schema:
                { type: object, required: [status], properties: { status: { const: ok }, warning: { type: string } } }
        "503": { $ref: "#/components/responses/Refusal" }

  /api/v1/regreen-client.tgz:
    get:
      summary: The client that matches this server, for npm install and npx
      x-access: public
      security: []
      responses:
        "200":
          description: An npm tarball.
          content:
            application/gzip: {}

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
            name: testedCommit,
            in: query,
            schema: { type: string },
            description: "What was checked out, if not `commit`.",
          }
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
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200": { description: The file., content: { "*/*": {} } }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/attachments/{id}/viewer:
    get:
      summary: Open a trace in Playwright's viewer
      x-access: engineer
      parameters: [{ $ref: "#/components/parameters/id" }]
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
      parameters: [{ $ref: "#/components/parameters/id" }]
      responses:
        "200": { description: A patch., content: { text/plain: {} } }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/v1/github/webhook:
    post:
      summary: GitHub's pull request, comment and check run events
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

  /api/v1/github/app:
    get:
      summary: Where GitHub sends an admin's browser after making the App
      x-access: admin
      parameters:
        - { name: code, in: query, required: true, schema: { type: string } }
        - { name: state, in: query, required: true, schema: { type: string } }
      responses:
        "302": { description: To the page that installs it. }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/v1/gitlab/webhook:
    post:
      summary: GitLab's pull request and comment events
      x-access: public
      security: []
      parameters:
        - {
            name: X-Gitlab-Token,
            in: header,
            required: true,
            schema: { type: string },
            description: GITLAB_WEBHOOK_SECRET.,
          }
      requestBody: { required: true, content: { application/json: {} } }
      responses:
        "204": { description: Taken. }
        4XX: { $ref: "#/components/responses/Refusal" }

  /api/v1/gitea/webhook:
    post:
      summary: Gitea's pull request and comment events
      x-access: public
      security: []
      parameters:
        - {
            name: X-Gitea-Signature,
            in: header,
            required: true,
            schema: { type: string },
            description: Made with GITEA_WEBHOOK_SECRET.,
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
  /api/trpc/config.get:
    get:
      operationId: config.get
      x-access: read
      parameters:
        - name: input
          in: query
          content:
            application/json:
              schema:
                type: object
                required: [json]
                properties:
                  json:
                    default: {}
                    type: object
                    properties:
                      project:
                        default: default
                        type: string
                        pattern: ^[A-Za-z0-9][\w.-]{0,99}$
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties: { json: { $ref: "#/components/schemas/ProjectConfig" } }
  /api/trpc/config.update:
    post:
      operationId: config.update
      x-access: admin
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    project:
                      default: default
                      type: string
                      pattern: ^[A-Za-z0-9][\w.-]{0,99}$
                    settings:
                      type: object
                      properties:
                        enabled: { type: boolean }
                        minFailedTests: { type: integer, minimum: 0, maximum: 1000000 }
                        failureRate: { type: number, minimum: 0, maximum: 100 }
                        includeFlaky: { type: boolean }
                        onlyNewFailures: { type: boolean }
                        outageRate: { type: number, minimum: 0, maximum: 100 }
                        outageMinTests: { type: integer, minimum: 1, maximum: 1000000 }
                        criticalPatterns:
                          maxItems: 200
                          type: array
                          items: { type: string, minLength: 1, maxLength: 500 }
                        exclusionPatterns:
                          maxItems: 200
                          type: array
                          items: { type: string, minLength: 1, maxLength: 500 }
                        branchPatterns:
                          maxItems: 200
                          type: array
                          items: { type: string, minLength: 1, maxLength: 500 }
                        cooldownSeconds: { type: number, minimum: 0, maximum: 2592000 }
                        queueDuringCooldown: { type: boolean }
                        maxFixesInReview: { type: integer, minimum: 1, maximum: 1000 }
                        alertOnNewBreak: { type: boolean }
                        maxUnsuccessfulAttempts: { type: integer, minimum: 1, maximum: 100 }
                        maxNotifiedTests: { type: integer, minimum: 1, maximum: 2000 }
                        retryBaseSeconds: { type: number, minimum: 0, maximum: 86400 }
                        retryMaxAttempts: { type: integer, minimum: 1, maximum: 100 }
                        retryBackoff: { type: string, enum: [exponential, linear] }
                        repository: { type: string, maxLength: 2000 }
                        defaultBranch: { type: string, minLength: 1, maxLength: 2000 }
                        suites:
                          maxItems: 50
                          type: array
                          items:
                            type: object
                            properties:
                              name: { type: string, minLength: 1, maxLength: 100 }
                              workflows:
                                maxItems: 50
                                type: array
                                items: { type: string, minLength: 1, maxLength: 2000 }
                              dir: { type: string, maxLength: 2000 }
                              framework:
                                type: string
                                enum: [playwright, vitest, jest, pytest, go, command]
                              setupCommand: { type: string, maxLength: 2000 }
                              testCommand: { type: string, maxLength: 2000 }
                              services:
                                maxItems: 10
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name: { type: string, maxLength: 2000 }
                                    command: { type: string, minLength: 1, maxLength: 2000 }
                                    port: { type: integer, minimum: 1, maximum: 65535 }
                                    url: { type: string, format: uri }
                                  required: [command]
                              env:
                                type: object
                                propertyNames: { type: string, pattern: "^[A-Za-z_]\\w*$" }
                                additionalProperties:
                                  anyOf:
                                    - { type: string, maxLength: 2000 }
                                    - type: object
                                      properties: { secret: { type: string, pattern: "^[A-Za-z_]\\w*$" } }
                                      required: [secret]
                            required: [name]
                        framework:
                          type: string
                          enum: [playwright, vitest, jest, pytest, go, command]
                        setupCommand: { type: string, maxLength: 2000 }
                        testCommand: { type: string, maxLength: 2000 }
                        workingDirectory: { type: string, maxLength: 2000 }
                        mode: { type: string, enum: [auto, diagnose, branch, pull-request] }
                        dailyBudgetUsd: { type: number, minimum: 0, maximum: 100000 }
                        maxCostUsd: { type: number, exclusiveMinimum: 0, maximum: 1000 }
                        commentOnPullRequests: { type: boolean }
                        forge: { type: string, enum: [auto, github, gitlab, gitea, git] }
                        fixBranchPrefix:
                          type: string
                          maxLength: 2000
                          pattern: ^\w[\w-]*(\/\w[\w-]*)*[/-]$
                        githubRepository:
                          type: string
                          maxLength: 2000
                          pattern: ^([\w.-]+\/[\w.-]+)?$
                        model: { type: string, maxLength: 2000 }
                        maxMinutes: { type: number, exclusiveMinimum: 0, maximum: 600 }
                        maxTurns: { type: integer, minimum: 1, maximum: 1000 }
                        maxSignatures: { type: integer, minimum: 1, maximum: 20 }
                        maxTestsPerSignature: { type: integer, minimum: 1, maximum: 100 }
                        maxRounds: { type: integer, minimum: 1, maximum: 3 }
                        watcherMaxRuns: { type: integer, minimum: 1, maximum: 1000 }
                        watcherMaxIdentical: { type: integer, minimum: 2, maximum: 100 }
                        proofMaxRuns: { type: integer, minimum: 13, maximum: 10000 }
                        proofMaxMinutes: { type: number, exclusiveMinimum: 0, maximum: 1440 }
                        maxWaitHours: { type: number, exclusiveMinimum: 0, maximum: 720 }
                        maxSessionHours: { type: number, exclusiveMinimum: 0, maximum: 720 }
                        maxExternalHours: { type: number, exclusiveMinimum: 0, maximum: 720 }
                        hiddenTests: { type: boolean }
                        review: { type: boolean }
                        proposals: { type: string, enum: [draft, hold] }
                        checks:
                          maxItems: 20
                          type: array
                          items:
                            type: object
                            properties:
                              name: { type: string, minLength: 1, maxLength: 100 }
                              command: { type: string, minLength: 1, maxLength: 2000 }
                              fix: { type: string, maxLength: 2000 }
                            required: [name, command]
                        suiteMaxMinutes: { type: number, exclusiveMinimum: 0, maximum: 1440 }
                        hiddenTestsMaxCostUsd: { type: number, exclusiveMinimum: 0, maximum: 1000 }
                        hiddenTestsMaxMinutes: { type: number, exclusiveMinimum: 0, maximum: 600 }
                        hiddenTestsMaxTurns: { type: integer, minimum: 1, maximum: 1000 }
                        reviewMaxCostUsd: { type: number, exclusiveMinimum: 0, maximum: 1000 }
                        reviewMaxMinutes: { type: number, exclusiveMinimum: 0, maximum: 600 }
                        reviewMaxTurns: { type: integer, minimum: 1, maximum: 1000 }
                        autoQuarantine: { type: boolean }
                        autoQuarantineAfter: { type: integer, minimum: 2, maximum: 100 }
                        autoQuarantineDays: { type: integer, minimum: 1, maximum: 365 }
                        autoQuarantineMaxPercent: { type: number, minimum: 0, maximum: 100 }
                        autoQuarantineLiftAfter: { type: integer, minimum: 1, maximum: 500 }
                        ownerWebhooks:
                          type: object
                          propertyNames: { type: string, minLength: 1, maxLength: 200 }
                          additionalProperties: { type: string, format: uri }
                        retentionDays: { type: integer, minimum: 1, maximum: 3650 }
                        attachmentRetentionDays: { type: integer, minimum: 1, maximum: 3650 }
                        transcriptRetentionDays: { type: integer, minimum: 0, maximum: 3650 }
                        attemptAttachmentRetentionDays: { type: integer, minimum: 0, maximum: 3650 }
                        historyResults: { type: integer, minimum: 1, maximum: 500 }
                        historyDays: { type: integer, minimum: 1, maximum: 365 }
                        persistentAfter: { type: integer, minimum: 2, maximum: 100 }
                        flakyAfterFlips: { type: integer, minimum: 2, maximum: 100 }
                        shardWaitSeconds: { type: integer, minimum: 1, maximum: 86400 }
                        regressionDays: { type: integer, minimum: 1, maximum: 365 }
                    version: { type: integer }
                  required: [settings]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties: { json: { $ref: "#/components/schemas/ProjectConfig" } }
  /api/trpc/remediation.request:
    post:
      operationId: remediation.request
      x-access: engineer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    failureIds:
                      minItems: 1
                      maxItems: 10000
                      type: array
                      items: { type: string, pattern: "^[\\w-]{1,100}$" }
                    notes: { anyOf: [{ type: string, maxLength: 10000 }, { type: "null" }] }
                  required: [failureIds]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties: { json: { $ref: "#/components/schemas/RequestResult" } }
  /api/trpc/remediation.list:
    get:
      operationId: remediation.list
      x-access: read
      parameters:
        - name: input
          in: query
          content:
            application/json:
              schema:
                type: object
                required: [json]
                properties:
                  json:
                    type: object
                    properties:
                      project: { type: [string, "null"] }
                      from:
                        anyOf:
                          - anyOf:
                              - { type: string, format: date }
                              - { type: string, format: date-time }
                              - { type: string, format: date-time }
                          - { type: "null" }
                      to:
                        anyOf:
                          - anyOf:
                              - { type: string, format: date }
                              - { type: string, format: date-time }
                              - { type: string, format: date-time }
                          - { type: "null" }
                      timeZone: { anyOf: [{ type: string, maxLength: 100 }, { type: "null" }] }
                      excludeScripted: { type: [boolean, "null"] }
                      status:
                        anyOf:
                          - type: array
                            items:
                              type: string
                              enum:
                                - pending
                                - investigating
                                - verifying
                                - fixed
                                - partial
                                - failed
                                - escalated
                                - environment
                                - not_reproduced
                                - cancelled
                          - { type: "null" }
                      group:
                        anyOf:
                          - type: array
                            items:
                              type: string
                              enum:
                                - open
                                - ended
                                - decided
                                - succeeded
                                - refuted
                                - regressed
                                - confirmed
                                - proposed
                                - proven
                                - approved
                                - merged
                                - holding
                          - { type: "null" }
                      review:
                        anyOf:
                          - type: array
                            items: { type: string, enum: [open, merged, closed] }
                          - { type: "null" }
                      testName: { anyOf: [{ type: string, maxLength: 10000 }, { type: "null" }] }
                      testNumber:
                        anyOf:
                          - { type: integer, minimum: -2147483648, maximum: 2147483647 }
                          - { type: "null" }
                      signature: { type: [string, "null"] }
                      classification:
                        anyOf:
                          - { type: string, enum: [NEW, PERSISTENT, RECURRING, FLAKY] }
                          - { type: "null" }
                      workedOn: { type: [boolean, "null"] }
                      reportId: { type: [string, "null"] }
                      error: { type: [string, "null"] }
                      cursor:
                        anyOf: [{ type: string, pattern: "^\\d{1,14}_.+$" }, { type: "null" }]
                      limit: { anyOf: [{ type: integer, exclusiveMinimum: 0 }, { type: "null" }] }
                      brief: { type: [boolean, "null"] }
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties:
                              items:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    id: { type: string }
                                    project: { type: string }
                                    status:
                                      type: string
                                      enum:
                                        - pending
                                        - investigating
                                        - verifying
                                        - fixed
                                        - partial
                                        - failed
                                        - escalated
                                        - environment
                                        - not_reproduced
                                        - cancelled
                                    triggeredAt: { type: string, format: date-time }
                                    completedAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                                    notificationId: { type: string }
                                    requestedBy: { type: [string, "null"] }
                                    notes: { type: [string, "null"] }
                                    reportId: { type: [string, "null"] }
                                    report: { anyOf: [{ $ref: "#/components/schemas/Run" }, { type: "null" }] }
                                    tests:
                                      type: array
                                      items: { $ref: "#/components/schemas/AttemptedTest" }
                                    testCount: { type: integer }
                                    workflow: { type: string }
                                    branch: { type: string }
                                    commit: { type: [string, "null"] }
                                    pr: { type: [integer, "null"] }
                                    sessionId: { type: string }
                                    sessionUrl: { type: [string, "null"] }
                                    external: { type: boolean }
                                    unproven: { type: boolean }
                                    model: { type: [string, "null"] }
                                    scripted: { type: boolean }
                                    costUsd: { type: number }
                                    error: { type: [string, "null"] }
                                    fixDescription: { type: [string, "null"] }
                                    missedChange: { type: [string, "null"] }
                                    continuedAt:
                                      anyOf: [{ type: string, format: date-time }, { type: "null" }]
                                      description: When its running round began, unless that is its first.
                                    fixBranch: { type: [string, "null"] }
                                    baseCommit: { type: [string, "null"] }
                                    fixCommit: { type: [string, "null"] }
                                    review:
                                      anyOf: [{ type: string, enum: [open, merged, closed] }, { type: "null" }]
                                    prUrl: { type: [string, "null"] }
                                    prNumber: { type: [integer, "null"] }
                                    publishDueAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                                    publishError: { type: [string, "null"] }
                                    mergedAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                                    proposal:
                                      anyOf:
                                        - { type: string, enum: [waiting, approved, rejected, closed] }
                                        - { type: "null" }
                                    heldCommit: { type: [string, "null"] }
                                    answeredBy: { type: [string, "null"] }
                                    answeredAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                                    rerunReportId: { type: [string, "null"] }
                                    rerunPassed: { type: [boolean, "null"] }
                                    regressedAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                                  required:
                                    - id
                                    - project
                                    - status
                                    - triggeredAt
                                    - completedAt
                                    - notificationId
                                    - requestedBy
                                    - notes
                                    - reportId
                                    - report
                                    - tests
                                    - testCount
                                    - workflow
                                    - branch
                                    - commit
                                    - pr
                                    - sessionId
                                    - sessionUrl
                                    - external
                                    - unproven
                                    - model
                                    - scripted
                                    - costUsd
                                    - error
                                    - fixDescription
                                    - missedChange
                                    - continuedAt
                                    - fixBranch
                                    - baseCommit
                                    - fixCommit
                                    - review
                                    - prUrl
                                    - prNumber
                                    - publishDueAt
                                    - publishError
                                    - mergedAt
                                    - proposal
                                    - heldCommit
                                    - answeredBy
                                    - answeredAt
                                    - rerunReportId
                                    - rerunPassed
                                    - regressedAt
                              nextCursor: { type: [string, "null"] }
                            required: [items, nextCursor]
  /api/trpc/remediation.getById:
    get:
      operationId: remediation.getById
      x-access: read
      parameters:
        - name: input
          in: query
          content:
            application/json:
              schema:
                type: object
                required: [json]
                properties:
                  json:
                    type: object
                    properties: { id: { type: string }, brief: { type: [boolean, "null"] } }
                    required: [id]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties:
                              id: { type: string }
                              project: { type: string }
                              status:
                                type: string
                                enum:
                                  - pending
                                  - investigating
                                  - verifying
                                  - fixed
                                  - partial
                                  - failed
                                  - escalated
                                  - environment
                                  - not_reproduced
                                  - cancelled
                              triggeredAt: { type: string, format: date-time }
                              completedAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                              notificationId: { type: string }
                              requestedBy: { type: [string, "null"] }
                              notes: { type: [string, "null"] }
                              reportId: { type: [string, "null"] }
                              report: { anyOf: [{ $ref: "#/components/schemas/Run" }, { type: "null" }] }
                              tests:
                                type: array
                                items: { $ref: "#/components/schemas/AttemptedTest" }
                              testCount: { type: integer }
                              workflow: { type: string }
                              branch: { type: string }
                              commit: { type: [string, "null"] }
                              pr: { type: [integer, "null"] }
                              sessionId: { type: string }
                              sessionUrl: { type: [string, "null"] }
                              external: { type: boolean }
                              unproven: { type: boolean }
                              model: { type: [string, "null"] }
                              scripted: { type: boolean }
                              costUsd: { type: number }
                              error: { type: [string, "null"] }
                              fixDescription: { type: [string, "null"] }
                              missedChange: { type: [string, "null"] }
                              continuedAt:
                                anyOf: [{ type: string, format: date-time }, { type: "null" }]
                                description: When its running round began, unless that is its first.
                              fixBranch: { type: [string, "null"] }
                              baseCommit: { type: [string, "null"] }
                              fixCommit: { type: [string, "null"] }
                              review:
                                anyOf: [{ type: string, enum: [open, merged, closed] }, { type: "null" }]
                              prUrl: { type: [string, "null"] }
                              prNumber: { type: [integer, "null"] }
                              publishDueAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                              publishError: { type: [string, "null"] }
                              mergedAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                              proposal:
                                anyOf:
                                  - { type: string, enum: [waiting, approved, rejected, closed] }
                                  - { type: "null" }
                              heldCommit: { type: [string, "null"] }
                              answeredBy: { type: [string, "null"] }
                              answeredAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                              rerunReportId: { type: [string, "null"] }
                              rerunPassed: { type: [boolean, "null"] }
                              regressedAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                              failures:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    id: { type: string, minLength: 1 }
                                    title: { type: string }
                                    file: { type: string }
                                    line: { type: [integer, "null"] }
                                    error: { type: string }
                                    stack: { type: [string, "null"] }
                                    snippet: { type: [string, "null"] }
                                    name: { type: string }
                                    signature: { type: string }
                                    classification: { type: string, enum: [NEW, PERSISTENT, RECURRING, FLAKY] }
                                    previousFailures: { type: integer }
                                    failureRate: { type: number }
                                    stored: { type: boolean }
                                  required:
                                    - id
                                    - title
                                    - file
                                    - error
                                    - name
                                    - signature
                                    - classification
                                    - previousFailures
                                    - failureRate
                                    - stored
                              fixes:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    signature: { type: string }
                                    outcome:
                                      type: string
                                      enum:
                                        - fixed
                                        - failed
                                        - escalated
                                        - environment
                                        - not_reproduced
                                        - cancelled
                                        - not_attempted
                                    reason: { type: string }
                                    cause:
                                      anyOf:
                                        - { type: string, enum: [test, code, environment, unclear] }
                                        - { type: "null" }
                                    confidence:
                                      anyOf: [{ type: string, enum: [low, medium, high] }, { type: "null" }]
                                    rootCause: { type: [string, "null"] }
                                    evidence: { type: array, items: { type: string } }
                                    description: { type: [string, "null"] }
                                    diff: { type: [string, "null"] }
                                    commit: { type: [string, "null"] }
                                    proof:
                                      anyOf:
                                        - type: object
                                          properties:
                                            status:
                                              type: string
                                              enum:
                                                - PASSED
                                                - FAILED
                                                - REJECTED
                                                - NOT_REPRODUCED
                                                - INCONCLUSIVE
                                                - NEEDS_REVIEW
                                            reason: { type: string }
                                            successRate: { type: number, minimum: 0, maximum: 1 }
                                            averageDuration: { type: number, minimum: 0 }
                                            allPassed: { type: boolean }
                                            before:
                                              type: object
                                              properties:
                                                runs: { type: integer, minimum: 0 }
                                                failed: { type: integer, minimum: 0 }
                                              required: [runs, failed]
                                            after:
                                              type: object
                                              properties:
                                                runs: { type: integer, minimum: 0 }
                                                failed: { type: integer, minimum: 0 }
                                              required: [runs, failed]
                                            findings:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  rule: { type: string }
                                                  severity: { type: string, enum: [reject, flag] }
                                                  file: { type: string }
                                                  line: { type: integer, exclusiveMinimum: 0 }
                                                  message: { type: string }
                                                required: [rule, severity, file, line, message]
                                            mode:
                                              anyOf: [{ type: string, enum: [alone, file, load] }, { type: "null" }]
                                            recipe:
                                              default: null
                                              anyOf:
                                                - type: object
                                                  properties:
                                                    id: { type: string }
                                                    description: { type: string }
                                                    command: { default: "", type: string }
                                                  required: [id, description, command]
                                                - { type: "null" }
                                            firstRerunsRate:
                                              { anyOf: [{ type: number, minimum: 0, maximum: 1 }, { type: "null" }] }
                                            tests:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  id: { type: string }
                                                  name: { type: string }
                                                  status:
                                                    type: string
                                                    enum:
                                                      - PASSED
                                                      - FAILED
                                                      - REJECTED
                                                      - NOT_REPRODUCED
                                                      - INCONCLUSIVE
                                                      - NEEDS_REVIEW
                                                  reason: { type: string }
                                                  mode:
                                                    anyOf:
                                                      [{ type: string, enum: [alone, file, load] }, { type: "null" }]
                                                  recipe:
                                                    default: null
                                                    anyOf:
                                                      - type: object
                                                        properties:
                                                          id: { type: string }
                                                          description: { type: string }
                                                          command: { default: "", type: string }
                                                        required: [id, description, command]
                                                      - { type: "null" }
                                                  before:
                                                    type: object
                                                    properties:
                                                      runs: { type: integer, minimum: 0 }
                                                      failed: { type: integer, minimum: 0 }
                                                    required: [runs, failed]
                                                  after:
                                                    type: object
                                                    properties:
                                                      runs: { type: integer, minimum: 0 }
                                                      failed: { type: integer, minimum: 0 }
                                                    required: [runs, failed]
                                                  requiredRuns: { type: integer, minimum: 0 }
                                                  reruns:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        outcome:
                                                          { type: string, enum: [passed, failed, skipped, missing] }
                                                        duration: { type: number, minimum: 0 }
                                                        mode: { type: string, enum: [alone, file, load] }
                                                        error: { type: string }
                                                      required: [outcome, duration, mode]
                                                required:
                                                  - id
                                                  - name
                                                  - status
                                                  - reason
                                                  - mode
                                                  - recipe
                                                  - before
                                                  - after
                                                  - requiredRuns
                                                  - reruns
                                            neighbours:
                                              anyOf:
                                                - type: object
                                                  properties:
                                                    checked: { type: integer, minimum: 0 }
                                                    broken:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties: { name: { type: string }, error: { type: string } }
                                                        required: [name, error]
                                                  required: [checked, broken]
                                                - { type: "null" }
                                            green: { default: null, type: [string, "null"] }
                                            culprit:
                                              default: null
                                              anyOf:
                                                - type: object
                                                  properties:
                                                    commit: { type: string }
                                                    subject: { type: string }
                                                    author: { default: "", type: string }
                                                    before: { default: "", type: string }
                                                    candidates: { default: 1, type: integer, minimum: 0 }
                                                  required: [commit, subject, author, before, candidates]
                                                - { type: "null" }
                                            questions: { default: [], type: array, items: { type: string } }
                                            checked: { default: [], type: array, items: { type: string } }
                                            notChecked: { default: [], type: array, items: { type: string } }
                                            checks:
                                              default: []
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name: { type: string }
                                                  status:
                                                    type: string
                                                    enum: [passed, failed, failed-before, not-run]
                                                  output: { default: "", type: string }
                                                required: [name, status, output]
                                            hiddenTests:
                                              default: null
                                              anyOf:
                                                - type: object
                                                  properties:
                                                    given: { type: integer, minimum: 0 }
                                                    kept: { type: integer, minimum: 0 }
                                                    failed: { type: integer, minimum: 0 }
                                                  required: [given, kept, failed]
                                                - { type: "null" }
                                            review:
                                              default: null
                                              anyOf:
                                                - type: object
                                                  properties:
                                                    verdict: { type: string, enum: [sound, ask, unsound] }
                                                    reason: { type: string }
                                                  required: [verdict, reason]
                                                - { type: "null" }
                                            base: { type: string }
                                            head: { type: string }
                                            timing:
                                              type: object
                                              properties:
                                                setupMs: { type: number, minimum: 0 }
                                                testsMs: { type: number, minimum: 0 }
                                                ownMs: { type: number, minimum: 0 }
                                              required: [setupMs, testsMs, ownMs]
                                          required:
                                            - status
                                            - reason
                                            - successRate
                                            - averageDuration
                                            - allPassed
                                            - before
                                            - after
                                            - findings
                                            - mode
                                            - recipe
                                            - firstRerunsRate
                                            - tests
                                            - neighbours
                                            - green
                                            - culprit
                                            - questions
                                            - checked
                                            - notChecked
                                            - checks
                                            - hiddenTests
                                            - review
                                            - base
                                            - head
                                            - timing
                                        - { type: "null" }
                                    rounds: { type: integer, minimum: 0 }
                                    title: { type: [string, "null"] }
                                    doubts: { type: array, items: { type: string } }
                                    costs:
                                      type: object
                                      properties:
                                        fixer: { type: number, minimum: 0 }
                                        hiddenTests: { type: number, minimum: 0 }
                                        review: { type: number, minimum: 0 }
                                      required: [fixer, hiddenTests, review]
                                    hiddenFailures:
                                      type: array
                                      items:
                                        type: object
                                        properties: { name: { type: string }, error: { type: string } }
                                        required: [name, error]
                                    tests:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          failureId: { type: string, minLength: 1, maxLength: 200 }
                                          outcome:
                                            type: string
                                            enum:
                                              - fixed
                                              - failed
                                              - escalated
                                              - environment
                                              - not_reproduced
                                              - cancelled
                                              - not_attempted
                                        required: [failureId, outcome]
                                  required:
                                    - signature
                                    - outcome
                                    - reason
                                    - cause
                                    - confidence
                                    - rootCause
                                    - evidence
                                    - description
                                    - diff
                                    - commit
                                    - proof
                                    - rounds
                                    - tests
                              session:
                                anyOf:
                                  - type: object
                                    properties:
                                      id: { type: string }
                                      state: { type: string, enum: [queued, running, ended] }
                                      cancelRequested: { type: boolean }
                                      sandbox:
                                        anyOf:
                                          - type: object
                                            properties:
                                              { sandboxed: { type: boolean }, reason: { type: [string, "null"] } }
                                            required: [sandboxed, reason]
                                          - { type: "null" }
                                      progress:
                                        anyOf:
                                          - type: object
                                            properties:
                                              type: { type: string, const: proof }
                                              signature: { type: string }
                                              round: { type: integer }
                                              progress:
                                                type: object
                                                properties:
                                                  stage:
                                                    type: string
                                                    enum:
                                                      - setup
                                                      - reproduce
                                                      - culprit
                                                      - guard
                                                      - rerun
                                                      - neighbours
                                                      - checks
                                                      - hidden
                                                      - review
                                                  message: { type: string }
                                                  runs: { type: integer, minimum: 0 }
                                                  failed: { type: integer, minimum: 0 }
                                                  total: { type: integer, minimum: 0 }
                                                required: [stage, message]
                                            required: [type, signature, round, progress]
                                          - { type: "null" }
                                      timing:
                                        anyOf:
                                          - type: object
                                            properties:
                                              modelMs: { type: number, minimum: 0 }
                                              testsMs: { type: number, minimum: 0 }
                                              totalMs: { type: number, minimum: 0 }
                                            required: [modelMs, testsMs, totalMs]
                                          - { type: "null" }
                                    required: [id, state, cancelRequested, sandbox, progress, timing]
                                  - { type: "null" }
                              earlierSignatures:
                                type: array
                                items: { type: string }
                                description: Those of `fixes` that are from before it was last continued.
                              rerun: { anyOf: [{ $ref: "#/components/schemas/Run" }, { type: "null" }] }
                              regression: { anyOf: [{ $ref: "#/components/schemas/Run" }, { type: "null" }] }
                              hasPatch: { type: boolean }
                              rejections:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    by: { type: string }
                                    at: { type: string, format: date-time }
                                    notes: { type: string }
                                    commit: { type: [string, "null"] }
                                    branch: { type: [string, "null"] }
                                    prUrl: { type: [string, "null"] }
                                    prNumber: { type: [integer, "null"] }
                                    changes:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          signature: { type: string }
                                          questions: { type: array, items: { type: string } }
                                          diff: { type: [string, "null"] }
                                        required: [signature, questions, diff]
                                  required: [by, at, notes, commit, branch, prUrl, prNumber, changes]
                            required:
                              - id
                              - project
                              - status
                              - triggeredAt
                              - completedAt
                              - notificationId
                              - requestedBy
                              - notes
                              - reportId
                              - report
                              - tests
                              - testCount
                              - workflow
                              - branch
                              - commit
                              - pr
                              - sessionId
                              - sessionUrl
                              - external
                              - unproven
                              - model
                              - scripted
                              - costUsd
                              - error
                              - fixDescription
                              - missedChange
                              - continuedAt
                              - fixBranch
                              - baseCommit
                              - fixCommit
                              - review
                              - prUrl
                              - prNumber
                              - publishDueAt
                              - publishError
                              - mergedAt
                              - proposal
                              - heldCommit
                              - answeredBy
                              - answeredAt
                              - rerunReportId
                              - rerunPassed
                              - regressedAt
                              - failures
                              - fixes
                              - session
                              - earlierSignatures
                              - rerun
                              - regression
                              - hasPatch
                              - rejections
  /api/trpc/remediation.getStats:
    get:
      operationId: remediation.getStats
      x-access: read
      parameters:
        - name: input
          in: query
          content:
            application/json:
              schema:
                type: object
                required: [json]
                properties:
                  json:
                    anyOf:
                      - type: object
                        properties:
                          project: { type: [string, "null"] }
                          from:
                            anyOf:
                              - anyOf:
                                  - { type: string, format: date }
                                  - { type: string, format: date-time }
                                  - { type: string, format: date-time }
                              - { type: "null" }
                          to:
                            anyOf:
                              - anyOf:
                                  - { type: string, format: date }
                                  - { type: string, format: date-time }
                                  - { type: string, format: date-time }
                              - { type: "null" }
                          timeZone: { anyOf: [{ type: string, maxLength: 100 }, { type: "null" }] }
                          excludeScripted: { type: [boolean, "null"] }
                      - { type: "null" }
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties:
                              total: { type: integer }
                              decided: { type: integer }
                              succeeded: { type: integer }
                              successRate:
                                description: In percent. Null with nothing to count.
                                type: [number, "null"]
                              byStatus:
                                type: object
                                propertyNames:
                                  type: string
                                  enum:
                                    - pending
                                    - investigating
                                    - verifying
                                    - fixed
                                    - partial
                                    - failed
                                    - escalated
                                    - environment
                                    - not_reproduced
                                    - cancelled
                                additionalProperties: { type: integer }
                                required:
                                  - pending
                                  - investigating
                                  - verifying
                                  - fixed
                                  - partial
                                  - failed
                                  - escalated
                                  - environment
                                  - not_reproduced
                                  - cancelled
                              proposed:
                                type: integer
                                description: Proposals that wait for an answer. They are not among the decided.
                              byClass:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    total: { type: integer }
                                    decided: { type: integer }
                                    succeeded: { type: integer }
                                    successRate:
                                      description: In percent. Null with nothing to count.
                                      type: [number, "null"]
                                    classification: { type: string, enum: [NEW, PERSISTENT, RECURRING, FLAKY] }
                                  required: [total, decided, succeeded, successRate, classification]
                              byDay:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    total: { type: integer }
                                    decided: { type: integer }
                                    succeeded: { type: integer }
                                    successRate:
                                      description: In percent. Null with nothing to count.
                                      type: [number, "null"]
                                    day: { type: string }
                                  required: [total, decided, succeeded, successRate, day]
                              byWeek:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    total: { type: integer }
                                    decided: { type: integer }
                                    succeeded: { type: integer }
                                    successRate:
                                      description: In percent. Null with nothing to count.
                                      type: [number, "null"]
                                    week: { type: string }
                                    from: { type: string }
                                    to: { type: string }
                                  required: [total, decided, succeeded, successRate, week, from, to]
                              scripted: { type: integer }
                              external: { type: integer }
                              refuted: { type: integer }
                              confirmed: { type: integer }
                              confirmedRate:
                                description: In percent. Null with nothing to count.
                                type: [number, "null"]
                              meanTimeToFixMs: { type: [number, "null"] }
                              medianTimeToFixMs: { type: [number, "null"] }
                              costUsd: { type: number }
                              costedFixes: { type: integer }
                              costPerFixUsd: { type: [number, "null"] }
                              funnel:
                                type: object
                                properties:
                                  failures: { type: integer }
                                  sessions: { type: integer }
                                  proven: { type: integer }
                                  approved: { type: integer }
                                  merged: { type: integer }
                                  holding: { type: integer }
                                required: [failures, sessions, proven, approved, merged, holding]
                              commonErrors:
                                type: array
                                items:
                                  type: object
                                  properties: { error: { type: string }, count: { type: integer } }
                                  required: [error, count]
                              mostFailingTests:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    project: { type: string }
                                    name: { type: string }
                                    count: { type: integer }
                                    testNumber: { type: integer }
                                    failed: { type: integer }
                                    flaky: { type: integer }
                                    runs: { type: integer }
                                  required: [project, name, count, testNumber, failed, flaky, runs]
                              mostRemediatedTests:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    project: { type: string }
                                    name: { type: string }
                                    count: { type: integer }
                                    testNumber: { type: [integer, "null"] }
                                    fixed: { type: integer }
                                  required: [project, name, count, testNumber, fixed]
                            required:
                              - total
                              - decided
                              - succeeded
                              - successRate
                              - byStatus
                              - proposed
                              - byClass
                              - byDay
                              - byWeek
                              - scripted
                              - external
                              - refuted
                              - confirmed
                              - confirmedRate
                              - meanTimeToFixMs
                              - medianTimeToFixMs
                              - costUsd
                              - costedFixes
                              - costPerFixUsd
                              - funnel
                              - commonErrors
                              - mostFailingTests
                              - mostRemediatedTests
  /api/trpc/remediation.cancel:
    post:
      operationId: remediation.cancel
      x-access: engineer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties: { id: { type: string } }
                  required: [id]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data: { type: object, required: [json], properties: { json: {} } }
  /api/trpc/remediation.apply:
    post:
      operationId: remediation.apply
      x-access: engineer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties: { id: { type: string } }
                  required: [id]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties: { branch: { type: string }, commit: { type: [string, "null"] } }
                            required: [branch, commit]
  /api/trpc/remediation.approve:
    post:
      operationId: remediation.approve
      x-access: engineer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    id: { type: string }
                    commit:
                      description: The proposal's head as it was read. The call is refused if it has changed.
                      type: [string, "null"]
                  required: [id]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties:
                              id: { type: string }
                              status:
                                type: string
                                enum:
                                  - pending
                                  - investigating
                                  - verifying
                                  - fixed
                                  - partial
                                  - failed
                                  - escalated
                                  - environment
                                  - not_reproduced
                                  - cancelled
                              proposal:
                                anyOf:
                                  - { type: string, enum: [waiting, approved, rejected, closed] }
                                  - { type: "null" }
                              answeredBy: { type: [string, "null"] }
                            required: [id, status, proposal, answeredBy]
  /api/trpc/remediation.reject:
    post:
      operationId: remediation.reject
      x-access: engineer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    id: { type: string }
                    commit:
                      description: The proposal's head as it was read. The call is refused if it has changed.
                      type: [string, "null"]
                    notes: { anyOf: [{ type: string, maxLength: 10000 }, { type: "null" }] }
                  required: [id]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties:
                              id: { type: string }
                              status:
                                type: string
                                enum:
                                  - pending
                                  - investigating
                                  - verifying
                                  - fixed
                                  - partial
                                  - failed
                                  - escalated
                                  - environment
                                  - not_reproduced
                                  - cancelled
                              proposal:
                                anyOf:
                                  - { type: string, enum: [waiting, approved, rejected, closed] }
                                  - { type: "null" }
                              answeredBy: { type: [string, "null"] }
                            required: [id, status, proposal, answeredBy]
  /api/trpc/remediation.setReview:
    post:
      operationId: remediation.setReview
      x-access: engineer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    id: { type: string }
                    review: { type: string, enum: [open, merged, closed] }
                  required: [id, review]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data: { type: object, required: [json], properties: { json: {} } }
  /api/trpc/remediation.updateProgress:
    post:
      operationId: remediation.updateProgress
      x-access: runner
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    notificationId: { type: string, minLength: 1, maxLength: 200 }
                    sessionId: { type: string, minLength: 1, maxLength: 200 }
                    status:
                      type: string
                      enum:
                        - pending
                        - investigating
                        - verifying
                        - fixed
                        - partial
                        - failed
                        - escalated
                        - environment
                        - not_reproduced
                        - cancelled
                    fixDescription: { anyOf: [{ type: string, maxLength: 64000 }, { type: "null" }] }
                    prUrl:
                      anyOf: [{ type: string, maxLength: 2000, format: uri }, { type: "null" }]
                    error: { anyOf: [{ type: string, maxLength: 64000 }, { type: "null" }] }
                  required: [notificationId, sessionId, status]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties:
                              id: { type: string }
                              status:
                                type: string
                                enum:
                                  - pending
                                  - investigating
                                  - verifying
                                  - fixed
                                  - partial
                                  - failed
                                  - escalated
                                  - environment
                                  - not_reproduced
                                  - cancelled
                            required: [id, status]
  /api/trpc/testFailures.notify:
    post:
      operationId: testFailures.notify
      x-access: notify
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    notificationId: { type: string, minLength: 1, maxLength: 200 }
                    source: { type: string, const: playwright-server }
                    project: { type: string, minLength: 1 }
                    workflow: { type: string }
                    runId: { type: [string, number, "null"] }
                    runAttempt:
                      anyOf:
                        - { anyOf: [{ type: number }, { type: string, pattern: ^\d+$ }] }
                        - { type: "null" }
                    branch: { type: string, minLength: 1 }
                    commit: { type: [string, "null"] }
                    testedCommit: { type: [string, "null"] }
                    pr:
                      anyOf:
                        - { anyOf: [{ type: number }, { type: string, pattern: ^\d+$ }] }
                        - { type: "null" }
                    reportId: { type: string }
                    reportUrl: { type: [string, "null"] }
                    failedTests:
                      minItems: 1
                      type: array
                      items:
                        type: object
                        properties:
                          id: { type: string, minLength: 1 }
                          name: { type: string, minLength: 1 }
                          title: { type: string }
                          file: { type: string }
                          line: { type: [integer, "null"] }
                          error: { type: string }
                          stack: { type: [string, "null"] }
                          snippet: { type: [string, "null"] }
                          isFlaky: { type: boolean }
                          isCritical: { type: boolean }
                          previousFailures: { type: integer, minimum: 0 }
                          classification: { type: string, enum: [NEW, PERSISTENT, RECURRING, FLAKY] }
                          firstSeen:
                            anyOf:
                              - { type: string, format: date-time }
                              - { type: string, format: date-time }
                          lastSeen:
                            anyOf:
                              - { type: string, format: date-time }
                              - { type: string, format: date-time }
                          failureRate: { type: number, minimum: 0, maximum: 100 }
                          signature: { type: string, minLength: 1 }
                          errorPattern: { type: string }
                          titlePath: { type: array, items: { type: string } }
                          variant: { type: string }
                        required:
                          - id
                          - name
                          - title
                          - file
                          - error
                          - isFlaky
                          - isCritical
                          - previousFailures
                          - classification
                          - firstSeen
                          - lastSeen
                          - failureRate
                          - signature
                    summary:
                      type: object
                      properties:
                        total: { type: integer, minimum: 0 }
                        passed: { type: integer, minimum: 0 }
                        failed: { type: integer, minimum: 0 }
                        flaky: { type: integer, minimum: 0 }
                        skipped: { type: integer, minimum: 0 }
                        byClassification:
                          type: object
                          propertyNames: { type: string }
                          additionalProperties: { type: integer, minimum: 0 }
                        byFile:
                          type: object
                          propertyNames: { type: string }
                          additionalProperties: { type: integer, minimum: 0 }
                        omitted: { type: integer, minimum: 0 }
                      required:
                        - total
                        - passed
                        - failed
                        - flaky
                        - skipped
                        - byClassification
                        - byFile
                        - omitted
                    notes: { type: [string, "null"] }
                    requestedBy: { type: [string, "null"] }
                  required:
                    - notificationId
                    - source
                    - project
                    - workflow
                    - branch
                    - reportId
                    - failedTests
                    - summary
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            oneOf:
                              - type: object
                                properties:
                                  accepted: { type: boolean, const: true }
                                  sessionId: { type: string, minLength: 1 }
                                  sessionUrl: { type: [string, "null"] }
                                required: [accepted, sessionId]
                              - type: object
                                properties:
                                  accepted: { type: boolean, const: false }
                                  reason: { type: string }
                                required: [accepted, reason]
  /api/trpc/health.get:
    get:
      operationId: health.get
      x-access: read
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties:
                              status: { type: string, enum: [healthy, degraded] }
                              agentServer: { type: string, enum: [built-in, external] }
                              windowSeconds: { type: number }
                              successes: { type: integer }
                              failures: { type: integer }
                              successRate:
                                description: In percent. Null with nothing to count.
                                type: [number, "null"]
                              p95Ms: { type: [number, "null"] }
                              p99Ms: { type: [number, "null"] }
                              failuresInARow: { type: integer }
                              lastError: { type: [string, "null"] }
                              degradedSince: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                              nextProbeAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                              queued: { type: integer }
                              hasWebhook: { type: boolean }
                              limits:
                                type: object
                                properties:
                                  successRate: { type: number }
                                  p95Ms: { type: number }
                                  p99Ms: { type: number }
                                  queued: { type: integer }
                                required: [successRate, p95Ms, p99Ms, queued]
                            required:
                              - status
                              - agentServer
                              - windowSeconds
                              - successes
                              - failures
                              - successRate
                              - p95Ms
                              - p99Ms
                              - failuresInARow
                              - lastError
                              - degradedSince
                              - nextProbeAt
                              - queued
                              - hasWebhook
                              - limits
  /api/trpc/triage.quarantine:
    post:
      operationId: triage.quarantine
      x-access: engineer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  anyOf:
                    - type: object
                      properties:
                        reason: { type: string, minLength: 1, maxLength: 10000 }
                        expiresAt: { type: string, format: date-time }
                        project: { type: string, pattern: "^[A-Za-z0-9][\\w.-]{0,99}$" }
                        testNumber: { type: integer, minimum: -2147483648, maximum: 2147483647 }
                      required: [reason, expiresAt, project, testNumber]
                    - type: object
                      properties:
                        reason: { type: string, minLength: 1, maxLength: 10000 }
                        expiresAt: { type: string, format: date-time }
                        failureId: { type: string }
                      required: [reason, expiresAt, failureId]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties:
                              id: { type: string }
                              project: { type: string }
                              testNumber: { type: integer }
                              signatures: { type: array, items: { type: string } }
                              reason: { type: string }
                              createdBy: { type: string }
                              createdAt: { type: string, format: date-time }
                              expiresAt: { type: string, format: date-time }
                              liftedAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                            required:
                              - id
                              - project
                              - testNumber
                              - signatures
                              - reason
                              - createdBy
                              - createdAt
                              - expiresAt
                              - liftedAt
  /api/trpc/triage.liftQuarantine:
    post:
      operationId: triage.liftQuarantine
      x-access: engineer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  anyOf:
                    - type: object
                      properties:
                        project: { type: string, pattern: "^[A-Za-z0-9][\\w.-]{0,99}$" }
                        testNumber: { type: integer, minimum: -2147483648, maximum: 2147483647 }
                      required: [project, testNumber]
                    - type: object
                      properties: { failureId: { type: string } }
                      required: [failureId]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data: { type: object, required: [json], properties: { json: {} } }
  /api/trpc/triage.joinTests:
    post:
      operationId: triage.joinTests
      x-access: engineer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    project: { type: string, pattern: "^[A-Za-z0-9][\\w.-]{0,99}$" }
                    testNumber: { type: integer, minimum: -2147483648, maximum: 2147483647 }
                    otherNumber: { type: integer, minimum: -2147483648, maximum: 2147483647 }
                  required: [project, testNumber, otherNumber]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties: { testNumber: { type: integer } }
                            required: [testNumber]
  /api/trpc/triage.partTest:
    post:
      operationId: triage.partTest
      x-access: engineer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    project: { type: string, pattern: "^[A-Za-z0-9][\\w.-]{0,99}$" }
                    testNumber: { type: integer, minimum: -2147483648, maximum: 2147483647 }
                  required: [project, testNumber]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data: { type: object, required: [json], properties: { json: {} } }
  /api/trpc/notifier.list:
    get:
      operationId: notifier.list
      x-access: read
      parameters:
        - name: input
          in: query
          content:
            application/json:
              schema:
                type: object
                required: [json]
                properties:
                  json:
                    default: {}
                    type: object
                    properties:
                      project: { type: string, pattern: "^[A-Za-z0-9][\\w.-]{0,99}$" }
                      limit: { default: 50, type: integer, minimum: 1, maximum: 200 }
                      reportId: { type: string, pattern: "^[\\w-]{1,100}$" }
                      state:
                        type: string
                        enum:
                          - waiting
                          - sending
                          - accepted
                          - refused
                          - skipped
                          - replaced
                          - failed
                      dismissed: { type: boolean }
                      cursor:
                        anyOf: [{ type: string, pattern: "^[\\w-]{1,100}$" }, { type: "null" }]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties:
                              items:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    id: { type: string }
                                    project: { type: string }
                                    reportId: { type: string }
                                    workflow: { type: string }
                                    branch: { type: string }
                                    state:
                                      type: string
                                      enum:
                                        - waiting
                                        - sending
                                        - accepted
                                        - refused
                                        - skipped
                                        - replaced
                                        - failed
                                    reason: { type: string }
                                    severity: { type: integer }
                                    automatic: { type: boolean }
                                    urgent: { type: boolean }
                                    hold:
                                      anyOf:
                                        - type: string
                                          enum:
                                            - disabled
                                            - retry
                                            - cooldown
                                            - review_cap
                                            - global_limit
                                            - degraded
                                        - { type: "null" }
                                    requestedBy: { type: [string, "null"] }
                                    notes: { type: [string, "null"] }
                                    sends: { type: integer }
                                    mayHaveArrived: { type: boolean }
                                    lastError: { type: [string, "null"] }
                                    createdAt: { type: string, format: date-time }
                                    sentAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                                    leaseUntil: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                                    retryAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                                    endedAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                                    dismissedAt: { anyOf: [{ type: string, format: date-time }, { type: "null" }] }
                                  required:
                                    - id
                                    - project
                                    - reportId
                                    - workflow
                                    - branch
                                    - state
                                    - reason
                                    - severity
                                    - automatic
                                    - urgent
                                    - hold
                                    - requestedBy
                                    - notes
                                    - sends
                                    - mayHaveArrived
                                    - lastError
                                    - createdAt
                                    - sentAt
                                    - leaseUntil
                                    - retryAt
                                    - endedAt
                                    - dismissedAt
                              nextCursor: { type: [string, "null"] }
                            required: [items, nextCursor]
  /api/trpc/notifier.sendAgain:
    post:
      operationId: notifier.sendAgain
      x-access: admin
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties: { id: { type: string, pattern: "^[\\w-]{1,100}$" } }
                  required: [id]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties: { json: { $ref: "#/components/schemas/RequestResult" } }
  /api/trpc/config.updateServer:
    post:
      operationId: config.updateServer
      x-access: admin
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    settings:
                      type: object
                      properties:
                        globalLimitPerHour: { type: integer, minimum: 1, maximum: 100000 }
                        notifyTimeoutSeconds: { type: number, exclusiveMinimum: 0, maximum: 120 }
                        alertWebhookUrl: { type: string, maxLength: 2000 }
                        queueAlertSize: { type: integer, minimum: 1, maximum: 100000 }
                        healthMinSuccessRate: { type: number, minimum: 0, maximum: 100 }
                        healthMinSends: { type: integer, minimum: 1, maximum: 10000 }
                        healthWindowSeconds: { type: number, exclusiveMinimum: 0, maximum: 86400 }
                        healthP95Seconds: { type: number, exclusiveMinimum: 0, maximum: 86400 }
                        healthP99Seconds: { type: number, exclusiveMinimum: 0, maximum: 86400 }
                        degradedAfterFailures: { type: integer, minimum: 1, maximum: 1000 }
                        probeSeconds: { type: number, exclusiveMinimum: 0, maximum: 86400 }
                        maskPatterns:
                          maxItems: 200
                          type: array
                          items: { type: string, minLength: 1, maxLength: 500 }
                    version: { type: integer }
                  required: [settings]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties:
                              version: { type: integer }
                              settings: { type: object, description: See settings-reference.md. }
                            required: [version, settings]
  /api/trpc/projects.create:
    post:
      operationId: projects.create
      x-access: admin
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties: { name: { type: string, pattern: "^[A-Za-z0-9][\\w.-]{0,99}$" } }
                  required: [name]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties: { name: { type: string } }
                            required: [name]
  /api/trpc/projects.rename:
    post:
      operationId: projects.rename
      x-access: admin
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    name: { type: string, pattern: "^[A-Za-z0-9][\\w.-]{0,99}$" }
                    newName: { type: string, pattern: "^[A-Za-z0-9][\\w.-]{0,99}$" }
                  required: [name, newName]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties: { name: { type: string } }
                            required: [name]
  /api/trpc/projects.delete:
    post:
      operationId: projects.delete
      x-access: admin
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties: { name: { type: string, pattern: "^[A-Za-z0-9][\\w.-]{0,99}$" } }
                  required: [name]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data: { type: object, required: [json], properties: { json: {} } }
  /api/trpc/access.createToken:
    post:
      operationId: access.createToken
      x-access: admin
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties:
                    name: { type: string, minLength: 1, maxLength: 100 }
                    scope:
                      type: string
                      enum: [upload, read, engineer, runner, admin]
                    project: { type: string, pattern: "^[A-Za-z0-9][\\w.-]{0,99}$" }
                  required: [name, scope]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data:
                        type: object
                        required: [json]
                        properties:
                          json:
                            type: object
                            properties:
                              id: { type: string }
                              token: { type: string }
                              warnings: { type: array, items: { type: string } }
                            required: [id, token, warnings]
  /api/trpc/access.revokeToken:
    post:
      operationId: access.revokeToken
      x-access: admin
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [json]
              properties:
                json:
                  type: object
                  properties: { id: { type: string } }
                  required: [id]
      responses:
        "200":
          description: The answer, wrapped by superjson.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties:
                  result:
                    type: object
                    required: [data]
                    properties:
                      data: { type: object, required: [json], properties: { json: {} } }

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
    ProjectConfig:
      type: object
      properties:
        project: { type: string }
        version: { type: integer }
        settings: { type: object, description: See settings-reference.md. }
      required: [project, version, settings]
    RequestResult:
      type: object
      properties:
        status:
          type: string
          enum: [accepted, joined, refused, retrying, failed, skipped]
        message: { type: string }
        notificationId: { type: string }
        sessionId: { type: [string, "null"] }
        sessionUrl: { type: [string, "null"] }
        attemptId: { type: [string, "null"] }
      required:
        - status
        - message
        - notificationId
        - sessionId
        - sessionUrl
        - attemptId
    Run:
      type: object
      properties:
        id: { type: string }
        workflow: { type: string }
        runId: { type: [string, "null"] }
        runAttempt: { type: [integer, "null"] }
        startedAt: { type: string, format: date-time }
        branch: { type: string }
        commit: { type: [string, "null"] }
        pr: { type: [integer, "null"] }
        runUrl: { type: [string, "null"] }
        reportUrl: { type: [string, "null"] }
        total: { type: integer, minimum: 0 }
        passed: { type: integer, minimum: 0 }
        failed: { type: integer, minimum: 0 }
        flaky: { type: integer, minimum: 0 }
        skipped: { type: integer, minimum: 0 }
      required:
        - id
        - workflow
        - runId
        - runAttempt
        - startedAt
        - branch
        - commit
        - pr
        - runUrl
        - reportUrl
        - total
        - passed
        - failed
        - flaky
        - skipped
    AttemptedTest:
      type: object
      properties:
        failureId: { type: string }
        testNumber: { type: [integer, "null"] }
        name: { type: string }
        signature: { type: string }
        classification: { type: string, enum: [NEW, PERSISTENT, RECURRING, FLAKY] }
        outcome:
          anyOf:
            - type: string
              enum:
                - fixed
                - failed
                - escalated
                - environment
                - not_reproduced
                - cancelled
                - not_attempted
            - { type: "null" }
      required:
        - failureId
        - testNumber
        - name
        - signature
        - classification
        - outcome
    UploadAnswer:
      type: object
      properties:
        id: { type: string }
        url: { type: string }
        result:
          type: string
          enum: [failed, incomplete, passed]
          description: "`failed` with a failed test or a run error, else `incomplete` if a shard is missing or tests did not run."
        warnings: { type: array, items: { type: string } }
        runErrors:
          type: array
          items: { type: string }
          description: Errors outside any test. With one, the run is not green.
        summary:
          type: object
          properties:
            total: { type: integer, minimum: 0 }
            passed: { type: integer, minimum: 0 }
            failed: { type: integer, minimum: 0 }
            flaky: { type: integer, minimum: 0 }
            skipped: { type: integer, minimum: 0 }
          required: [total, passed, failed, flaky, skipped]
        notRun:
          type: integer
          description: Those of the skipped tests that were meant to run. Not every format tells.
        failures:
          type: array
          items:
            type: object
            properties:
              id: { type: string }
              name: { type: string }
              title: { type: string }
              variant: { type: string }
              outcome: { type: string, enum: [failed, flaky] }
              classification: { type: string, enum: [NEW, PERSISTENT, RECURRING, FLAKY] }
              previousFailures: { type: integer }
              signature: { type: string }
              quarantined: { type: boolean }
              failingOnDefaultBranch:
                type: boolean
                description: The default branch's latest result of this test has the same signature. False on that branch itself.
            required:
              - id
              - name
              - title
              - variant
              - outcome
              - classification
              - previousFailures
              - signature
              - quarantined
              - failingOnDefaultBranch
        decision:
          type: object
          properties:
            action: { type: string, enum: [notify, queue, skip, wait] }
            reason: { type: string }
          required: [action, reason]
      required:
        - id
        - url
        - result
        - warnings
        - runErrors
        - summary
        - notRun
        - failures
        - decision
