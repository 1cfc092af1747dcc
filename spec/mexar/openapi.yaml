openapi: 3.0.3
info:
  title: MEXAR
  version: "1"
  description: >-
    The part of MEXAR's money changer and CRM API that this server uses. Currencies and countries are ids,
    and amounts are in major units. The base URL is the installation's own, and ends in /api/v1.
  x-sources:
    note: >-
      MEXAR publishes no description, so this one is written from two clients. Each operation's `x-source`
      says what they show and what is assumed. Which fields are required is assumed unless it says otherwise.
    readme: The README of mexar-mcp-server, whose code is not public.
    importer: The code of github.com/AbleGroupSG/mexar-excel-importer.
security: [{accessToken: []}]
tags:
  - {name: departments, description: "The user's branches, with their currencies and rates"}
  - {name: customers, description: People and companies in the CRM}
  - {name: transactions, description: "Quotes, currency exchanges and remittances"}
  - {name: reference, description: The ids of currencies and countries}

paths:
  /me:
    get:
      operationId: getMe
      tags: [departments]
      summary: Get the signed-in employee and their departments
      x-source: {readme: The route., assumed: The reply.}
      responses:
        "200":
          description: The employee.
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: object
                    properties:
                      id: {type: integer}
                      name: {type: string}
                      departments: {type: array, items: {$ref: "#/components/schemas/Department"}}

  /departments/{id}/currencies:
    get:
      operationId: getDepartmentCurrencies
      tags: [departments]
      summary: List a department's currencies and rates
      x-source:
        readme: The route, and that the reply has `base_currency_id`.
        importer: "`data[].currency_id`, and the names of the rates, which it writes to this route."
        assumed: Where `base_currency_id` stands, and `data[].currency`.
      parameters: [{$ref: "#/components/parameters/DepartmentId"}]
      responses:
        "200":
          description: The currencies, the base currency among them. Rates are in the base currency, for one unit.
          content:
            application/json:
              schema:
                type: object
                properties:
                  base_currency_id: {type: integer}
                  data:
                    type: array
                    items:
                      type: object
                      properties:
                        currency_id: {type: integer}
                        currency: {$ref: "#/components/schemas/Currency"}
                        public_buy: {type: number, description: What the department pays a customer.}
                        public_sell: {type: number, description: What it charges a customer.}
                        board_rate: {type: number, description: The spot rate.}

  /departments/{id}/calc/exchange:
    post:
      operationId: quoteExchange
      tags: [transactions]
      summary: Quote an exchange or a remittance at the department's rates
      x-source:
        readme: The route, and that it changes nothing.
        assumed: The body and the reply, both modelled on a transaction's item.
      parameters: [{$ref: "#/components/parameters/DepartmentId"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [source_currency_id, amount]
              properties:
                source_currency_id: {type: integer, description: The currency of `amount`. A code is taken too.}
                amount: {$ref: "#/components/schemas/Amount"}
                side: {$ref: "#/components/schemas/Side"}
                target_currency_id: {type: integer, description: The currency paid out. By default the base currency. A code is taken too.}
      responses:
        "200":
          description: The quote.
          content:
            application/json:
              schema: {type: object, properties: {data: {$ref: "#/components/schemas/Item"}}}
        "422": {$ref: "#/components/responses/Invalid"}

  /crm/entities:
    get:
      operationId: searchCustomers
      tags: [customers]
      summary: Search customers by name
      x-source:
        readme: The route, `condition` and `q`.
        importer: "`department_id`, and the reply's `data[]` with its id, type and names."
        assumed: That `q` matches any part of a name, in any case.
      parameters:
        - {name: q, in: query, description: A name or a part of one., schema: {type: string}}
        - {name: condition, in: query, description: What `q` is compared with., schema: {type: string, enum: [name]}}
        - {name: department_id, in: query, description: Only this department's customers., schema: {type: integer}}
      responses:
        "200":
          description: The customers that match.
          content:
            application/json:
              schema:
                type: object
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Customer"}}
    post:
      operationId: createCustomer
      tags: [customers]
      summary: Create a customer
      x-source:
        readme: The route.
        importer: The body for each type, the values of `gender`, and the reply's `data.id`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [department_id, entity_type]
              properties:
                department_id: {$ref: "#/components/schemas/DepartmentId"}
                entity_type: {type: string, enum: [individual, corporate]}
                first_name: {type: string, description: Required of an individual.}
                last_name: {type: string, description: For an individual.}
                gender: {type: string, enum: [m, f], description: For an individual.}
                nationality_country_id: {type: integer, description: For an individual. An id from listCountries.}
                name: {type: string, description: Required of a corporate customer.}
      responses:
        "201": {$ref: "#/components/responses/Customer"}
        "422": {$ref: "#/components/responses/Invalid"}

  /crm/entities/{id}:
    get:
      operationId: getCustomer
      tags: [customers]
      summary: Get a customer
      x-source: {readme: The route., importer: The reply's `data`.}
      parameters:
        - {name: id, in: path, required: true, description: The customer's id., schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/Customer"}

  /mc/create:
    post:
      operationId: createExchange
      tags: [transactions]
      summary: Record a purchase or sale of a foreign currency against the base currency
      x-source:
        readme: The route, that the item has no `target_currency_id`, and that the transaction starts open.
        assumed: The body and the reply, modelled on a remittance's; `side`; the limit of one item.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [department_id, entity_id, items]
              properties:
                department_id: {$ref: "#/components/schemas/DepartmentId"}
                entity_id: {$ref: "#/components/schemas/CustomerId"}
                trade_date: {$ref: "#/components/schemas/TradeDate"}
                sale_user_id: {$ref: "#/components/schemas/SellerId"}
                remark: {$ref: "#/components/schemas/Remark"}
                process_fee: {$ref: "#/components/schemas/ProcessFee"}
                items:
                  type: array
                  minItems: 1
                  maxItems: 1
                  items:
                    type: object
                    additionalProperties: false
                    required: [side, source_currency_id, amount, exchange_rate, calculation_amount]
                    properties:
                      side: {$ref: "#/components/schemas/Side"}
                      source_currency_id: {type: integer, description: "The foreign currency, on either side. A code is taken too."}
                      target_currency_id: {type: integer, description: "Leave it out: the total is in the base currency."}
                      amount: {$ref: "#/components/schemas/Amount"}
                      exchange_rate: {$ref: "#/components/schemas/Rate"}
                      exchange_rate_display: {$ref: "#/components/schemas/DisplayRate"}
                      cost_rate: {$ref: "#/components/schemas/CostRate"}
                      cost_rate_display: {$ref: "#/components/schemas/DisplayRate"}
                      calculation_amount: {$ref: "#/components/schemas/CalculatedAmount"}
      responses:
        "201": {$ref: "#/components/responses/Created"}
        "422": {$ref: "#/components/responses/Invalid"}

  /remittance/create:
    post:
      operationId: createRemittance
      tags: [transactions]
      summary: Record a remittance from one currency to another
      x-source:
        readme: The route, that `kyc_screen` and `purpose_of_transfer` are required, and that it starts open.
        importer: Every field of the body, all of which it always sends, and the reply's `transaction.id`.
        assumed: The rest of the reply, and the limit of one item.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [department_id, entity_id, destination_country_id, kyc_screen, purpose_of_transfer, items]
              properties:
                department_id: {$ref: "#/components/schemas/DepartmentId"}
                entity_id: {$ref: "#/components/schemas/CustomerId"}
                destination_country_id: {type: integer, description: Where the money goes. An id from listCountries.}
                kyc_screen: {type: integer, enum: [0, 1], description: "1 to screen the customer for KYC, 0 not to."}
                purpose_of_transfer: {type: string, description: "The purpose that the customer gave, or `others`."}
                trade_date: {$ref: "#/components/schemas/TradeDate"}
                sale_user_id: {$ref: "#/components/schemas/SellerId"}
                remark: {$ref: "#/components/schemas/Remark"}
                process_fee: {$ref: "#/components/schemas/ProcessFee"}
                items:
                  type: array
                  minItems: 1
                  maxItems: 1
                  items:
                    type: object
                    additionalProperties: false
                    required: [source_currency_id, target_currency_id, amount, exchange_rate, calculation_amount]
                    properties:
                      source_currency_id: {type: integer, description: The currency that the customer pays in. A code is taken too.}
                      target_currency_id: {type: integer, description: The currency that is paid out. A code is taken too.}
                      amount: {$ref: "#/components/schemas/Amount"}
                      exchange_rate: {$ref: "#/components/schemas/Rate"}
                      exchange_rate_display: {$ref: "#/components/schemas/DisplayRate"}
                      cost_rate: {$ref: "#/components/schemas/CostRate"}
                      cost_rate_display: {$ref: "#/components/schemas/DisplayRate"}
                      calculation_amount: {$ref: "#/components/schemas/CalculatedAmount"}
      responses:
        "201": {$ref: "#/components/responses/Created"}
        "422": {$ref: "#/components/responses/Invalid"}

  /transactions:
    get:
      operationId: listTransactions
      tags: [transactions]
      summary: List exchanges and remittances
      x-source:
        importer: The route, `department_id`, and the reply's `data[]`.
        assumed: "`entity_id`, the order, and each transaction's fields."
      parameters:
        - {name: department_id, in: query, description: Only this department's., schema: {type: integer}}
        - {name: entity_id, in: query, description: Only this customer's., schema: {type: integer}}
      responses:
        "200":
          description: The transactions, newest first.
          content:
            application/json:
              schema:
                type: object
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Transaction"}}

  /transactions/{id}:
    get:
      operationId: getTransaction
      tags: [transactions]
      summary: Get an exchange or a remittance
      x-source: {assumed: All of it. The importer calls only routes below this one.}
      parameters:
        - {name: id, in: path, required: true, description: The transaction's id., schema: {type: integer}}
      responses:
        "200":
          description: The transaction.
          content:
            application/json:
              schema: {type: object, properties: {data: {$ref: "#/components/schemas/Transaction"}}}

  /stock/currencies:
    get:
      operationId: listCurrencies
      tags: [reference]
      summary: List all currencies with their ids and codes
      x-source: {importer: "The route, and `data[]` with `id` and `code`."}
      responses:
        "200":
          description: The currencies.
          content:
            application/json:
              schema:
                type: object
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Currency"}}

  /data/countries:
    get:
      operationId: listCountries
      tags: [reference]
      summary: List countries with their ids
      x-source: {importer: The route and the reply.}
      responses:
        "200":
          description: The countries.
          content:
            application/json:
              schema:
                type: object
                properties:
                  data:
                    type: array
                    items:
                      type: object
                      properties:
                        id: {type: integer}
                        common_name: {type: string}
                        cca2: {type: string, description: The ISO 3166 code.}

components:
  securitySchemes:
    accessToken:
      type: http
      scheme: bearer
      description: A Laravel Passport token of an employee who belongs to the departments used.

  parameters:
    DepartmentId: {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/DepartmentId"}}

  responses:
    Customer:
      description: The customer.
      content:
        application/json:
          schema: {type: object, properties: {data: {$ref: "#/components/schemas/Customer"}}}
    Created:
      description: The transaction, which stays open until the back office settles its payments.
      content:
        application/json:
          schema: {type: object, properties: {transaction: {$ref: "#/components/schemas/Transaction"}}}
    Invalid:
      description: Nothing was created.
      x-source:
        importer: The status and `errors`, whose entries it reads as objects with a `message`.
        assumed: This shape, which is Laravel's default.
      content:
        application/json:
          schema:
            type: object
            properties:
              message: {type: string}
              errors: {type: object, additionalProperties: {type: array, items: {type: string}}}

  schemas:
    DepartmentId: {type: integer, description: One of the user's departments.}
    CustomerId: {type: integer, description: The customer's id.}
    SellerId: {type: integer, description: The employee who made the trade. By default the signed-in one.}
    TradeDate: {type: string, format: date, description: As YYYY-MM-DD. By default today.}
    Remark: {type: string, description: A note for the back office.}
    Side:
      type: string
      enum: [buy, sell]
      description: "`buy` if the customer hands over the foreign currency, `sell` if the customer receives it."
    Amount: {type: number, minimum: 0, exclusiveMinimum: true, description: In the source currency.}
    Rate:
      type: number
      minimum: 0
      exclusiveMinimum: true
      description: The agreed price of one unit of the source currency.
    CostRate: {type: number, minimum: 0, exclusiveMinimum: true, description: The quote's `cost_rate`.}
    DisplayRate:
      type: number
      minimum: 0
      exclusiveMinimum: true
      description: That rate as shown; by default the same number.
    CalculatedAmount: {type: number, minimum: 0, exclusiveMinimum: true, description: "`amount` times `exchange_rate`."}
    ProcessFee:
      type: object
      description: No source shows the form of a fee, so only "none" can be sent.
      additionalProperties: false
      properties:
        enable: {type: integer, enum: [0]}
        fee: {type: array, maxItems: 0, items: {type: object}}
    Currency:
      type: object
      properties:
        id: {type: integer}
        code: {type: string}
    Department:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        base_currency_id: {type: integer}
    Customer:
      type: object
      properties:
        id: {type: integer}
        department_id: {type: integer}
        entity_type: {type: string, enum: [individual, corporate]}
        name: {type: string, nullable: true, description: Null for an individual.}
        first_name: {type: string, nullable: true}
        last_name: {type: string, nullable: true}
        gender: {type: string, nullable: true}
        nationality_country_id: {type: integer, nullable: true}
    Item:
      type: object
      properties:
        side: {type: string, enum: [buy, sell]}
        source_currency_id: {type: integer}
        target_currency_id: {type: integer}
        amount: {type: number}
        exchange_rate: {type: number}
        cost_rate: {type: number}
        calculation_amount: {type: number}
    Transaction:
      type: object
      properties:
        id: {type: integer}
        transaction_type: {type: string, enum: [money_changer, remittance]}
        status: {type: string, description: "`open` until the back office completes it."}
        department_id: {type: integer}
        entity_id: {type: integer}
        sale_user_id: {type: integer}
        trade_date: {type: string, format: date}
        remark: {type: string, nullable: true}
        destination_country_id: {type: integer}
        kyc_screen: {type: integer}
        purpose_of_transfer: {type: string}
        items: {type: array, items: {$ref: "#/components/schemas/Item"}}
