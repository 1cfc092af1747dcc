format: 1
name: surelle
binary: surelle-mcp
title: Surelle
spec: openapi.yaml
instructions: instructions.md
locale: ru
hand_written_tools: [surelle_my_organizations, surelle_ai_tools, surelle_ai_invoke]
# Holds whatever servers another spec names.
api_url: http://localhost:4000

# Surelle's own file drops the prefix of each forward-mounted router. Only the BaaS one is known, and
# not how it is spelt. Each further router needs a rule here, with `for_substitute: true`.
path_prefixes:
  - {prefix: /api/v1/baas, namespace: "*Baa*.*Controller"}

# The server signs in and out by itself; an agent must not.
exclude: [/api/v1/session*]

# No source shows what these take. `x-source` in the spec grades each operation.
assumed:
  - /api/v1/admin/*
  - /api/v1/ai/*
  - /api/v1/antifraud/*
  - /api/v1/audit-log
  - /api/v1/baas/*
  - /api/v1/blacklist*
  - /api/v1/cards*
  - /api/v1/clients*
  - /api/v1/crypto/currencies
  - /api/v1/currencies
  - /api/v1/disputes*
  - /api/v1/fx/*
  - /api/v1/images
  - /api/v1/invoices*
  - /api/v1/ledger/*
  - /api/v1/limits*
  - /api/v1/marketplace/*
  - /api/v1/my-organizations
  - /api/v1/organizations/*
  - GET /api/v1/partners
  - /api/v1/partners/*
  - /api/v1/pricing-plans*
  - /api/v1/products*
  - /api/v1/providers*
  - /api/v1/recurring*
  - /api/v1/routing/*
  - /api/v1/saved-cards*
  - GET /api/v1/terminal
  - /api/v1/terminal/*
  - /api/v1/transactions/aggregate
  - /api/v1/wallets*
# The rest come from examples, which don't bind Surelle's own file.
may_differ: [/api/v1/*]

variables: {USERNAME: SURELLE_LOGIN}

auth:
  schemes:
    api_key: {type: api_key, header: x-api-key}
    bearer: {type: bearer}
  # With both, payments go as the partner and settings as the client.
  require: [[api_key, bearer], [bearer], [api_key]]
  public_account: true
  sign_in: [/api/v1/session, PUT /api/v1/session]

tenant:
  header: x-organization-id
  path_parameter: organization_id
  except: [GET /api/v1/health, GET /api/v1/my-organizations]

# Each is named exactly, so that no pattern lowers the class of a write that only another spec has.
effects:
  money:
    - POST /api/v1/transactions
    - PUT /api/v1/transactions/{id}
    - POST /api/v1/transactions/commit/{id}
    - POST /api/v1/transactions/additional_params_for_auth/{id}
    - POST /api/v1/wallets/transfers
    - POST /api/v1/baas/standing-orders
    - POST /api/v1/recurring
    # These end billing.
    - DELETE /api/v1/recurring/{id}
    - DELETE /api/v1/saved-cards/{id}
    - DELETE /api/v1/baas/standing-orders/{id}
    - PUT /api/v1/admin/organizations/{id}
    - POST /api/v1/marketplace/modules/{id}/deactivate
    # These decide whether a card can spend.
    - POST /api/v1/cards/{id}/block
    - POST /api/v1/cards/{id}/unblock
    # These decide where money goes.
    - POST /api/v1/terminal
    - PUT /api/v1/terminal/{id}
    - DELETE /api/v1/terminal/{id}
    - POST /api/v1/routing/rules
    - PUT /api/v1/routing/rules/{id}
    - DELETE /api/v1/routing/rules/{id}
    # These decide how much of it arrives.
    - POST /api/v1/fx/rates
    - PUT /api/v1/fx/rates/{id}
    - DELETE /api/v1/fx/rates/{id}
    - PUT /api/v1/pricing-plans/{id}
    - PUT /api/v1/partners/{id}
    # What an AI tool does is known only once it is discovered.
    - POST /api/v1/ai/tools/{name}/invoke
  write:
    - POST /api/v1/links
    - PUT /api/v1/links/{id}
    - DELETE /api/v1/links/{id}
    - POST /api/v1/products
    - POST /api/v1/images
    - POST /api/v1/limits
    - PUT /api/v1/limits/{id}
    - DELETE /api/v1/limits/{id}
    - POST /api/v1/blacklist
    - DELETE /api/v1/blacklist/{id}
    - PUT /api/v1/organizations/{organization_id}
    - POST /api/v1/organizations/{organization_id}/members
    - PUT /api/v1/organizations/{organization_id}/members/{id}
    - DELETE /api/v1/organizations/{organization_id}/members/{id}
    - POST /api/v1/clients
    - PUT /api/v1/clients/{id}
    - POST /api/v1/partners
    - POST /api/v1/marketplace/modules/{id}/activate
    - POST /api/v1/pricing-plans
    - POST /api/v1/invoices
    - POST /api/v1/ai/tools/{name}/confirmations
  # Discovery tells which AI tools only read.
  sometimes_read:
    - POST /api/v1/ai/tools/{name}/invoke
    - POST /api/v1/ai/tools/{name}/confirmations

secrets: [provider_params, pass, cardnumber, otp, totp]

errors: {field_errors: details}

amounts:
  unit: minor
  fields:
    - {amount: amount, currency: currency}
    - {amount: "*_amount", currency: currency}
    - {amount: amount_with_fee, currency: currency}
    - {amount: amount_dest, currency: currency_dest}
    - {amount: default, currency: currency}
    - {amount: balance, currency: currency}
  lookups:
    - {read: GET /api/v1/currencies, items: "data[]", code: code, scale: exponent}
    - {read: GET /api/v1/crypto/currencies, environment: query.env, items: "data[]", code: code, scale: decimals}

environment:
  request: [body.params.env, body.env]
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
  # No source shows a field for a reference in these.
  - operations: [POST /api/v1/wallets/transfers]
    look: [{read: GET /api/v1/ledger/entries, with: {query.env: body.env, query.wallet_id: body.from_wallet_id}}]
  - operations: [POST /api/v1/recurring]
    look: [{read: GET /api/v1/recurring, with: {query.env: body.env}}]
  - operations: [POST /api/v1/baas/standing-orders]
    look: [{read: GET /api/v1/baas/standing-orders, with: {query.env: body.env}}]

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
  - operations: ["POST /api/v1/ai/tools/{*}/invoke"]
    reply: {status: confirmation_required}
    outcome: failed
    reason: reason
    note: The action was not performed.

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
  - operations: [POST /api/v1/recurring]
    kind: subscription
    does: start
    title: Charge {amount} again and again to {Customer}, {How often}
    subject: [body.money_storage, body.money_storage.token, card.customer_email]
    recurring: true
    labels: {card.customer_email: Customer, card.brand: Card, card.last4: Card ends in, body.interval: How often}
  - operations: [POST /api/v1/baas/standing-orders]
    kind: standing order
    does: start
    title: Pay {amount} again and again from the wallet {From wallet}, {How often}
    subject: [body.beneficiary_iban]
    reference: [body.wallet_id]
    recurring: true
    labels: {source.name: From wallet, body.beneficiary_iban: To account, body.interval: How often}
  # Neither is a release, which would give back to the day's limit what has been paid already.
  - operations: ["DELETE /api/v1/recurring/{*}"]
    does: set
    title: End a subscription of {Each payment}, {How often}
    labels: {plan.amount: Each payment, plan.interval: How often, plan.description: For}
    warning: What it has charged so far is not returned.
  - operations: ["DELETE /api/v1/baas/standing-orders/{*}"]
    does: set
    title: End a standing order of {Each payment}, {How often}
    labels: {plan.amount: Each payment, plan.interval: How often, plan.beneficiary_iban: To account}
  - operations: [POST /api/v1/wallets/transfers]
    kind: transfer
    does: start
    title: Move {amount} from the wallet {From wallet} to {To wallet}
    subject: [body.to_wallet_id]
    reference: [body.from_wallet_id]
    labels: {source.name: From wallet, target.name: To wallet, source.balance: Available}
  - operations: [POST /api/v1/terminal]
    does: set
    title: Connect {Partner} to the provider {Provider}
    labels: {partner.name: Partner, body.provider: Provider, body.name: Terminal, body.type: Handles}
    warning: Money through this terminal goes to or from the account that its provider credentials belong to.
  - operations: ["PUT /api/v1/terminal/{*}"]
    request: {body.provider_params: "*"}
    does: set
    title: Replace the provider credentials of the terminal {Terminal}
    labels: &of_terminal
      terminal.name: Terminal
      partner.name: Partner
      terminal.provider: Provider
      terminal.type: Handles
      terminal.is_active: Switched on now
    warning: Later money goes to or from the account that the new credentials belong to.
  - {operations: ["PUT /api/v1/terminal/{*}"], does: set, title: "Change the terminal {Terminal}", labels: *of_terminal}
  - operations: ["DELETE /api/v1/terminal/{*}"]
    does: set
    title: Delete the terminal {Terminal}
    labels: *of_terminal
    warning: Nothing can be paid through it afterwards.
  # The amounts in a rule or a plan are bounds and fees, and nothing that moves now.
  - operations: [POST /api/v1/routing/rules]
    does: set
    title: Send matching transactions to the terminal {New terminal}
    amounts: []
    labels: {target.name: New terminal, target.provider: New provider, body.name: Rule}
  - operations: ["PUT /api/v1/routing/rules/{*}"]
    does: set
    title: Change the routing rule {Rule}, to use the terminal {New terminal}
    amounts: []
    labels:
      <<: &of_rule
        rule.name: Rule
        terminal.name: Terminal now
        rule.priority: Priority now
        rule.is_active: Switched on now
      target.name: New terminal
      target.provider: New provider
  - operations: ["DELETE /api/v1/routing/rules/{*}"]
    does: set
    title: Delete the routing rule {Rule}
    labels: *of_rule
  - operations: [POST /api/v1/fx/rates]
    does: set
    title: Set the exchange rate from {From} to {To} at {New rate}
    labels: {body.base: From, body.quote: To, body.rate: New rate}
  - operations: ["PUT /api/v1/fx/rates/{*}"]
    does: set
    title: Change the exchange rate from {From} to {To}
    labels:
      <<: &of_rate {rate.base: From, rate.quote: To, rate.rate: Rate now, rate.markup_percent: Markup now in percent}
      body.rate: New rate
      body.markup_percent: New markup in percent
  - operations: ["DELETE /api/v1/fx/rates/{*}"]
    does: set
    title: Delete the exchange rate from {From} to {To}
    labels: *of_rate
  - operations: ["PUT /api/v1/pricing-plans/{*}"]
    does: set
    title: Change the pricing plan {Plan}
    amounts: []
    labels:
      plan.name: Plan
      plan.fee_percent: Fee now in percent
      plan.fixed_amount: Fixed fee now
      body.fee_percent: New fee in percent
      body.fixed_amount: New fixed fee
    warning: It holds for every partner on this plan.
  - operations: ["PUT /api/v1/partners/{*}"]
    does: set
    title: Change the partner {Partner}, to the pricing plan {New plan}
    labels:
      partner.name: Partner
      partner.is_active: Switched on now
      plan.name: New plan
      plan.fee_percent: New fee in percent
      plan.fixed_amount: New fixed fee
  - operations: ["PUT /api/v1/admin/organizations/{*}"]
    does: set
    title: Change what the organization {Organization id} may do
    labels: {path.id: Organization id, body.status: New status, body.capabilities: New capabilities}
    warning: A suspension stops all of its payments.
  - operations: ["POST /api/v1/marketplace/modules/{*}/deactivate"]
    does: set
    title: Switch off the module {Module}
    labels: {module.name: Module}
    warning: Any billing that runs through it stops.
  - operations: ["POST /api/v1/cards/{*}/block"]
    does: set
    title: Block the card of {Cardholder}
    labels: &of_card {card.holder: Cardholder, card.last4: Card ends in, card.status: Status now}
  - operations: ["POST /api/v1/cards/{*}/unblock"]
    does: set
    title: Unblock the card of {Cardholder}
    labels: *of_card
  - operations: ["POST /api/v1/ai/tools/{*}/invoke"]
    does: start
    title: Run the platform's AI tool {Tool}
    labels: {path.name: Tool}
    warning: How much money this moves, if any, is not known.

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
  POST /api/v1/invoices: {amount: body.amount}
  POST /api/v1/baas/standing-orders:
    amount: body.amount
    context: [{name: source, read: "GET /api/v1/wallets/{id}", with: {path.id: body.wallet_id}}]
  DELETE /api/v1/baas/standing-orders/{id}:
    context: [{name: plan, read: "GET /api/v1/baas/standing-orders/{id}", with: *same_id}]
  POST /api/v1/wallets/transfers:
    amount: body.amount
    check: GET /api/v1/ledger/entries
    context:
      - {name: source, read: "GET /api/v1/wallets/{id}", with: {path.id: body.from_wallet_id}, currency: currency}
      - {name: target, read: "GET /api/v1/wallets/{id}", with: {path.id: body.to_wallet_id}}
  POST /api/v1/recurring:
    amount: body.amount
    context: [{name: card, read: "GET /api/v1/saved-cards/{id}", with: {path.id: body.money_storage.token}}]
  DELETE /api/v1/recurring/{id}:
    context: [{name: plan, read: "GET /api/v1/recurring/{id}", with: *same_id}]
  POST /api/v1/terminal:
    context: [{name: partner, read: "GET /api/v1/partners/{id}", with: {path.id: body.partner_id}}]
  PUT /api/v1/terminal/{id}: &acts_on_terminal
    context:
      - {name: terminal, read: "GET /api/v1/terminal/{id}", with: *same_id}
      - {name: partner, read: "GET /api/v1/partners/{id}", with: {path.id: terminal.partner_id}}
  DELETE /api/v1/terminal/{id}: *acts_on_terminal
  POST /api/v1/routing/rules:
    context: [&new_terminal {name: target, read: "GET /api/v1/terminal/{id}", with: {path.id: body.terminal_id}}]
  PUT /api/v1/routing/rules/{id}:
    context:
      - &rule {name: rule, read: "GET /api/v1/routing/rules/{id}", with: *same_id}
      - &rules_terminal {name: terminal, read: "GET /api/v1/terminal/{id}", with: {path.id: rule.terminal_id}}
      - *new_terminal
  DELETE /api/v1/routing/rules/{id}: {context: [*rule, *rules_terminal]}
  PUT /api/v1/fx/rates/{id}: &acts_on_rate
    context: [{name: rate, read: "GET /api/v1/fx/rates/{id}", with: *same_id}]
  DELETE /api/v1/fx/rates/{id}: *acts_on_rate
  PUT /api/v1/pricing-plans/{id}:
    context: [{name: plan, read: "GET /api/v1/pricing-plans/{id}", with: *same_id}]
  PUT /api/v1/partners/{id}:
    context:
      - {name: partner, read: "GET /api/v1/partners/{id}", with: *same_id}
      - {name: plan, read: "GET /api/v1/pricing-plans/{id}", with: {path.id: body.pricing_plan_id}}
  POST /api/v1/marketplace/modules/{id}/deactivate:
    context: [{name: module, read: "GET /api/v1/marketplace/modules/{id}", with: *same_id}]
  POST /api/v1/cards/{id}/block: &acts_on_card
    context: [{name: card, read: "GET /api/v1/cards/{id}", with: *same_id}]
  POST /api/v1/cards/{id}/unblock: *acts_on_card
  POST /api/v1/ai/tools/{name}/invoke: {check: GET /api/v1/audit-log}
  POST /api/v1/ai/tools/{name}/confirmations: {reveal: [confirmation_token]}

default_toolsets: [transactions, terminals, routing]

# A new transaction's `env` is required whatever the spec says: without it the platform assumes production.
tools:
  list_terminals:
    operation: GET /api/v1/terminal
    toolset: terminals
    arguments:
      env: query.env
      partner_id: query.partner_id
    unlisted: [query]
  get_terminal:
    operation: GET /api/v1/terminal/{id}
    toolset: terminals
  create_terminal:
    operation: POST /api/v1/terminal
    description: Connect a partner to a provider
    toolset: terminals
    arguments:
      name: body.name
      partner_id: body.partner_id
      provider: body.provider
      type: body.type
      env: body.env
      is_active: body.is_active
      provider_params: body.provider_params
      notify_url: body.notify_url
      merchant_adapter: {from: body.merchant_adapter, description: ""}
      merchant_params: {from: body.merchant_params, description: "", folded: true}
  update_terminal:
    operation: PUT /api/v1/terminal/{id}
    description: Change a terminal, or switch it on or off
    toolset: terminals
    arguments:
      id: path.id
      name: body.name
      is_active: body.is_active
      provider_params: body.provider_params
      notify_url: body.notify_url
    unlisted: [body]
  delete_terminal:
    operation: DELETE /api/v1/terminal/{id}
    toolset: terminals
  list_providers:
    operation: GET /api/v1/providers
    toolset: terminals
  get_provider:
    operation: GET /api/v1/providers/{id}
    description: Get a provider and the params it needs
    toolset: terminals

  list_routing_rules:
    operation: GET /api/v1/routing/rules
    toolset: routing
  get_routing_rule:
    operation: GET /api/v1/routing/rules/{id}
    toolset: routing
  create_routing_rule:
    operation: POST /api/v1/routing/rules
    description: Send matching transactions to a terminal
    toolset: routing
  update_routing_rule:
    operation: PUT /api/v1/routing/rules/{id}
    toolset: routing
  delete_routing_rule:
    operation: DELETE /api/v1/routing/rules/{id}
    toolset: routing
  get_routing_health:
    operation: GET /api/v1/routing/health
    toolset: routing

  list_limits:
    operation: GET /api/v1/limits
    toolset: limits
  create_limit:
    operation: POST /api/v1/limits
    description: Cap one transaction, or a day's or month's turnover
    toolset: limits
  update_limit:
    operation: PUT /api/v1/limits/{id}
    toolset: limits
  delete_limit:
    operation: DELETE /api/v1/limits/{id}
    toolset: limits
  list_blacklist_entries:
    operation: GET /api/v1/blacklist
    toolset: limits
  create_blacklist_entry:
    operation: POST /api/v1/blacklist
    description: Block a payer by email, phone, IP, BIN or country
    toolset: limits
  delete_blacklist_entry:
    operation: DELETE /api/v1/blacklist/{id}
    toolset: limits
  get_af_aggregates:
    operation: GET /api/v1/antifraud/aggregates
    toolset: limits

  list_fx_rates:
    operation: GET /api/v1/fx/rates
    toolset: fx
  create_fx_rate:
    operation: POST /api/v1/fx/rates
    toolset: fx
  update_fx_rate:
    operation: PUT /api/v1/fx/rates/{id}
    toolset: fx
  delete_fx_rate:
    operation: DELETE /api/v1/fx/rates/{id}
    toolset: fx
  list_currencies:
    operation: GET /api/v1/currencies
    description: List fiat currencies and their decimal places
    toolset: fx
  list_crypto_currencies:
    operation: GET /api/v1/crypto/currencies
    toolset: fx

  get_organization:
    operation: GET /api/v1/organizations/{organization_id}
    toolset: organizations
  update_organization:
    operation: PUT /api/v1/organizations/{organization_id}
    toolset: organizations
  list_members:
    operation: GET /api/v1/organizations/{organization_id}/members
    description: List the organization's staff
    toolset: organizations
  add_member:
    operation: POST /api/v1/organizations/{organization_id}/members
    description: Give a person access to the organization
    toolset: organizations
  update_member:
    operation: PUT /api/v1/organizations/{organization_id}/members/{id}
    description: Change a member's role
    toolset: organizations
  remove_member:
    operation: DELETE /api/v1/organizations/{organization_id}/members/{id}
    description: End a member's access
    toolset: organizations

  list_clients:
    operation: GET /api/v1/clients
    toolset: clients
  get_client:
    operation: GET /api/v1/clients/{id}
    toolset: clients
  create_client:
    operation: POST /api/v1/clients
    toolset: clients
  update_client:
    operation: PUT /api/v1/clients/{id}
    toolset: clients

  list_partners:
    operation: GET /api/v1/partners
    toolset: partners
  get_partner:
    operation: GET /api/v1/partners/{id}
    toolset: partners
  create_partner:
    operation: POST /api/v1/partners
    toolset: partners
  update_partner:
    operation: PUT /api/v1/partners/{id}
    toolset: partners

  list_modules:
    operation: GET /api/v1/marketplace/modules
    description: List marketplace modules and whether each is active
    toolset: modules
  get_module:
    operation: GET /api/v1/marketplace/modules/{id}
    toolset: modules
  activate_module:
    operation: POST /api/v1/marketplace/modules/{id}/activate
    toolset: modules
  deactivate_module:
    operation: POST /api/v1/marketplace/modules/{id}/deactivate
    toolset: modules

  list_pricing_plans:
    operation: GET /api/v1/pricing-plans
    toolset: pricing
  get_pricing_plan:
    operation: GET /api/v1/pricing-plans/{id}
    toolset: pricing
  create_pricing_plan:
    operation: POST /api/v1/pricing-plans
    toolset: pricing
  update_pricing_plan:
    operation: PUT /api/v1/pricing-plans/{id}
    toolset: pricing

  # Hand-written tools of the same names list and wrap these.
  list_transactions:
    operation: GET /api/v1/transactions
    toolset: transactions
    internal: true
  get_transaction:
    operation: GET /api/v1/transactions/{id}
    toolset: transactions
    internal: true
  create_payment:
    operation: POST /api/v1/transactions
    description: Create a payment, which the payer completes at widget_url
    toolset: transactions
    internal: true
    constants: {body.params.type: payment, body.params.hosted: true}
    arguments:
      amount: {from: body.params.amount, description: "Minor units, as digits."}
      currency: body.params.currency
      env: {from: body.params.env, required: true}
      txid: {from: body.params.txid, description: Your order id.}
      description: body.params.description
    unlisted: [body.params]
  create_payout:
    operation: POST /api/v1/transactions
    description: Pay money out
    toolset: transactions
    internal: true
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
    toolset: transactions
    internal: true
    constants: {body.params.type: refund}
    arguments:
      id: path.id
      amount: {from: body.params.amount, description: Minor units. By default all.}
  cancel_transaction:
    operation: PUT /api/v1/transactions/{id}
    description: Cancel an unsettled transaction
    toolset: transactions
    internal: true
    constants: {body.params.type: cancel}
    arguments:
      id: path.id
  capture_transaction:
    operation: POST /api/v1/transactions/commit/{id}
    toolset: transactions
    internal: true

  list_wallets:
    operation: GET /api/v1/wallets
    toolset: wallets
    internal: true
  get_wallet_balance:
    operation: GET /api/v1/wallets/{id}/balance
    toolset: wallets
    internal: true

  get_ledger_entries:
    operation: GET /api/v1/ledger/entries
    toolset: ledger
    internal: true

  list_cards:
    operation: GET /api/v1/cards
    description: List issued cards
    toolset: cards
    internal: true
  get_card:
    operation: GET /api/v1/cards/{id}
    description: Get an issued card
    toolset: cards
    internal: true

  list_invoices:
    operation: GET /api/v1/invoices
    toolset: invoices
    internal: true
  get_invoice:
    operation: GET /api/v1/invoices/{id}
    toolset: invoices
    internal: true
  create_invoice:
    operation: POST /api/v1/invoices
    description: Bill a partner
    toolset: invoices
    internal: true

  get_audit_log:
    operation: GET /api/v1/audit-log
    description: List who changed what, newest first
    toolset: audit
    internal: true

  # What tenancy and the discovery of AI tools call.
  list_my_organizations:
    operation: GET /api/v1/my-organizations
    internal: true
  list_ai_tools:
    operation: GET /api/v1/ai/tools
    internal: true
  invoke_ai_tool:
    operation: POST /api/v1/ai/tools/{name}/invoke
    internal: true
    arguments:
      name: path.name
      arguments: body.arguments
      confirmation_token: body.confirmation_token
  create_ai_confirmation:
    operation: POST /api/v1/ai/tools/{name}/confirmations
    internal: true
    arguments:
      name: path.name
      arguments: body.arguments
