format: 1
name: surelle
binary: surelle-payments-mcp
title: Surelle Payments
spec: ../surelle/openapi.yaml
instructions: instructions.md
# Holds whatever servers another spec names.
api_url: http://localhost:4000

# No wildcards, so that another spec can't bring in anything that is not a merchant's.
include:
  - /api/v1/transactions
  - /api/v1/transactions/aggregate
  - GET /api/v1/transactions/{id}
  - PUT /api/v1/transactions/{id}
  - /api/v1/transactions/commit/{id}
  - /api/v1/transactions/additional_params_for_auth/{id}
  - /api/v1/links
  - /api/v1/links/{id}
  - /api/v1/products
  - /api/v1/products/{id}
  - /api/v1/images
  - /api/v1/saved-cards
  - /api/v1/saved-cards/{id}

# No source shows what these take.
assumed: [/api/v1/images, /api/v1/products*, /api/v1/saved-cards*, /api/v1/transactions/aggregate]
# The rest come from examples, which don't bind Surelle's own file.
may_differ: [/api/v1/*]

auth:
  schemes:
    api_key: {type: api_key, header: x-api-key}
  require: [[api_key]]

# The platform looks for the key inside the organization that this header names.
tenant: {header: x-organization-id}

effects:
  money:
    - POST /api/v1/transactions
    - PUT /api/v1/transactions/{id}
    - POST /api/v1/transactions/commit/{id}
    - POST /api/v1/transactions/additional_params_for_auth/{id}
    # It ends whatever is billed to the card.
    - DELETE /api/v1/saved-cards/{id}
  write:
    - POST /api/v1/links
    - PUT /api/v1/links/{id}
    - DELETE /api/v1/links/{id}
    - POST /api/v1/products
    - POST /api/v1/images

secrets: [cardnumber, otp]

errors: {field_errors: details}

amounts:
  unit: minor
  fields:
    - {amount: amount, currency: currency}
    - {amount: "*_amount", currency: currency}
    - {amount: amount_with_fee, currency: currency}
    - {amount: amount_dest, currency: currency_dest}
    - {amount: default, currency: currency}
  # A partner's key can't read the platform's scales. This is its known departure from ISO 4217.
  scales: {IDR: 0}

environment:
  request: [body.params.env]
  reply: env
  values: {test: test, prod: live}
  hosts: {sandbox.4pay.online: test}

# The vendor's SDKs say that a repeated txid returns the first transaction, and re-send on that
# footing. They name no period, so the hour is a cautious choice of ours.
idempotency:
  body: params.txid
  operations: [POST /api/v1/transactions]
  valid_for: 1h

# A transaction's key is its `txid`, which the list repeats. A refund or a capture leaves no record of its own.
evidence:
  - operations: [POST /api/v1/transactions]
    reference: body.params.txid
    look: [{read: GET /api/v1/transactions, with: {query.env: body.params.env}, found_at: txid}]

# `{*}` keeps these rules in force where another spec names the path variable otherwise.
outcomes:
  - operations: ["PUT /api/v1/transactions/{*}"]
    request: {body.params.type: cancel}
    reply: {status: [failed, cancelled]}
    outcome: ok
    note: Cancelled. The platform gives a cancelled transaction the status failed or cancelled.
  - operations: ["PUT /api/v1/transactions/{*}"]
    request: {body.params.type: cancel}
    reply: {status: [charged, reversed, refunded, chargeback]}
    outcome: failed
    note: It had already settled, and was not cancelled.
  - operations: ["PUT /api/v1/transactions/{*}"]
    request: {body.params.type: refund}
    reply: {status: [reversed, refunded]}
    outcome: ok
  # An old transaction that stands is seen to be another's without a rule. One that fell through would pass for this one.
  - operations: [POST /api/v1/transactions]
    request: {body.params.type: payout}
    reply: {type: payment, status: &fell_through [rejected, failed, cancelled, reversed, refunded, chargeback]}
    outcome: failed
    note: &taken The reply is about another movement, which has this txid already. Nothing new moved.
  - operations: [POST /api/v1/transactions]
    request: {body.params.type: payment}
    reply: {type: payout, status: *fell_through}
    outcome: failed
    note: *taken
  - operations: &transaction_writes
      - POST /api/v1/transactions
      - PUT /api/v1/transactions/{*}
      - POST /api/v1/transactions/commit/{*}
      - POST /api/v1/transactions/additional_params_for_auth/{*}
    reply: {status: [rejected, failed, cancelled]}
    outcome: failed
    reason: error_description
  - operations: *transaction_writes
    reply: {status: charged}
    outcome: ok
  - operations: [POST /api/v1/transactions]
    reply: {status: [reversed, refunded, chargeback]}
    outcome: failed
    note: This txid belongs to an earlier payment, since refunded. Nothing new was charged.
  - operations: *transaction_writes
    reply: {status: [reversed, refunded, chargeback]}
    outcome: failed
    note: The payment had already gone back to the payer. Nothing new moved.
  - operations: [POST /api/v1/transactions]
    reply: {widget_url: "http*"}
    outcome: pending
    note: Nothing is paid yet. Give the payer widget_url whole; it lasts about 15 minutes.
  - operations: [POST /api/v1/transactions]
    reply: {payment_url: "http*"}
    outcome: pending
    note: Nothing is paid yet. Give the payer payment_url whole.
  - operations: *transaction_writes
    reply: {auth_url: "http*"}
    outcome: pending
    note: Nothing is paid yet. The payer must pass 3DS at auth_url.
  # Payment systems have states of their own, so any other status is taken as not final.
  - operations: *transaction_writes
    reply: {status: "*"}
    outcome: pending
    note: Not final. Read the transaction later; only charged means that money moved.

movements:
  # `txid` is no reference: an agent that tries again makes up a new one.
  - &payment
    operations: [POST /api/v1/transactions]
    request: {body.params.type: payment}
    kind: payment
    does: start
    title: Take a payment of {amount} from {Customer}
    subject: [body.params.money_storage, body.params.money_storage.token, body.params.money_storage.bank_account,
      body.params.customer.email, body.params.customer.phone, card.customer_email]
    amounts: &amount [{amount: body.params.amount}]
    labels:
      body.params.customer.name: Customer
      body.params.customer.email: Customer
      card.customer_email: Customer
      card.brand: Card
      card.last4: Card ends in
      body.params.two_phase: Only held until captured
      body.params.txid: Order
  - <<: *payment
    request: {body.params.type: payout}
    kind: payout
    title: Pay out {amount} to {Payee}
    labels:
      body.params.customer.name: Payee
      card.customer_email: Payee
      body.params.customer.email: Payee
      body.params.money_storage.bank_account: Bank account
      card.brand: Card
      card.last4: Card ends in
      body.params.txid: Order
  - operations: ["PUT /api/v1/transactions/{*}"]
    request: {body.params.type: refund}
    kind: refund
    does: start
    title: Refund {amount} to {Customer}, of {Original amount} paid
    amounts: *amount
    labels: &of_transaction
      transaction.customer.name: Customer
      transaction.customer.email: Customer
      transaction.type: Original transaction
      transaction.amount: Original amount
      transaction.refunded_amount: Refunded so far
      transaction.status: Its status
      transaction.started: Made on
      transaction.txid: Order
      transaction.description: For
  - operations: ["PUT /api/v1/transactions/{*}"]
    request: {body.params.type: cancel}
    kind: cancel
    does: release
    title: Cancel a transaction of {amount} with {Customer}
    amounts: []
    labels: *of_transaction
  - operations: ["POST /api/v1/transactions/commit/{*}"]
    kind: capture
    does: complete
    title: Collect the {amount} held from {Customer}
    labels: *of_transaction
  - operations: ["POST /api/v1/transactions/additional_params_for_auth/{*}"]
    kind: confirmation
    does: complete
    title: Finish a pending payment of {amount} by {Customer}
    labels: *of_transaction
  - operations: [POST /api/v1/links]
    title: Create a payment link for {amount}
    amounts: &link_amounts [{amount: body.amount.default}, {amount: body.link.amount.default}]
  - operations: ["PUT /api/v1/links/{*}"]
    does: set
    amounts: *link_amounts
  - operations: ["DELETE /api/v1/saved-cards/{*}"]
    does: set
    title: Delete the saved card of {Customer}
    labels: {card.customer_email: Customer, card.brand: Card, card.last4: Card ends in}
    warning: Whatever is billed to this card stops.

operations:
  POST /api/v1/transactions:
    amount: body.params.amount
    context: [{name: card, read: "GET /api/v1/saved-cards/{id}", with: {path.id: body.params.money_storage.token}}]
  PUT /api/v1/transactions/{id}:
    amount: body.params.amount
    context: &transaction
      - name: transaction
        read: GET /api/v1/transactions/{id}
        with: &same_id {path.id: path.id}
        amount: amount
        less: refunded_amount
        currency: currency
  POST /api/v1/transactions/commit/{id}: &acts_on_transaction
    context: *transaction
    check: GET /api/v1/transactions/{id}
  POST /api/v1/transactions/additional_params_for_auth/{id}: *acts_on_transaction
  POST /api/v1/links: {amount: body.amount.default}
  DELETE /api/v1/saved-cards/{id}:
    context: [{name: card, read: "GET /api/v1/saved-cards/{id}", with: *same_id}]

# A new transaction's `env` is required whatever the spec says: without it the platform assumes production.
tools:
  create_payment:
    operation: POST /api/v1/transactions
    description: Create a payment, which the payer completes at widget_url
    toolset: payments
    constants: {body.params.type: payment, body.params.hosted: true}
    arguments:
      amount: {from: body.params.amount, description: "Minor units, as digits."}
      currency: body.params.currency
      env: {from: body.params.env, required: true}
      txid: {from: body.params.txid, description: Your order id.}
      description: body.params.description
      customer: body.params.customer
      return_url: body.params.returnUrl
      fail_url: body.params.failUrl
    unlisted: [body.params]
  get_transaction:
    operation: GET /api/v1/transactions/{id}
    toolset: payments
  list_transactions:
    operation: GET /api/v1/transactions
    toolset: payments
  get_transaction_totals:
    operation: GET /api/v1/transactions/aggregate
    toolset: payments
  capture_transaction:
    operation: POST /api/v1/transactions/commit/{id}
    toolset: payments
  cancel_transaction:
    operation: PUT /api/v1/transactions/{id}
    description: Cancel an unsettled transaction
    toolset: payments
    constants: {body.params.type: cancel}
    arguments:
      id: path.id

  create_payout:
    operation: POST /api/v1/transactions
    description: Pay money out
    toolset: payouts
    constants: {body.params.type: payout}
    arguments:
      amount: {from: body.params.amount, description: "Minor units, as digits."}
      currency: body.params.currency
      env: {from: body.params.env, required: true}
      txid: {from: body.params.txid, description: Your order id.}
      description: body.params.description
      destination: {from: body.params.money_storage, description: ""}
    unlisted: [body.params]

  refund_transaction:
    operation: PUT /api/v1/transactions/{id}
    description: Refund a charged payment
    toolset: refunds
    constants: {body.params.type: refund}
    arguments:
      id: path.id
      amount: {from: body.params.amount, description: Minor units. By default all.}

  list_payment_links:
    operation: GET /api/v1/links
    toolset: links
  get_payment_link:
    operation: GET /api/v1/links/{id}
    toolset: links
  create_payment_link:
    operation: POST /api/v1/links
    toolset: links
    arguments:
      amount: {from: body.amount.default, required: true, description: Minor units.}
      currency: {from: body.amount.currency, required: true}
      amount_type: {from: body.amount_type, required: true}
      pay_config: {from: body.pay_config, required: true}
      products: body.products
      image: body.image
      description: body.description
      notify_url: body.notify_url
      expires_at: body.expires_at
  update_payment_link:
    operation: PUT /api/v1/links/{id}
    toolset: links
    arguments:
      id: path.id
      amount: {from: body.amount.default, description: Minor units.}
      currency: body.amount.currency
      amount_type: body.amount_type
      pay_config: body.pay_config
      products: {from: body.products, description: Replaces the whole list.}
      image: body.image
      description: body.description
      notify_url: body.notify_url
      expires_at: body.expires_at
  delete_payment_link:
    operation: DELETE /api/v1/links/{id}
    toolset: links

  list_saved_cards:
    operation: GET /api/v1/saved-cards
    toolset: saved_cards
  charge_saved_card:
    operation: POST /api/v1/transactions
    description: Charge a customer's saved card
    toolset: saved_cards
    constants: {body.params.type: payment}
    arguments:
      saved_card_id: {from: body.params.money_storage.token, required: true, description: The card's token.}
      amount: {from: body.params.amount, description: "Minor units, as digits."}
      currency: body.params.currency
      env: {from: body.params.env, required: true}
      txid: {from: body.params.txid, description: Your order id.}
      description: body.params.description
      return_url: {from: body.params.returnUrl, required: true}
      fail_url: {from: body.params.failUrl, required: true}
      two_phase: body.params.two_phase
      customer: body.params.customer
      merchant_meta: body.params.merchant_meta
  delete_saved_card:
    operation: DELETE /api/v1/saved-cards/{id}
    toolset: saved_cards
