# Payment links, saved cards and products.

links:
  get:
    operationId: list_payment_links
    tags: [Payment links]
    x-source: docs
    summary: List payment links
    description: A payment link is a lasting address at which a customer pays a fixed sum.
    parameters:
      - name: env
        in: query
        schema: {$ref: ../common.yaml#/schemas/Environment}
      - {name: is_active, in: query, schema: {type: boolean}}
    responses:
      '200':
        description: OK
        content:
          application/json:
            schema:
              type: object
              properties: {data: {type: array, items: {$ref: '#/schemas/PaymentLink'}}}
      4XX: {$ref: ../common.yaml#/responses/Error}
  post:
    operationId: create_payment_link
    tags: [Payment links]
    x-source: docs
    summary: Create a payment link
    description: A payment link is a lasting address at which a customer pays a fixed sum.
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [amount, currency, env]
            properties:
              amount: {$ref: ../common.yaml#/schemas/Amount}
              currency: {$ref: ../common.yaml#/schemas/Currency}
              env: {$ref: ../common.yaml#/schemas/Environment}
              description: {type: string}
              reusable: {type: boolean, description: Whether it can be paid more than once.}
              expires_on: {type: string, format: date}
              is_active: {type: boolean}
    responses:
      '201':
        description: Created
        content: {application/json: {schema: {$ref: '#/schemas/PaymentLink'}}}
      4XX: {$ref: ../common.yaml#/responses/Error}

links_by_id:
  parameters:
    - {$ref: ../common.yaml#/parameters/Id}
  get:
    operationId: get_payment_link
    tags: [Payment links]
    x-source: docs
    summary: Get a payment link
    responses:
      '200':
        description: OK
        content: {application/json: {schema: {$ref: '#/schemas/PaymentLink'}}}
      4XX: {$ref: ../common.yaml#/responses/Error}
  put:
    operationId: update_payment_link
    tags: [Payment links]
    x-source: docs
    summary: Update a payment link
    description: Fields that are left out keep their values.
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              amount: {$ref: ../common.yaml#/schemas/Amount}
              description: {type: string}
              reusable: {type: boolean, description: Whether it can be paid more than once.}
              expires_on: {type: string, format: date}
              is_active: {type: boolean}
    responses:
      '200':
        description: OK
        content: {application/json: {schema: {$ref: '#/schemas/PaymentLink'}}}
      4XX: {$ref: ../common.yaml#/responses/Error}
  delete:
    operationId: delete_payment_link
    tags: [Payment links]
    x-source: docs
    summary: Delete a payment link
    responses: {'204': {description: Done}, 4XX: {$ref: ../common.yaml#/responses/Error}}

saved_cards:
  get:
    operationId: list_saved_cards
    tags: [Saved cards]
    x-source: assumed
    summary: List saved cards
    description: Cards that customers chose to keep. Charge one by giving its id as money_storage.saved_card_id.
    parameters:
      - name: env
        in: query
        schema: {$ref: ../common.yaml#/schemas/Environment}
      - {name: customer_email, in: query, schema: {type: string}}
    responses:
      '200':
        description: OK
        content:
          application/json:
            schema:
              type: object
              properties: {data: {type: array, items: {$ref: '#/schemas/SavedCard'}}}
      4XX: {$ref: ../common.yaml#/responses/Error}

saved_cards_by_id:
  parameters:
    - {$ref: ../common.yaml#/parameters/Id}
  get:
    operationId: get_saved_card
    tags: [Saved cards]
    x-source: assumed
    summary: Get a saved card
    responses:
      '200':
        description: OK
        content: {application/json: {schema: {$ref: '#/schemas/SavedCard'}}}
      4XX: {$ref: ../common.yaml#/responses/Error}
  delete:
    operationId: delete_saved_card
    tags: [Saved cards]
    x-source: assumed
    summary: Delete a saved card
    responses: {'204': {description: Done}, 4XX: {$ref: ../common.yaml#/responses/Error}}

products:
  get:
    operationId: list_products
    tags: [Products]
    x-source: assumed
    summary: List products
    responses:
      '200':
        description: OK
        content:
          application/json:
            schema:
              type: object
              properties: {data: {type: array, items: {$ref: '#/schemas/Product'}}}
      4XX: {$ref: ../common.yaml#/responses/Error}
  post:
    operationId: create_product
    tags: [Products]
    x-source: docs
    summary: Create a product
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [name, amount, currency]
            properties:
              name: {type: string}
              amount: {$ref: ../common.yaml#/schemas/Amount}
              currency: {$ref: ../common.yaml#/schemas/Currency}
              description: {type: string}
              is_active: {type: boolean}
    responses:
      '201':
        description: Created
        content: {application/json: {schema: {$ref: '#/schemas/Product'}}}
      4XX: {$ref: ../common.yaml#/responses/Error}

products_by_id:
  parameters:
    - {$ref: ../common.yaml#/parameters/Id}
  get:
    operationId: get_product
    tags: [Products]
    x-source: assumed
    summary: Get a product
    responses:
      '200':
        description: OK
        content: {application/json: {schema: {$ref: '#/schemas/Product'}}}
      4XX: {$ref: ../common.yaml#/responses/Error}

schemas:
  PaymentLink:
    type: object
    properties:
      id: {type: integer}
      amount: {$ref: ../common.yaml#/schemas/Amount}
      currency: {$ref: ../common.yaml#/schemas/Currency}
      env: {$ref: ../common.yaml#/schemas/Environment}
      description: {type: string}
      reusable: {type: boolean}
      expires_on: {type: string, format: date}
      is_active: {type: boolean}
      url: {type: string, format: uri}
  SavedCard:
    type: object
    properties:
      id: {type: integer}
      customer_email: {type: string}
      brand: {type: string}
      last4: {type: string}
      expiry: {type: string}
      env: {$ref: ../common.yaml#/schemas/Environment}
  Product:
    type: object
    properties:
      id: {type: integer}
      name: {type: string}
      amount: {$ref: ../common.yaml#/schemas/Amount}
      currency: {$ref: ../common.yaml#/schemas/Currency}
      description: {type: string}
      is_active: {type: boolean}
