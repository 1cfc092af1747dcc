openapi: 3.0.3
info: {title: Acme, version: "1"}
servers: [{url: "https://api.acme.example/v1"}]
security: [{bearer: []}]
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
paths:
  /charges:
    get:
      operationId: listCharges
      summary: List charges
      parameters:
        - {name: limit, in: query, schema: {type: integer}}
        - {name: cursor, in: query, schema: {type: string}}
    post:
      operationId: createCharge
      summary: Charge a customer
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [amount, currency]
              properties:
                amount: {type: integer}
                currency: {type: string}
                description: {type: string}
                metadata: {type: object}
  /charges/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get: {operationId: getCharge, summary: Get a charge}
