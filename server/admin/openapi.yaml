openapi: 3.1.0
info:
  title: Hantei admin API
  version: 0.2.0
  license: { name: MIT, identifier: MIT }
  description: >-
    Plain HTTP, for a private network. A request has 3 s to arrive, and a body of at most 16 kB, with a
    Content-Length or in chunks. A download, a reload or a listing of recordings gets 503 while too many of its
    route are in progress. Later versions may add keys to any answer.
servers:
  - url: http://127.0.0.1:40000
security:
  - adminToken: []

paths:
  /livez:
    get:
      operationId: live
      summary: Whether every shard has taken a turn in the last 2 s
      security: []
      responses:
        "200": { $ref: "#/components/responses/Word" }
        "503": { $ref: "#/components/responses/Word" }
  /readyz:
    get:
      operationId: ready
      summary: Whether the server should be given new matches
      security: []
      responses:
        "200": { $ref: "#/components/responses/Word" }
        "503": { $ref: "#/components/responses/Word" }
  /metrics:
    get:
      operationId: metrics
      summary: Metrics in Prometheus' text format
      security: []
      responses:
        "200":
          description: The metrics.
          content: { text/plain: { schema: { type: string } } }
        default: { $ref: "#/components/responses/Error" }

  /v1/tokens:
    post:
      operationId: mintToken
      summary: Mint a connect token
      description: A match that has not begun is refused with 503 while the server drains or is full.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [match]
              properties:
                match:
                  description: Any 64-bit number. The first token that is used begins the match.
                  oneOf: [{ type: integer, minimum: 0 }, { $ref: "#/components/schemas/MatchId" }]
                game:
                  $ref: "#/components/schemas/GameHash"
                  description: Needed only for a new match on a server with several games.
                role: { enum: [host, player, observer], default: player }
                player: { type: integer, minimum: 0, description: "By default 0 for the host, and 1 for a player. An observer needs one." }
                entities: { type: string, examples: ["1,5-9"], description: By default the player's own number. }
                deployment: { enum: [hosted, sidecar, standalone], default: hosted }
                shared: { type: string, examples: ["100-160"], description: Standalone enemies that it may run. }
                rig: { type: string, description: Standalone only. By default the game's first. }
                team: { type: integer, minimum: 0, maximum: 255, description: Standalone only. }
                no_rewind: { type: boolean, default: false }
                timeout_s: { type: integer, minimum: 1, maximum: 86400, description: Silence that ends the session. }
      responses:
        "200":
          description: The token, which admits one connection.
          content:
            application/json:
              schema:
                type: object
                required: [token, server, game, lifetime_s]
                properties:
                  token: { type: string, contentEncoding: base64 }
                  server: { type: string, description: The first UDP address that it names. }
                  game: { $ref: "#/components/schemas/GameHash" }
                  lifetime_s: { type: integer }
        default: { $ref: "#/components/responses/Error" }

  /v1/matches:
    get:
      operationId: listMatches
      summary: List the matches and their players
      responses:
        "200":
          description: The matches.
          content:
            application/json:
              schema:
                type: object
                required: [matches]
                properties:
                  matches: { type: array, items: { $ref: "#/components/schemas/Match" } }
        default: { $ref: "#/components/responses/Error" }
  /v1/matches/{match}:
    parameters:
      - { name: match, in: path, required: true, schema: { $ref: "#/components/schemas/MatchId" } }
    get:
      operationId: showMatch
      summary: Show one match
      responses:
        "200":
          description: The match.
          content: { application/json: { schema: { $ref: "#/components/schemas/Match" } } }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: endMatch
      summary: End a match, and tell its clients
      responses:
        "204": { description: It has ended. }
        default: { $ref: "#/components/responses/Error" }

  /v1/games:
    get:
      operationId: listGames
      summary: List the games
      responses:
        "200": { $ref: "#/components/responses/Games" }
        default: { $ref: "#/components/responses/Error" }
  /v1/games/{hash}:
    get:
      operationId: downloadGame
      summary: Download a baked game
      parameters:
        - { name: hash, in: path, required: true, schema: { $ref: "#/components/schemas/GameHash" } }
      responses:
        "200": { $ref: "#/components/responses/File" }
        default: { $ref: "#/components/responses/Error" }

  /v1/recordings:
    get:
      operationId: listRecordings
      summary: List the recordings
      responses:
        "200":
          description: The recordings.
          content:
            application/json:
              schema:
                type: object
                required: [recordings]
                properties:
                  recordings:
                    type: array
                    items:
                      type: object
                      required: [name, match, bytes]
                      properties:
                        name: { type: string }
                        match: { $ref: "#/components/schemas/MatchId" }
                        bytes: { type: integer, description: The size of its download. }
                  retention_s:
                    type: integer
                    description: How long a recording is kept, at the present rate. Absent without --record-dir.
        default: { $ref: "#/components/responses/Error" }
  /v1/recordings/{name}:
    get:
      operationId: downloadRecording
      summary: Download a recording, or as much of a running match as is written
      description: The file holds its game, so it opens alone.
      parameters:
        - { name: name, in: path, required: true, schema: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/File" }
        default: { $ref: "#/components/responses/Error" }

  /v1/reload:
    post:
      operationId: reload
      summary: Read the games, the keys and the admin token again, as SIGHUP does
      description: If any file is bad, the answer is 409 and nothing changes.
      responses:
        "200": { $ref: "#/components/responses/Games" }
        default: { $ref: "#/components/responses/Error" }
  /v1/drain:
    post:
      operationId: drain
      summary: Begin no more matches, and exit after the last, as SIGTERM does
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                deadline_s:
                  type: integer
                  minimum: 0
                  maximum: 604800
                  description: When to end the matches that remain; 0 is at once. By default --drain-deadline.
      responses:
        "202":
          description: It is draining.
          content:
            application/json:
              schema:
                type: object
                required: [matches]
                properties:
                  matches: { type: integer, description: How many are under way. }
        default: { $ref: "#/components/responses/Error" }

components:
  securitySchemes:
    adminToken:
      type: http
      scheme: bearer
      description: What --admin-token-file holds. A wrong one gets 401. With no such file, all of /v1 gets 403.
  schemas:
    MatchId: { type: string, pattern: "^[0-9]+$", description: "In decimal, since JSON numbers lose 64 bits." }
    GameHash: { type: string, pattern: "^[0-9a-f]{16}$" }
    Match:
      type: object
      required: [match, shard, game, deployment, age_s, players]
      properties:
        match: { $ref: "#/components/schemas/MatchId" }
        shard: { type: integer }
        game: { $ref: "#/components/schemas/GameHash" }
        deployment: { enum: [hosted, sidecar, standalone] }
        age_s: { type: integer }
        players:
          description: Everyone who joined with a token, the host too. A sidecar's players have none, and count as its host.
          type: array
          items:
            type: object
            required: [player, role, connected, rtt_ms, attacks, hits, clamped, disputed, refused]
            properties:
              player: { type: integer }
              role: { enum: [host, player, observer] }
              connected: { type: boolean }
              rtt_ms: { type: number }
              attacks: { type: integer }
              hits: { type: integer }
              clamped: { type: integer }
              disputed: { type: integer }
              refused:
                description: Attacks, and in a standalone match also poses, by reason.
                type: object
                additionalProperties: { type: integer }
  responses:
    Word:
      description: "`ok`, or one of `starting`, `refusing tokens`, `draining` and `stuck`."
      content: { text/plain: { schema: { type: string } } }
    File:
      description: The file.
      content: { application/octet-stream: {} }
    Games:
      description: The games, with those that only running matches still have.
      content:
        application/json:
          schema:
            type: object
            required: [games]
            properties:
              games:
                type: array
                items:
                  type: object
                  required: [hash, name, bytes, current]
                  properties:
                    hash: { $ref: "#/components/schemas/GameHash" }
                    name: { type: string }
                    bytes: { type: integer }
                    current: { type: boolean, description: Whether its file was there at the last load. }
    Error:
      description: What was wrong.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: { type: string }
