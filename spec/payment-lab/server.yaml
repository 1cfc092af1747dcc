format: 1
name: payment_lab
binary: payment-lab-mcp
spec: openapi.yaml
instructions: instructions.md

# The money is synthetic and ends with the process, so `confirm` is enough and no journal is kept on disk.
approval: client
throwaway: true
environment:
  always: test
auth:
  require: [[]]

effects:
  money:
    - POST /accounts # An opening balance is a deposit.
    - POST /accounts/{id}/deposits
    - POST /transactions
    - POST /transactions/{id}/refund

idempotency:
  header: Idempotency-Key
  valid_for: 24h

amounts:
  unit: major
  fields:
    - {amount: amount, currency: currency}
    - {amount: balance, currency: currency}
    - {amount: "*Balance", currency: currency}
  request: [body.amount, body.initialBalance]

operations:
  POST /accounts/{id}/deposits:
    check: GET /transactions
    context:
      - read: GET /accounts/{id}
        with: {path.id: path.id}
        show: [name, balance, currency]
        currency: currency
  POST /transactions:
    context:
      - read: GET /accounts/{id}
        with: {path.id: body.fromAccountId}
        show: [id, name, balance, currency]
        currency: currency
      - read: GET /accounts/{id}
        with: {path.id: body.toAccountId}
        show: [id, name, currency]
  POST /transactions/{id}/refund:
    context:
      - read: GET /transactions/{id}
        with: {path.id: path.id}
        show: [type, status, amount, currency, fromAccountId, toAccountId, description]
        amount: amount
        currency: currency

tools:
  list_accounts:
    operation: GET /accounts
  get_account:
    operation: GET /accounts/{id}
    description: Get an account's holder, email address, balance and currency.
  get_account_balance:
    operation: GET /accounts/{id}/balance
  create_account:
    operation: POST /accounts
    description: Open an account. An opening balance is recorded as a deposit.
  deposit_funds:
    operation: POST /accounts/{id}/deposits
    description: Add money to an account from outside the ledger, in the account's currency.
    arguments:
      accountId: path.id
      amount: body.amount
  create_transaction:
    operation: POST /transactions
    description: >-
      Pay or transfer money between two accounts of the same currency. The payer must have the funds.
  get_transaction:
    operation: GET /transactions/{id}
  list_transactions:
    operation: GET /transactions
  refund_transaction:
    operation: POST /transactions/{id}/refund
    description: >-
      Refund a completed payment or transfer, in full and once. The account that was paid must still
      have the funds.
