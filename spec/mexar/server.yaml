format: 1
name: mexar
spec: openapi.yaml
instructions: instructions.md

variables:
  API_URL: MEXAR_API_BASE_URL
  BEARER_TOKEN: MEXAR_ACCESS_TOKEN

# Without it, Laravel answers a bad token or a bad field with a redirect.
headers:
  Accept: application/json

# Its clients show some of what MEXAR takes, and no source shows all of it.
assumed: [/*]

# MEXAR has no idempotency key, so a write whose answer is lost is never sent again.
effects:
  read: ["POST /departments/{id}/calc/exchange"]
  write: [createCustomer, addCustomerIdentity, addCustomerContact, addCustomerRelation, uploadFile, createBank,
    createPaymentPlatform]
  money: [createExchange, createRemittance, addPaymentToSend, addPaymentToReceive, completeTransaction,
    # These set balances, prices, or who may trade.
    createAccount, createMasterAgent, addDepartmentCurrency, setCustomerCommission, createUser, addDepartmentMember]

amounts:
  unit: major
  request: ["body.items[].amount", body.amount]

# `remark` is not stamped: no source shows that the list repeats it, or that it stays off a customer's receipt.
evidence:
  - operations: [createExchange, createRemittance]
    look:
      - read: listTransactions
        with: {query.department_id: body.department_id, query.entity_id: body.entity_id}
        reply_as: transaction

outcomes:
  - operations: &trades [POST /mc/create, POST /remittance/create]
    reply: {transaction.status: [rejected, declined, failed, cancelled, canceled]}
    outcome: failed
    reason: transaction.status
  - operations: *trades
    reply: {transaction.id: "*"}
    outcome: ok
    note: The transaction is recorded and still open. The back office sets up its payments and completes it.

movements:
  # A trade against the base currency can be recorded by either route. To buy and to sell are two trades.
  - operations: [createExchange]
    kind: trade
    does: start
    title: Record an exchange of {amount} with {Customer} {Surname}
    subject: [body.entity_id]
    reference: ["body.items[].side"]
    labels: &customer {customer.first_name: Customer, customer.name: Customer, customer.last_name: Surname}
  - operations: [createRemittance]
    kind: trade
    does: start
    title: Record a remittance of {amount} for {Customer} {Surname}
    subject: [body.entity_id]
    labels: {<<: *customer, body.purpose_of_transfer: Purpose}
  - &payment
    operations: [addPaymentToSend]
    kind: payment sent
    does: start
    title: Pay out {amount} on a trade with {Customer} {Surname}
    subject: [path.id]
    joins: [path.id]
    labels: &trade
      <<: *customer
      path.id: Trade number
      trade.transaction_type: Kind of trade
      trade.status: Its status
      trade.trade_date: Traded on
  - <<: *payment
    operations: [addPaymentToReceive]
    kind: payment received
    title: Take in {amount} on a trade with {Customer} {Surname}
  - operations: [completeTransaction]
    does: complete
    title: Close trade {Trade number} with {Customer} {Surname} as settled
    labels: *trade
  - operations: [createAccount]
    does: start
    title: Open the account {Account}
    labels: {body.account_name: Account, "body.balances[].balance": Opening balances}
    warning: Its opening balances enter the books with no trade behind them.
  - operations: [createMasterAgent]
    does: start
    title: Add the settlement partner {Partner}
    labels: {body.name: Partner, "body.debit[].balance": Opening debit, "body.credit[].balance": Opening credit}
    warning: Its opening debts enter the books with no trade behind them.
  - operations: [addDepartmentCurrency]
    does: set
    title: Let department {Department} trade a currency, buying at {Buys at} and selling at {Sells at}
    amounts: []
    labels: {path.id: Department, body.public_buy: Buys at, body.public_sell: Sells at}
  - operations: [setCustomerCommission]
    does: set
    title: Set a commission of {Commission} for {Customer} {Surname}
    labels: {<<: *customer, body.commission_rate: Commission}
  - operations: [createUser]
    does: set
    title: Let {User} sign in, as {Role}
    labels: {body.username: User, body.role: Role}
  - operations: [addDepartmentMember]
    does: set
    title: Let user {User} trade for department {Department}, as {Role}
    labels: {body.user_id: User, path.id: Department, body.role: Role}

operations:
  createExchange: &with_customer
    check: listTransactions
    context: [{name: customer, read: getCustomer, take: data, with: {path.id: body.entity_id}}]
  createRemittance: *with_customer
  addPaymentToSend: &settlement
    check: getTransaction
    context:
      - {name: trade, read: getTransaction, take: data, with: {path.id: path.id}}
      - {name: customer, read: getCustomer, take: data, with: {path.id: trade.entity_id}}
  addPaymentToReceive: *settlement
  completeTransaction: *settlement
  setCustomerCommission:
    context: [{name: customer, read: getCustomer, take: data, with: {path.id: path.id}}]

tools:
  list_my_departments:
    operation: GET /me
    description: List the departments that the user can trade for. Start here.
  get_department_currencies:
    operation: GET /departments/{id}/currencies
    description: Get a department's base currency, and the id, code and rates of each currency that it trades.
    arguments:
      department_id: path.id

  search_customers:
    operation: GET /crm/entities
    description: Find customers by name. If several match, ask the user which is meant.
    arguments:
      q: {from: query.q, required: true}
      department_id: query.department_id
    constants:
      query.condition: name
  get_customer:
    operation: GET /crm/entities/{id}
    arguments:
      customer_id: path.id
  create_customer:
    operation: POST /crm/entities
    description: Create a person or a company. MEXAR allows duplicates, so search first.

  quote_exchange:
    operation: POST /departments/{id}/calc/exchange
    description: >-
      Get the department's rate and total, without recording anything. Give `side` for an exchange, or
      `target_currency_id` for a remittance.
    arguments:
      department_id: path.id
      source_currency_id:
        from: body.source_currency_id
        text: true
        description: "The currency of `amount`, by code (USD) or id. For an exchange, the foreign one."
      amount: {from: body.amount, description: In major units.}
      side: body.side
      target_currency_id:
        from: body.target_currency_id
        text: true
        description: "The currency paid out, by code or id. By default the base currency."
  create_exchange:
    operation: POST /mc/create
    description: >-
      Record a purchase or sale of foreign money against the department's base currency. For money sent abroad, or
      two foreign currencies, use create_remittance. Quote it first.
    arguments:
      department_id: body.department_id
      customer_id: body.entity_id
      side: body.items[].side
      source_currency_id:
        from: body.items[].source_currency_id
        text: true
        description: "The foreign currency, on either side, by code (USD) or id."
      amount: body.items[].amount
      exchange_rate: body.items[].exchange_rate
      calculation_amount:
        from: body.items[].calculation_amount
        description: "The total in the base currency: `amount` times `exchange_rate`."
      cost_rate: body.items[].cost_rate
      exchange_rate_display: &shown_rate {from: "body.items[].exchange_rate_display", description: By default `exchange_rate`.}
      cost_rate_display: &shown_cost {from: "body.items[].cost_rate_display", description: By default `cost_rate`.}
      trade_date: body.trade_date
      sale_user_id: body.sale_user_id
      remark: body.remark
    # `target_currency_id`, so that whoever gives one is told which tool to use.
    unlisted: ["body.items[]"]
  create_remittance:
    operation: POST /remittance/create
    description: >-
      Record money sent abroad, in any currencies, or a trade between two foreign ones. To change money against the
      base currency, use create_exchange. Quote it first.
    arguments:
      department_id: body.department_id
      customer_id: body.entity_id
      source_currency_id:
        from: body.items[].source_currency_id
        text: true
        description: "The currency that the customer pays in, by code (USD) or id."
      target_currency_id:
        from: body.items[].target_currency_id
        text: true
        description: "The currency that is paid out, by code or id."
      amount: body.items[].amount
      exchange_rate: body.items[].exchange_rate
      calculation_amount:
        from: body.items[].calculation_amount
        description: "The total in the target currency: `amount` times `exchange_rate`."
      destination_country_id: body.destination_country_id
      purpose_of_transfer: body.purpose_of_transfer
      kyc_screen: body.kyc_screen
      cost_rate: body.items[].cost_rate
      exchange_rate_display: *shown_rate
      cost_rate_display: *shown_cost
      trade_date: body.trade_date
      sale_user_id: body.sale_user_id
      remark: body.remark
      entity_address_id: body.entity_address_id
      files: body.files

  list_currencies:
    operation: GET /stock/currencies
    internal: true
  list_countries:
    operation: GET /data/countries
    internal: true
