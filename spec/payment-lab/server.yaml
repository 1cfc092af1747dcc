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

movements:
  - operations: [POST /accounts]
    kind: opening
    does: start
    title: Open an account for {Holder}, with {amount}
    subject: [body.email]
    labels: {body.name: Holder, body.email: Email}
  - operations: ["POST /accounts/{id}/deposits"]
    kind: deposit
    does: start
    title: Deposit {amount} for {Holder}
    subject: [path.id]
    labels: {account.name: Holder, account.balance: Balance now}
  # A payment and a transfer between the same two accounts move the same money.
  - operations: [POST /transactions]
    kind: payment
    does: start
    title: Pay {amount} from {Payer} to {Payee}
    subject: [body.toAccountId]
    reference: [body.fromAccountId]
    labels: {payer.name: Payer, payee.name: Payee, payer.balance: Payer's balance, body.description: For}
  - operations: ["POST /transactions/{id}/refund"]
    kind: refund
    does: start
    title: Refund {amount} to {Payer}, from {Payee}
    subject: [path.id]
    labels:
      payer.name: Payer
      payee.name: Payee
      payment.description: Paid for
      payment.createdAt: Paid on
      payment.status: Its status

# Without a `limit`, every transaction is listed.
paging:
  - {operations: [GET /transactions], by: whole, size: ""}

# The only free text is what account holders read, so nothing is stamped.
evidence:
  - operations: ["POST /accounts/{id}/deposits"]
    look: [{read: listTransactions, with: {query.accountId: path.id}}]
  - operations: [POST /transactions, "POST /transactions/{id}/refund"]
    look:
      - {read: listTransactions, with: {query.accountId: body.fromAccountId}}
      - {read: listTransactions, with: {query.accountId: payment.fromAccountId}}

operations:
  POST /accounts/{id}/deposits:
    check: GET /transactions
    context:
      - {name: account, read: getAccount, with: {path.id: path.id}, currency: currency}
  POST /transactions:
    context:
      - {name: payer, read: getAccount, with: {path.id: body.fromAccountId}, currency: currency}
      - {name: payee, read: getAccount, with: {path.id: body.toAccountId}}
  POST /transactions/{id}/refund:
    context:
      - {name: payment, read: getTransaction, with: {path.id: path.id}, amount: amount, currency: currency}
      - {name: payer, read: getAccount, with: {path.id: payment.fromAccountId}}
      - {name: payee, read: getAccount, with: {path.id: payment.toAccountId}}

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
