openapi: 3.0.3
info: {title: Ledger, version: "1"}
servers: [{url: https://api.ledger.test}]
components:
  parameters:
    limit: {name: limit, in: query, schema: {type: integer}}
    cursor: {name: cursor, in: query, schema: {type: string}}
    after: {name: after, in: query, schema: {type: string}}
    offset: {name: offset, in: query, schema: {type: integer}}
    page: {name: page, in: query, schema: {type: integer}}
    start: {name: start, in: query, schema: {type: string, format: date-time}}
    end: {name: end, in: query, schema: {type: string, format: date-time}}
    created:
      name: created
      in: query
      style: deepObject
      explode: true
      schema:
        type: object
        properties: {gt: {type: integer}, gte: {type: integer}, lt: {type: integer}, lte: {type: integer}}
  responses:
    any: {description: A page}
x-paged: &paged
  parameters:
    - $ref: "#/components/parameters/limit"
    - $ref: "#/components/parameters/cursor"
    - $ref: "#/components/parameters/after"
    - $ref: "#/components/parameters/offset"
    - $ref: "#/components/parameters/page"
    - $ref: "#/components/parameters/created"
    - $ref: "#/components/parameters/start"
    - $ref: "#/components/parameters/end"
  responses: {"200": {$ref: "#/components/responses/any"}}
paths:
  /last-item: {get: *paged}
  /last-item-unflagged: {get: *paged}
  /cursor: {get: *paged}
  /header-cursor: {get: *paged}
  /link: {get: *paged}
  /link-header: {get: *paged}
  /offset: {get: *paged}
  /offset-counted: {get: *paged}
  /page: {get: *paged}
  /page-counted: {get: *paged}
  /page-without-ids: {get: *paged}
  /search:
    post:
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {cursor: {type: string}, limit: {type: integer}}}
      responses: {"200": {$ref: "#/components/responses/any"}}
  /whole:
    get: {responses: {"200": {$ref: "#/components/responses/any"}}}
  /other:
    get: {responses: {"200": {$ref: "#/components/responses/any"}}}
  /undescribed:
    get: {responses: {"200": {$ref: "#/components/responses/any"}}}
  /notes:
    post: {responses: {"200": {$ref: "#/components/responses/any"}}}
