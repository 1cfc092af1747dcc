openapi: 3.0.3
info:
  title: Payment lab
  version: "1"
  description: >-
    A small ledger of synthetic money, kept in memory. Amounts are exact decimal numbers in major units,
    with at most as many decimals as their currency has.
security: []
tags:
  - {name: accounts, description: "Accounts, their balances, and deposits"}
  - {name: transactions, description: "Payments, transfers and refunds"}

paths:
  /accounts:
    get:
      operationId: listAccounts
      tags: [accounts]
      summary: List all accounts with their balances
      responses:
        "200":
          description: The accounts, oldest first.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Account"}}
    post:
      operationId: createAccount
      tags: [accounts]
      summary: Open an account
      description: An opening balance is recorded as a deposit.
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name, email]
              properties:
                name: {type: string, minLength: 1, description: The holder's name.}
                email: {type: string, format: email, description: The holder's email address.}
                initialBalance: {type: number, minimum: 0, default: 0, description: The opening balance. By default 0.}
                currency:
                  type: string
                  pattern: "^[A-Za-z]{3}$"
                  default: USD
                  description: An ISO 4217 code. By default USD.
      responses:
        "201": {$ref: "#/components/responses/Account"}
        default: {$ref: "#/components/responses/Refusal"}

  /accounts/{id}:
    get:
      operationId: getAccount
      tags: [accounts]
      summary: Get an account
      parameters: [{$ref: "#/components/parameters/AccountId"}]
      responses:
        "200": {$ref: "#/components/responses/Account"}
        default: {$ref: "#/components/responses/Refusal"}

  /accounts/{id}/balance:
    get:
      operationId: getAccountBalance
      tags: [accounts]
      summary: Get an account's balance
      parameters: [{$ref: "#/components/parameters/AccountId"}]
      responses:
        "200":
          description: The balance.
          content:
            application/json:
              schema:
                type: object
                properties:
                  accountId: {type: string}
                  name: {type: string}
                  balance: {type: number}
                  currency: {type: string}
        default: {$ref: "#/components/responses/Refusal"}

  /accounts/{id}/deposits:
    post:
      operationId: depositFunds
      tags: [accounts]
      summary: Deposit funds into an account
      description: Adds money from outside the ledger, in the account's currency.
      parameters:
        - $ref: "#/components/parameters/AccountId"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [amount]
              properties:
                amount: {$ref: "#/components/schemas/Amount"}
      responses:
        "201":
          description: The deposit's record, and the account's balance after it.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Transaction"
                  - {type: object, properties: {newBalance: {type: number}}}
        default: {$ref: "#/components/responses/Refusal"}

  /transactions:
    get:
      operationId: listTransactions
      tags: [transactions]
      summary: List transactions, newest first
      parameters:
        - {name: accountId, in: query, description: Only those from or to this account., schema: {type: string}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
        - {name: type, in: query, schema: {$ref: "#/components/schemas/Type"}}
        - {name: limit, in: query, description: The most to return. By default all., schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: The transactions that match.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Transaction"}}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: createTransaction
      tags: [transactions]
      summary: Pay or transfer money from one account to another
      description: The two accounts must differ and have the same currency, and the payer must have the funds.
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [fromAccountId, toAccountId, amount, type, description]
              properties:
                fromAccountId: {type: string, description: The account that pays.}
                toAccountId: {type: string, description: The account that is paid.}
                amount: {$ref: "#/components/schemas/Amount"}
                type:
                  type: string
                  enum: [payment, transfer]
                  description: A payment buys something; a transfer only moves money.
                description: {type: string, minLength: 1, description: What it is for.}
      responses:
        "201": {$ref: "#/components/responses/Transaction"}
        default: {$ref: "#/components/responses/Refusal"}

  /transactions/{id}:
    get:
      operationId: getTransaction
      tags: [transactions]
      summary: Get a transaction
      parameters: [{$ref: "#/components/parameters/TransactionId"}]
      responses:
        "200": {$ref: "#/components/responses/Transaction"}
        default: {$ref: "#/components/responses/Refusal"}

  /transactions/{id}/refund:
    post:
      operationId: refundTransaction
      tags: [transactions]
      summary: Refund a completed payment or transfer in full
      description: >-
        Answers with a new transaction of type `refund`, and marks the first as `refunded`.
        The account that was paid must still have the funds.
      parameters:
        - $ref: "#/components/parameters/TransactionId"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string, description: Why it is refunded.}
      responses:
        "201": {$ref: "#/components/responses/Transaction"}
        default: {$ref: "#/components/responses/Refusal"}

components:
  parameters:
    AccountId:
      {name: id, in: path, required: true, description: "The account's id, such as acc_001.", schema: {type: string}}
    TransactionId:
      {name: id, in: path, required: true, description: "The transaction's id, such as txn_001.", schema: {type: string}}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        The same request with the same key gets the first answer again, marked `Idempotent-Replayed: true`.
        Another request with that key is refused.
      schema: {type: string}

  responses:
    Account:
      description: The account.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Account"}
    Transaction:
      description: The transaction.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Transaction"}
    Refusal:
      description: Nothing changed. The status is 404 for an unknown id, and otherwise 422.
      content:
        application/json:
          schema:
            type: object
            properties:
              error:
                type: object
                properties:
                  code: {type: string}
                  message: {type: string}

  schemas:
    Amount:
      type: number
      minimum: 0
      exclusiveMinimum: true
      description: Above zero, such as 12.50.
    Status:
      type: string
      enum: [pending, completed, failed, refunded]
    Type:
      type: string
      enum: [payment, transfer, refund, deposit]
    Account:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        email: {type: string}
        balance: {type: number}
        currency: {type: string}
        carriedOver:
          type: number
          description: What a sample account held before its first transaction. 0 for any other.
        createdAt: {type: string, format: date-time}
    Transaction:
      type: object
      properties:
        id: {type: string}
        type: {$ref: "#/components/schemas/Type"}
        status: {$ref: "#/components/schemas/Status"}
        fromAccountId: {type: string, nullable: true, description: Null for a deposit.}
        toAccountId: {type: string}
        amount: {type: number}
        currency: {type: string}
        description: {type: string}
        refundOf: {type: string, nullable: true, description: The transaction that this refund reverses.}
        createdAt: {type: string, format: date-time}
