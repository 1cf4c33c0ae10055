openapi: 3.1.0
info:
  title: Loadproof
  version: "1"
  description: >-
    The load service has the routes under /loads and /lineage, and the report service the others; `loadproof up` has all.
    Documents may gain members. Errors are RFC 9457 problem documents.
servers: [{url: /api/v1}]
security: [{token: []}, {}]
paths:
  /loads:
    post:
      summary: Ask for a load. Takes any option of `loadproof load`, in camel case.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/LoadRequest"}}}}
      responses:
        "200": {description: "With dryRun: {statements}"}
        "202": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}
  /loads/{id}:
    get:
      summary: A load's state and row counts.
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {description: The load, content: {application/json: {schema: {$ref: "#/components/schemas/Load"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /loads/completed:
    post:
      summary: Announce a load that another tool did.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/TableLoaded"}}}}
      responses: {"202": {$ref: "#/components/responses/Accepted"}, default: {$ref: "#/components/responses/Problem"}}
  /loads/covered:
    post:
      summary: Announce a load of each of these tables that a pair covers.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [tables]
              properties: {tables: {type: array, items: {type: string}}, loadId: {type: string}, batchId: {type: string}, dryRun: {type: boolean}}
      responses: {"202": {description: "{announced: [{table, loadId, runId}], uncovered: [table]}"}, default: {$ref: "#/components/responses/Problem"}}
  /loads/all:
    post:
      summary: Announce a load of each of these tables, and of each table that a pattern matches.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [tables]
              properties: {tables: {type: array, items: {type: string}}, loadId: {type: string}, batchId: {type: string}, mode: {type: string}}
      responses: {"202": {description: "{announced: [{table, loadId, runId}]}"}, default: {$ref: "#/components/responses/Problem"}}
  /loads/operations:
    post:
      summary: Look at a table or change its structure, at once.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [operation, table]
              properties:
                operation: {enum: [create, exists, columns, add-column, copy-column, drop, tags, sync-tags]}
                table: {type: string}
                structure: {type: object}
                types: {type: object, additionalProperties: {type: string}}
                from: {type: string}
                to: {type: string}
                dryRun: {type: boolean}
      responses: {"200": {description: "{table, exists, columns, tags, statements}"}, default: {$ref: "#/components/responses/Problem"}}
  /loads/snapshots:
    get:
      summary: The points in a table's past that can be compared.
      parameters: [{$ref: "#/components/parameters/table"}]
      responses: {"200": {description: "{snapshots: [{reference, loadId, committedAt, rows}]}"}}
  /lineage:
    post:
      summary: Take an OpenLineage event of up to 16 MB, plain or with Content-Encoding gzip.
      requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
      responses: {"202": {description: Taken}, default: {$ref: "#/components/responses/Problem"}}
  /lineage/batch:
    post:
      summary: Take several OpenLineage events, of up to 16 MB in all.
      requestBody: {required: true, content: {application/json: {schema: {type: array, items: {type: object}}}}}
      responses: {"200": {description: "{status, summary, failed_events: [{index, reason, retriable}]}"}, default: {$ref: "#/components/responses/Problem"}}
  /lineage/outputs:
    get:
      summary: The outputs of recent OpenLineage runs, and why some matched nothing.
      responses: {"200": {description: "{outputs: [{namespace, name, tables, reason, yaml, job, loadId, batchId, queryId, eventTime}], unfinishedRuns}"}}
  /hooks/{name}:
    post:
      summary: Check the pair of a hook. Takes the hook's secret, or a signature made with it, in place of a token.
      security: [{}]
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
        - {name: secret, in: query, schema: {type: string}}
      responses:
        "200": {description: "{ignored}: the call does not fit the hook's conditions"}
        "202": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}
  /runs:
    post:
      summary: Start a comparison.
      requestBody: {$ref: "#/components/requestBodies/Comparison"}
      responses: {"202": {$ref: "#/components/responses/Accepted"}, default: {$ref: "#/components/responses/Problem"}}
    get:
      summary: The newest runs, without their results.
      parameters:
        - {name: q, in: query, description: "Words of the title, or the id of the run, its load or its batch", schema: {type: string}}
        - {name: kind, in: query, schema: {enum: [load, comparison]}}
        - {name: verdict, in: query, description: That of one of its results, schema: {$ref: "#/components/schemas/Verdict"}}
        - {name: until, in: query, description: Started before this time, schema: {type: string, format: date-time}}
        - {name: before, in: query, description: The id of the last run of the page before, schema: {type: string}}
        - {$ref: "#/components/parameters/limit"}
      responses: {"200": {description: "{runs: [Run]}"}}
  /repairs:
    post:
      summary: Write the SQL that would make a target equal to its source. In place of a comparison, the body may be {comparisonId}.
      requestBody: {$ref: "#/components/requestBodies/Comparison"}
      responses: {"202": {description: "{repairId}"}, default: {$ref: "#/components/responses/Problem"}}
  /repairs/{id}:
    get:
      summary: A repair, with its script once that is whole.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: script, in: query, schema: {type: boolean, default: true}}
        - {name: part, in: query, schema: {type: integer, minimum: 0}}
        - {name: format, in: query, schema: {enum: [json, sql]}}
      responses: {"200": {description: "{repairId, status, parts, error, script}, or the script as a file"}, default: {$ref: "#/components/responses/Problem"}}
  /runs/prepare:
    post:
      summary: Check and size a comparison, and read no row.
      requestBody: {$ref: "#/components/requestBodies/Comparison"}
      responses: {"200": {description: "{estimate, confirmation, expiresAt, limits, suggestedKey}"}, default: {$ref: "#/components/responses/Problem"}}
  /runs/execute:
    post:
      summary: Start a prepared comparison.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [confirmation], properties: {confirmation: {type: string}}}}}}
      responses: {"202": {$ref: "#/components/responses/Accepted"}, default: {$ref: "#/components/responses/Problem"}}
  /runs/{id}:
    get:
      summary: A run and its results, or an export of it.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: results, in: query, schema: {type: boolean, default: true}}
        - {name: format, in: query, schema: {enum: [json, csv, markdown, junit, html]}}
      responses: {"200": {$ref: "#/components/responses/Run"}, default: {$ref: "#/components/responses/Problem"}}
  /runs/{id}/summary:
    get:
      summary: A run and its results, without differing rows.
      parameters: [{$ref: "#/components/parameters/id"}]
      responses: {"200": {$ref: "#/components/responses/Run"}}
  /runs/{id}/progress:
    get:
      summary: A run without its results, and its latest pause, resume, cancel or retry.
      parameters: [{$ref: "#/components/parameters/id"}]
      responses: {"200": {description: "{run, lastCommand: {action, givenAt}}"}}
  /runs/{id}/{command}:
    post:
      summary: Control a run, or one table in it.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: command, in: path, required: true, schema: {enum: [pause, resume, cancel, retry]}}
        - {name: table, in: query, schema: {type: string}}
      responses: {"202": {$ref: "#/components/responses/Run"}, default: {$ref: "#/components/responses/Problem"}}
  /results:
    get:
      summary: Results, newest first.
      parameters:
        - {name: table, in: query, schema: {type: string}}
        - {name: loadId, in: query, schema: {type: string}}
        - {name: batchId, in: query, schema: {type: string}}
        - {name: verdict, in: query, schema: {$ref: "#/components/schemas/Verdict"}}
        - {name: since, in: query, schema: {type: string, format: date-time}}
        - {name: cursor, in: query, description: The next of the page before, schema: {type: string}}
        - {$ref: "#/components/parameters/limit"}
      responses: {"200": {description: "{results: [Result], next}"}}
  /results/{id}:
    get:
      summary: One result, by its comparison id.
      parameters: [{$ref: "#/components/parameters/id"}]
      responses: {"200": {description: The result, content: {application/json: {schema: {$ref: "#/components/schemas/Result"}}}}}
  /tables:
    get:
      summary: The present state of every pair of tables.
      parameters: [{name: table, in: query, description: Only the pairs that have it, schema: {type: string}}]
      responses: {"200": {description: "{tables}: each a Result with since, began, worsenedAt, healedAt, mutedUntil and muteReason"}}
  /tables/mute:
    post:
      summary: Hold back a table's alerts for a time, unless it gets worse.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [table, for, reason], properties: {table: {type: string}, for: {type: string}, reason: {type: string}}}}}}
      responses: {"200": {description: "{tables}: the entries that it applied to"}, default: {$ref: "#/components/responses/Problem"}}
  /tables/unmute:
    post:
      summary: End a table's mute.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [table], properties: {table: {type: string}}}}}}
      responses: {"200": {description: "{tables}: the entries that it applied to"}, default: {$ref: "#/components/responses/Problem"}}
  /tables/forget:
    post:
      summary: Take a table out of the state until its next check.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [table], properties: {table: {type: string}}}}}}
      responses: {"200": {description: "{tables}: the entries that it applied to"}, default: {$ref: "#/components/responses/Problem"}}
  /status:
    get:
      summary: Which pairs are new among those that do not match, worse, the same or healed.
      parameters: [{name: since, in: query, description: "How long ago, a date or a time", schema: {type: string, default: 1d}}]
      responses: {"200": {description: "{since, new, worse, same, healed}, with entries as in /tables"}}
  /alerts/set-aside:
    get:
      summary: The messages that a receiver has refused.
      responses: {"200": {description: "{messages: [{id, receiver, at, reason, alerts, text}]}"}}
  /alerts/set-aside/resend:
    post:
      summary: Send them again.
      responses: {"200": {description: "{resent}"}}
  /history:
    get:
      summary: A table's checks, and the loads at which it began to differ and healed.
      parameters: [{$ref: "#/components/parameters/table"}]
      responses: {"200": {description: "{table, pairs: [{source, target, checks, episodes}], results, truncated}"}}
  /verdicts:
    get:
      summary: Results in the order in which they arrived.
      parameters: [{name: after, in: query, schema: {type: integer}}, {$ref: "#/components/parameters/limit"}]
      responses: {"200": {description: "{results: [Result], position}"}}
  /trend:
    get:
      summary: Counts of verdicts over time.
      parameters: [{name: span, in: query, schema: {type: string, default: 24h}}]
      responses: {"200": {description: "{bucketSeconds, buckets: [{start, summary}]}"}}
  /keys:
    get:
      summary: The key that this token last named for a table, unless it proved not to be unique.
      parameters: [{$ref: "#/components/parameters/table"}]
      responses: {"200": {description: "{key}"}}
  /me:
    get:
      summary: The name, role and tables of this token.
      responses: {"200": {description: "{name, role, tables}"}}
  /causes:
    get:
      summary: The title of each cause and kind of mismatch.
      responses: {"200": {description: "{TIME_SHIFT: Times shifted, …}"}}
  /choices:
    get:
      summary: The connections and pairs that this token may compare.
      responses: {"200": {description: "{connections, pairs}"}}
  /dead-letters:
    get:
      summary: The newest events that could not be read.
      parameters: [{$ref: "#/components/parameters/limit"}]
      responses: {"200": {description: "{letters, total}"}}
  /dead-letters/replay:
    post:
      summary: Send dead letters back to their topics.
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {ids: {$ref: "#/components/schemas/Texts"}, all: {type: boolean}}}}}}
      responses: {"202": {description: "{replayed}"}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    table: {name: table, in: query, required: true, schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1}}
  requestBodies:
    Comparison:
      required: true
      description: A pair, or a source and a target, and any table option in camel case.
      content:
        application/json:
          schema: {type: object, properties: {pair: {type: string}, source: {type: string}, target: {type: string}, key: {$ref: "#/components/schemas/Texts"}, where: {type: string}}}
  responses:
    Accepted:
      description: The request will survive a crash.
      content: {application/json: {schema: {type: object, properties: {loadId: {type: string}, runId: {type: string}}}}}
    Run:
      description: The run
      content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
    Problem:
      description: What is wrong, and the way out.
      content: {application/problem+json: {schema: {type: object, properties: {status: {type: integer}, title: {type: string}, detail: {type: string}}}}}
  schemas:
    Texts: {type: array, items: {type: string}}
    Cells: {type: [object, "null"], additionalProperties: {type: [string, "null"]}}
    Verdict: {enum: [MATCH, MISMATCH, ERROR, UNPROVEN, SUPERSEDED, CANCELLED, WAITING]}
    LoadRequest:
      type: object
      required: [table]
      properties:
        mode: {enum: [copy, merge, insert], default: copy}
        table: {type: string}
        files: {$ref: "#/components/schemas/Texts"}
        records: {type: array, items: {type: object}}
        key: {$ref: "#/components/schemas/Texts"}
        batchId: {type: string}
        loadId: {type: string}
    Load:
      type: object
      properties:
        loadId: {type: string}
        table: {type: string}
        state: {enum: [PENDING, COMPLETED, FAILED]}
        runId: {type: [string, "null"]}
        error: {type: [string, "null"]}
      patternProperties: {"^rows(Parsed|Inserted|Updated|Skipped|Rejected|Deleted)$": {type: integer}}
    TableLoaded:
      type: object
      required: [table]
      properties:
        table: {type: string}
        loadId: {type: string}
        batchId: {type: string}
        mode: {type: string}
        files: {$ref: "#/components/schemas/Texts"}
        partitions: {type: array, items: {type: [string, "null"]}}
        queryId: {type: string}
        committedAt: {type: string, format: date-time}
    Run:
      type: object
      properties:
        runId: {type: string}
        status: {enum: [PENDING, EXECUTING, PAUSED, COMPLETED, CANCELLED]}
        summary: {type: object, additionalProperties: {type: integer}}
        planned: {type: integer}
        causes: {type: array, items: {type: object}}
        version: {type: [string, "null"]}
        configChecksum: {type: [string, "null"]}
        connections: {type: array, items: {type: object, additionalProperties: {type: [string, "null"]}}}
        excludedTables: {type: array, items: {type: object, properties: {table: {type: string}, pattern: {type: [string, "null"]}}}}
        tablesNotChosen: {type: [integer, "null"]}
        results: {type: array, items: {$ref: "#/components/schemas/Result"}}
    Result:
      type: object
      properties:
        comparisonId: {type: string}
        attempt: {type: integer}
        earlierAttempts: {$ref: "#/components/schemas/Texts"}
        stale: {type: boolean}
        runId: {type: string}
        pair: {type: [string, "null"]}
        loadId: {type: [string, "null"]}
        batchId: {type: [string, "null"]}
        source: {type: [string, "null"]}
        target: {type: string}
        verdict: {$ref: "#/components/schemas/Verdict"}
        kinds: {$ref: "#/components/schemas/Texts"}
        key: {$ref: "#/components/schemas/Texts"}
        rows:
          type: [object, "null"]
          properties: {exact: {type: boolean}}
          patternProperties: {"^(source|target|unchanged|accepted|changed|added|removed|inFlight)$": {type: integer}}
        columns: {type: array, items: {type: object, properties: {name: {type: string}, changed: {type: integer}, cause: {type: [string, "null"]}, detail: {type: [string, "null"]}}}}
        schema: {type: array, items: {type: object, properties: {column: {type: [string, "null"]}, level: {enum: [FAILURE, WARNING]}, message: {type: string}}}}
        differences:
          type: array
          items:
            type: object
            properties:
              change: {enum: [CHANGED, ADDED, REMOVED, ACCEPTED]}
              duplicate: {type: [string, "null"]}
              key: {$ref: "#/components/schemas/Cells"}
              source: {$ref: "#/components/schemas/Cells"}
              target: {$ref: "#/components/schemas/Cells"}
        differencesTruncated: {type: boolean}
        warnings: {$ref: "#/components/schemas/Texts"}
        error: {type: [string, "null"]}
        scope: {type: object}
        readAt: {type: string, format: date-time}
