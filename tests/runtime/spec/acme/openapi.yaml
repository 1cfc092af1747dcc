openapi: 3.0.3
info: {title: Acme, version: "1"}
servers: [{url: "https://api.acme.example/v1"}]
security: [{bearer: []}]
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
  requestBodies:
    customer:
      content:
        application/json:
          schema: {type: object, properties: {name: {type: string}}}
paths:
  /charges:
    get:
      operationId: listCharges
      summary: List charges
      parameters:
        - {name: limit, in: query, schema: {type: integer}}
        - {name: cursor, in: query, schema: {type: string}}
        - {name: customer, in: query, schema: {type: string}}
    post:
      operationId: createCharge
      summary: Charge a customer
      requestBody: &charge
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [amount, currency]
              properties:
                amount: {type: integer}
                currency: {type: string}
                customer: {type: string}
                order: {type: string}
                description: {type: string}
                metadata: {type: object}
                reference: {type: string, nullable: true}
  /payers/{id}/charges:
    parameters: [{$ref: "#/components/parameters/id"}]
    post: {operationId: chargePayer, summary: Charge a customer by their id, requestBody: *charge}
  /charges/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get: {operationId: getCharge, summary: Get a charge}
  /charges/{id}/refunds:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: refundCharge
      summary: Refund a charge
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                amount: {type: integer, description: By default all of it.}
                reason: {type: string}
  /charges/{id}/void:
    parameters: [{$ref: "#/components/parameters/id"}]
    post: {operationId: voidCharge, summary: Void a charge}
  /customers:
    post:
      operationId: createCustomer
      summary: Add a customer
      requestBody: {$ref: "#/components/requestBodies/customer"}
  /customers/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    patch:
      operationId: updateCustomer
      summary: Change a customer
      requestBody: {$ref: "#/components/requestBodies/customer"}
    delete: {operationId: deleteCustomer, summary: Delete a customer}
  /customers/{id}/block:
    parameters: [{$ref: "#/components/parameters/id"}]
    post: {operationId: blockCustomer, summary: Block a customer}
  /customers/{id}/unblock:
    parameters: [{$ref: "#/components/parameters/id"}]
    post: {operationId: unblockCustomer, summary: Unblock a customer}
