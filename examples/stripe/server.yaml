format: 1
name: stripe
title: Stripe
spec: spec3.yaml
instructions: instructions.md

environment:
  credentials:
    sk_test_*: test
    rk_test_*: test
    sk_live_*: live
    rk_live_*: live

idempotency:
  header: Idempotency-Key
  valid_for: 24h

request_id_header: Request-Id
errors:
  message: error.message
  code: error.code
  transaction_token: error.payment_intent.id

amounts:
  unit: minor
  fields:
    - {amount: amount, currency: currency}
    - {amount: amount_capturable, currency: currency}
    - {amount: amount_captured, currency: currency}
    - {amount: amount_due, currency: currency}
    - {amount: amount_off, currency: currency}
    - {amount: amount_paid, currency: currency}
    - {amount: amount_received, currency: currency}
    - {amount: amount_refunded, currency: currency}
    - {amount: amount_remaining, currency: currency}
    - {amount: amount_reversed, currency: currency}
    - {amount: amount_subtotal, currency: currency}
    - {amount: amount_total, currency: currency}
    - {amount: application_fee_amount, currency: currency}
    - {amount: merchant_amount, currency: merchant_currency}
    - {amount: unit_amount, currency: currency}
    - {amount: fee, currency: currency}
    - {amount: net, currency: currency}
    - {amount: subtotal, currency: currency}
    - {amount: total, currency: currency}
  request: [body.amount, body.amount_to_capture]
  # Where Stripe departs from ISO 4217: https://docs.stripe.com/currencies
  scales: {ISK: 2, MGA: 0, UGX: 2}

# `payload` holds the value of an app's stored secret.
secrets: [client_secret, secret, client_token, payload, id_number, id_number_secondary, ssn_last_4]

# `money` names whole families, and `write` only single operations, which beat their family.
# So a write that a later spec adds is money, whether or not its family is known.
effects:
  money:
    # Charging, capturing, releasing and refunding.
    - /v1/charges*
    - /v1/payment_intents*
    - /v1/refunds*
    - /v1/application_fees*
    - /v1/credit_notes*
    - /v1/sources*
    - /v1/terminal/readers/*
    - /v1/disputes* # Evidence is submitted once, and closing gives the money up.
    # Pages on which anyone can be charged.
    - /v1/checkout/sessions*
    - /v1/payment_links*
    # Starting or changing billing. Even a cancellation can invoice at once.
    - /v1/subscriptions*
    - /v1/subscription_items*
    - /v1/subscription_schedules*
    - /v1/invoices*
    - /v1/invoiceitems* # A pending item joins the next invoice by itself.
    - POST /v1/quotes/{quote}/accept
    - POST /v1/customers/{customer} # A new `source` retries overdue invoices, and `balance` grants credit.
    - POST /v1/customers/{customer}/balance_transactions
    - POST /v1/customers/{customer}/cash_balance
    - DELETE /v1/customers/{customer}/discount
    - /v1/customers/{customer}/subscriptions*
    # Ending billing, by removing the customer or what they pay with.
    - DELETE /v1/customers/{customer}
    - DELETE /v1/customers/{customer}/bank_accounts/{id}
    - DELETE /v1/customers/{customer}/cards/{id}
    - DELETE /v1/customers/{customer}/sources/{id}
    - POST /v1/payment_methods/{payment_method}/detach
    # Moving the account's funds.
    - /v1/payouts*
    - /v1/topups*
    - /v1/transfers*
    - /v1/treasury/*
    # Deciding where payouts go and when, or who may spend.
    - /v1/accounts*
    - /v1/issuing/*
    # Simulated payments, so that a rehearsal asks as the real thing does.
    - /v1/test_helpers/*

  write:
    # Customers, and saving a way to pay without charging it.
    - POST /v1/customers # An opening `balance` does nothing until an invoice is made, which is money.
    - POST /v1/customers/{customer}/bank_accounts
    - POST /v1/customers/{customer}/bank_accounts/{id}
    - POST /v1/customers/{customer}/bank_accounts/{id}/verify
    - POST /v1/customers/{customer}/cards
    - POST /v1/customers/{customer}/cards/{id}
    - POST /v1/customers/{customer}/funding_instructions
    - POST /v1/customers/{customer}/sources
    - POST /v1/customers/{customer}/sources/{id}
    - POST /v1/customers/{customer}/sources/{id}/verify
    - POST /v1/customers/{customer}/tax_ids
    - DELETE /v1/customers/{customer}/tax_ids/{id}
    - POST /v1/payment_methods
    - POST /v1/payment_methods/{payment_method}
    - POST /v1/payment_methods/{payment_method}/attach
    - POST /v1/setup_intents
    - POST /v1/setup_intents/{intent}
    - POST /v1/setup_intents/{intent}/cancel
    - POST /v1/setup_intents/{intent}/confirm
    - POST /v1/setup_intents/{intent}/verify_microdeposits
    - POST /v1/tokens
    # Descriptions and metadata of money that has already moved.
    - POST /v1/application_fees/{fee}/refunds/{id}
    - POST /v1/charges/{charge}
    - POST /v1/charges/{charge}/refunds/{refund}
    - POST /v1/credit_notes/{id}
    - POST /v1/customers/{customer}/balance_transactions/{transaction}
    - POST /v1/issuing/authorizations/{authorization}
    - POST /v1/issuing/settlements/{settlement}
    - POST /v1/issuing/transactions/{transaction}
    - POST /v1/payouts/{payout}
    - POST /v1/refunds/{refund}
    - POST /v1/topups/{topup}
    - POST /v1/transfers/{transfer}
    - POST /v1/transfers/{transfer}/reversals/{id}
    # Drafts, and withdrawing what nobody has paid yet.
    - POST /v1/checkout/sessions/{session}/expire
    - DELETE /v1/invoices/{invoice}
    - POST /v1/quotes
    - POST /v1/quotes/{quote}
    - POST /v1/quotes/{quote}/cancel
    - POST /v1/quotes/{quote}/finalize
    # The price list.
    - POST /v1/coupons
    - POST /v1/coupons/{coupon}
    - DELETE /v1/coupons/{coupon}
    - POST /v1/plans
    - POST /v1/plans/{plan}
    - DELETE /v1/plans/{plan}
    - POST /v1/prices
    - POST /v1/prices/{price}
    - POST /v1/products
    - POST /v1/products/{id}
    - DELETE /v1/products/{id}
    - POST /v1/promotion_codes
    - POST /v1/promotion_codes/{promotion_code}
    - POST /v1/shipping_rates
    - POST /v1/shipping_rates/{shipping_rate_token}
    # Tax records.
    - POST /v1/tax/calculations
    - POST /v1/tax/settings
    - POST /v1/tax/transactions/create_from_calculation
    - POST /v1/tax/transactions/create_reversal
    - POST /v1/tax_rates
    - POST /v1/tax_rates/{tax_rate}
    # Onboarding, identity, and sessions in which the account's holder acts.
    - POST /v1/account_links
    - POST /v1/account_sessions
    - POST /v1/accounts/{account}/login_links
    - POST /v1/accounts/{account}/people
    - POST /v1/accounts/{account}/people/{person}
    - DELETE /v1/accounts/{account}/people/{person}
    - POST /v1/accounts/{account}/persons
    - POST /v1/accounts/{account}/persons/{person}
    - DELETE /v1/accounts/{account}/persons/{person}
    - POST /v1/billing_portal/configurations
    - POST /v1/billing_portal/configurations/{configuration}
    - POST /v1/billing_portal/sessions
    - POST /v1/ephemeral_keys
    - DELETE /v1/ephemeral_keys/{key}
    - POST /v1/financial_connections/accounts/{account}/disconnect
    - POST /v1/financial_connections/accounts/{account}/refresh
    - POST /v1/financial_connections/sessions
    - POST /v1/identity/verification_sessions
    - POST /v1/identity/verification_sessions/{session}
    - POST /v1/identity/verification_sessions/{session}/cancel
    - POST /v1/identity/verification_sessions/{session}/redact
    - POST /v1/link_account_sessions
    - POST /v1/linked_accounts/{account}/disconnect
    - POST /v1/linked_accounts/{account}/refresh
    # Fraud lists and reviews.
    - POST /v1/radar/value_list_items
    - DELETE /v1/radar/value_list_items/{item}
    - POST /v1/radar/value_lists
    - POST /v1/radar/value_lists/{value_list}
    - DELETE /v1/radar/value_lists/{value_list}
    - POST /v1/reviews/{review}/approve
    # Card readers, short of taking or refunding a payment.
    - POST /v1/terminal/configurations
    - POST /v1/terminal/configurations/{configuration}
    - DELETE /v1/terminal/configurations/{configuration}
    - POST /v1/terminal/connection_tokens
    - POST /v1/terminal/locations
    - POST /v1/terminal/locations/{location}
    - DELETE /v1/terminal/locations/{location}
    - POST /v1/terminal/readers
    - POST /v1/terminal/readers/{reader}
    - DELETE /v1/terminal/readers/{reader}
    - POST /v1/terminal/readers/{reader}/cancel_action
    - POST /v1/terminal/readers/{reader}/process_setup_intent
    - POST /v1/terminal/readers/{reader}/set_reader_display
    # The integration's own settings and files.
    - POST /v1/apple_pay/domains
    - DELETE /v1/apple_pay/domains/{domain}
    - POST /v1/apps/secrets
    - POST /v1/apps/secrets/delete
    - POST /v1/file_links
    - POST /v1/file_links/{link}
    - POST /v1/files
    - POST /v1/payment_method_domains
    - POST /v1/payment_method_domains/{payment_method_domain}
    - POST /v1/payment_method_domains/{payment_method_domain}/validate
    - POST /v1/reporting/report_runs
    - POST /v1/test_helpers/test_clocks
    - DELETE /v1/test_helpers/test_clocks/{test_clock}
    - POST /v1/webhook_endpoints
    - POST /v1/webhook_endpoints/{webhook_endpoint}
    - DELETE /v1/webhook_endpoints/{webhook_endpoint}

movements:
  - operations:
      - POST /v1/refunds
      - POST /v1/charges/{charge}/refund
      - POST /v1/charges/{charge}/refunds
      - POST /v1/terminal/readers/{reader}/refund_payment
    kind: refund
    does: start
    title: Refund {amount} to {Customer}, of {Paid} paid on {Paid on}
    subject: [path.charge, body.charge, body.payment_intent, charge.id, charge.payment_intent, charge.invoice,
      intent.latest_charge]
    labels:
      customer.name: Customer
      charge.billing_details.name: Customer
      customer.email: Email
      charge.billing_details.email: Email
      charge.amount: Paid
      intent.amount_received: Paid
      charge.created: Paid on
      intent.created: Paid on
      charge.amount_refunded: Refunded so far
      charge.description: Paid for
  - operations: [POST /v1/payment_intents, POST /v1/charges]
    request: {body.customer: "*"}
    kind: charge
    does: start
    title: Charge {amount} to {Customer}
    subject: [body.customer]
    amounts: [{amount: body.amount}]
    labels: &who {customer.name: Customer, customer.email: Email}
  - operations: [POST /v1/payment_intents, POST /v1/charges]
    kind: charge
    does: start
    title: Charge {amount} to {Payer}
    subject: [body.payment_method, body.source]
    amounts: [{amount: body.amount}]
    labels: {body.receipt_email: Payer, body.payment_method: Payer, body.source: Payer}
  - operations: ["POST /v1/payment_intents/{intent}/capture", "POST /v1/charges/{charge}/capture"]
    kind: capture
    does: complete
    title: Capture {amount} from {Customer}, of {Held} held
    subject: [path.intent, path.charge, charge.id, charge.payment_intent]
    labels:
      customer.name: Customer
      charge.billing_details.name: Customer
      customer.email: Email
      charge.billing_details.email: Email
      intent.amount_capturable: Held
      charge.amount: Held
  - operations: ["POST /v1/payment_intents/{intent}/confirm"]
    does: complete
    title: Charge {amount} to {Customer}
    labels: *who
  - operations: ["POST /v1/payment_intents/{intent}/cancel"]
    does: release
    title: Cancel a payment of {amount} by {Customer}
    labels: *who
  - operations: ["POST /v1/payment_intents/{intent}", "POST /v1/payment_intents/{intent}/increment_authorization"]
    does: set
    title: Change a payment to {amount}, from {Amount now}, for {Customer}
    amounts: [{amount: body.amount}]
    labels: {customer.name: Customer, customer.email: Email, intent.amount: Amount now}

  - operations: [POST /v1/invoiceitems, "POST /v1/customers/{customer}/balance_transactions"]
    request: {body.amount: "-*"}
    kind: credit
    does: start
    title: Credit {amount} to {Customer}
    subject: [body.customer, path.customer]
    reference: [body.invoice]
    amounts: [{amount: body.amount}]
    labels: *who
  - operations: [POST /v1/invoiceitems, "POST /v1/customers/{customer}/balance_transactions"]
    does: start
    title: Bill {amount} to {Customer}
    subject: [body.customer, path.customer]
    reference: [body.invoice]
    joins: [body.invoice]
    amounts:
      - {amount: body.amount}
      - {amount: body.unit_amount, quantity: body.quantity}
      - {amount: body.unit_amount_decimal, quantity: body.quantity, unit: minor}
      - {amount: body.price_data.unit_amount, quantity: body.quantity}
      - {amount: price.unit_amount, quantity: body.quantity}
    labels: *who
  - operations: [POST /v1/invoices]
    title: Draft an invoice to {Customer}
    labels: *who
    warning: It may take in the customer's pending items. With `auto_advance`, Stripe then collects it by itself.
  - operations: ["POST /v1/invoices/{invoice}/finalize"]
    does: complete
    title: Issue an invoice of {amount} to {Customer}
    subject: &invoice
      - path.invoice
      - invoice.lines.data[].invoice_item
      - invoice.lines.data[].parent.invoice_item_details.invoice_item
    labels: &billed
      invoice.customer_name: Customer
      invoice.customer_email: Email
      invoice.number: Invoice number
      invoice.status: Invoice status
  - operations: ["POST /v1/invoices/{invoice}/pay"]
    does: complete
    title: Collect an invoice of {amount} from {Customer}
    subject: *invoice
    labels: *billed
  - operations: ["POST /v1/invoices/{invoice}/send"]
    does: complete
    title: Send an invoice of {amount} to {Customer}
    subject: *invoice
    labels: *billed
  - operations: ["POST /v1/invoices/{invoice}/void"]
    does: release
    title: Void an invoice of {amount} to {Customer}
    subject: *invoice
    labels: *billed
  - operations: ["POST /v1/invoices/{invoice}/mark_uncollectible"]
    does: set
    title: Write off an invoice of {Unpaid} to {Customer}
    labels: {invoice.customer_name: Customer, invoice.customer_email: Email, invoice.amount_remaining: Unpaid}
  - operations: [POST /v1/credit_notes]
    request: {body.refund_amount: "*"}
    kind: refund
    does: start
    title: Refund {amount} to {Customer} with a credit note
    subject: [body.invoice, invoice.charge, invoice.payment_intent]
    amounts: [{amount: body.refund_amount}]
    labels: *billed
  - operations: [POST /v1/credit_notes]
    does: start
    title: Credit {amount} to {Customer}
    subject: [body.invoice]
    amounts: [{amount: "body.lines[].amount"}, {amount: "body.lines[].unit_amount", quantity: "body.lines[].quantity"}]
    total: body.amount
    labels: *billed

  - operations: [POST /v1/subscriptions, "POST /v1/customers/{customer}/subscriptions"]
    kind: subscription
    does: start
    title: Subscribe {Customer} at a recurring {amount}
    subject: [body.customer, path.customer]
    amounts: &subscribed
      - {amount: "prices[].unit_amount", quantity: "body.items[].quantity"}
      - {amount: "body.items[].price_data.unit_amount", quantity: "body.items[].quantity"}
      - {amount: "extras[].unit_amount", quantity: "body.add_invoice_items[].quantity"}
      - {amount: "body.add_invoice_items[].price_data.unit_amount", quantity: "body.add_invoice_items[].quantity"}
    recurring: true
    schedule: ["prices[].recurring.interval", "prices[].recurring.interval_count"]
    labels: {customer.name: Customer, customer.email: Email}
  - &change
    operations:
      - POST /v1/subscriptions/{subscription_exposed_id}
      - POST /v1/customers/{customer}/subscriptions/{subscription_exposed_id}
    request: {"body.items[].price": "*"}
    does: set
    title: Change the subscription of {Customer} to bill {New price} in place of {Replaces}
    amounts: *subscribed
    recurring: true
    schedule: ["prices[].recurring.interval", "prices[].recurring.interval_count"]
    labels:
      "changed[].price.unit_amount": Replaces
      customer.name: Customer
      customer.email: Email
      "subscription.items.data[].price.unit_amount": Old price
      "subscription.items.data[].quantity": Old quantity
      "prices[].unit_amount": New price
      "body.items[].price_data.unit_amount": New price
      upcoming.amount_due: Next invoice, as Stripe estimates it
    warning: &prorated Stripe may charge the difference at once. The exact size of that charge is not known.
  - {<<: *change, request: {"body.items[].price_data.unit_amount": "*"}}
  - <<: *change
    request: {}
    title: Change the subscription of {Customer} to bill {amount}
    amounts:
      - {amount: "changed[].price.unit_amount", quantity: "body.items[].quantity"}
      - {amount: "extras[].unit_amount", quantity: "body.add_invoice_items[].quantity"}
      - {amount: "body.add_invoice_items[].price_data.unit_amount", quantity: "body.add_invoice_items[].quantity"}
  - &item
    operations: [POST /v1/subscription_items, "POST /v1/subscription_items/{item}"]
    request: {body.price_data.unit_amount: "*"}
    title: Bill {Customer} a recurring {amount} in place of {Old price} times {Old quantity}
    amounts: [{amount: body.price_data.unit_amount, quantity: body.quantity}]
    recurring: true
    schedule: [price.recurring.interval, price.recurring.interval_count]
    labels:
      customer.name: Customer
      customer.email: Email
      item.price.unit_amount: Old price
      item.quantity: Old quantity
      price.unit_amount: New price
    warning: *prorated
  - {<<: *item, request: {body.quantity: "*"}, amounts: [{amount: price.unit_amount, quantity: body.quantity}]}
  # Stripe's reference says that a new price resets the quantity to 1. The item's own is the most that it can be.
  - {<<: *item, request: {}, amounts: [{amount: price.unit_amount, quantity: item.quantity}]}
  - operations:
      - DELETE /v1/subscriptions/{subscription_exposed_id}
      - DELETE /v1/customers/{customer}/subscriptions/{subscription_exposed_id}
    does: release
    title: Cancel the subscription of {Customer} at {Price}
    recurring: false
    labels: {customer.name: Customer, customer.email: Email, "subscription.items.data[].price.unit_amount": Price}
  - operations: ["DELETE /v1/customers/{customer}"]
    does: set
    title: Delete the customer {Customer}
    labels: *who
    warning: This also cancels all of their subscriptions, and can't be undone.

  - operations: [POST /v1/payment_links, POST /v1/checkout/sessions]
    title: Open a page for paying {amount}
    amounts:
      - {amount: "prices[].unit_amount", quantity: "body.line_items[].quantity"}
      - {amount: "body.line_items[].price_data.unit_amount", quantity: "body.line_items[].quantity"}
    schedule: ["prices[].recurring.interval", "prices[].recurring.interval_count", "body.line_items[].price_data.recurring.interval"]
    labels: {"prices[].unit_amount": Price of one}
    warning: Whoever has the page's address can pay there. A payment link can be used any number of times.

  - operations: ["POST /v1/disputes/{dispute}", "POST /v1/charges/{charge}/dispute"]
    does: set
    title: Submit evidence against a dispute of {Disputed} by {Customer}
    labels: &disputed
      dispute.amount: Disputed
      dispute.reason: Disputed as
      dispute.evidence_details.due_by: Evidence due by
      charge.billing_details.name: Customer
    warning: Unless `submit` is false, the evidence goes to the bank now and can't be changed.
  - operations: ["POST /v1/disputes/{dispute}/close", "POST /v1/charges/{charge}/dispute/close"]
    does: complete
    title: Concede a dispute of {amount} to {Customer}
    subject: [path.dispute, path.charge, dispute.id, dispute.charge]
    labels: *disputed
    warning: The disputed money is then lost for good.

  - operations: [POST /v1/payouts]
    does: start
    title: Pay out {amount} to {Bank account}
    subject: [body.destination]
    labels: {body.destination: Bank account}
  - operations: [POST /v1/transfers]
    does: start
    title: Transfer {amount} to {Payee}
    subject: [body.destination]
    reference: [body.transfer_group]
    labels: {account.business_profile.name: Payee, body.destination: Payee, account.email: Email}
  - operations: ["POST /v1/transfers/{id}/reversals"]
    does: start
    title: Take back {amount} of a transfer to {Payee}
    subject: [path.id]
    labels: {transfer.destination: Payee, transfer.amount: Transferred, transfer.amount_reversed: Taken back so far}
  - operations: ["POST /v1/application_fees/{id}/refund", "POST /v1/application_fees/{id}/refunds"]
    does: start
    title: Refund {amount} of an application fee
    subject: [path.id]

# The spec gives each list's filters on time, and the window on `created` where there is one.
paging:
  - {operations: [GET /v1/*/search], items: data, by: cursor, send: query.page, next: next_page, more: has_more}
  - {operations: [GET /v1/*], items: data, by: last_item, send: query.starting_after, more: has_more, max_size: 100}

# Stripe stores metadata and shows it to no payer. Only writes that create an object are stamped, and each is
# looked for in a list, since Stripe's search lags.
evidence:
  - &stamped
    operations: [POST /v1/refunds, "POST /v1/charges/{charge}/refunds"]
    reference: body.metadata.tillgate_ref
    look:
      - {<<: &stamp {found_at: metadata.tillgate_ref}, read: GET /v1/refunds, with: {query.charge: path.charge}}
      - {<<: *stamp, read: GET /v1/refunds, with: {query.charge: body.charge}}
      - {<<: *stamp, read: GET /v1/refunds, with: {query.payment_intent: body.payment_intent}}
      - {<<: *stamp, read: GET /v1/refunds}
  # This older route answers with the charge, for which a refund can't stand in.
  - operations: ["POST /v1/charges/{charge}/refund"]
    look: [{read: GET /v1/refunds, with: {query.charge: path.charge}}]
  - <<: *stamped
    operations: [POST /v1/charges]
    look:
      - {<<: *stamp, read: GET /v1/charges, with: {query.customer: body.customer}}
      - {<<: *stamp, read: GET /v1/charges}
  - <<: *stamped
    operations: [POST /v1/payment_intents]
    look:
      - {<<: *stamp, read: GET /v1/payment_intents, with: {query.customer: body.customer}}
      - {<<: *stamp, read: GET /v1/payment_intents}
  - <<: *stamped
    operations: [POST /v1/checkout/sessions]
    look:
      - {<<: *stamp, read: GET /v1/checkout/sessions, with: {query.customer: body.customer}}
      - {<<: *stamp, read: GET /v1/checkout/sessions}
  - <<: *stamped
    operations: [POST /v1/payment_links]
    look: [{<<: *stamp, read: GET /v1/payment_links}]
  - <<: *stamped
    operations: ["POST /v1/application_fees/{id}/refunds"]
    look: [{<<: *stamp, read: "GET /v1/application_fees/{id}/refunds", with: {path.id: path.id}}]

  - <<: *stamped
    operations: [POST /v1/payouts]
    look: [{<<: *stamp, read: GET /v1/payouts}]
  - <<: *stamped
    operations: [POST /v1/topups]
    look: [{<<: *stamp, read: GET /v1/topups}]
  - <<: *stamped
    operations: [POST /v1/transfers]
    look: [{<<: *stamp, read: GET /v1/transfers, with: {query.destination: body.destination}}]
  - <<: *stamped
    operations: ["POST /v1/transfers/{id}/reversals"]
    look: [{<<: *stamp, read: "GET /v1/transfers/{id}/reversals", with: {path.id: path.id}}]
  - <<: *stamped
    operations: [POST /v1/treasury/inbound_transfers]
    look:
      - {<<: *stamp, read: GET /v1/treasury/inbound_transfers, with: {query.financial_account: body.financial_account}}
  - <<: *stamped
    operations: [POST /v1/treasury/outbound_payments]
    look:
      - {<<: *stamp, read: GET /v1/treasury/outbound_payments, with: {query.financial_account: body.financial_account}}
  - <<: *stamped
    operations: [POST /v1/treasury/outbound_transfers]
    look:
      - {<<: *stamp, read: GET /v1/treasury/outbound_transfers, with: {query.financial_account: body.financial_account}}

  - <<: *stamped
    operations: [POST /v1/invoices]
    look:
      - {<<: *stamp, read: GET /v1/invoices, with: {query.customer: body.customer}}
      - {<<: *stamp, read: GET /v1/invoices}
  - <<: *stamped
    operations: [POST /v1/invoiceitems]
    look: [{<<: *stamp, read: GET /v1/invoiceitems, with: {query.customer: body.customer}}]
  - <<: *stamped
    operations: [POST /v1/credit_notes]
    look: [{<<: *stamp, read: GET /v1/credit_notes, with: {query.invoice: body.invoice}}]
  - <<: *stamped
    operations: ["POST /v1/customers/{customer}/balance_transactions"]
    look:
      - {<<: *stamp, read: "GET /v1/customers/{customer}/balance_transactions", with: {path.customer: path.customer}}
  - <<: *stamped
    operations: [POST /v1/subscriptions, "POST /v1/customers/{customer}/subscriptions"]
    look:
      - {<<: *stamp, read: GET /v1/subscriptions, with: {query.customer: body.customer}}
      - {<<: *stamp, read: GET /v1/subscriptions, with: {query.customer: path.customer}}
  - <<: *stamped
    operations: [POST /v1/subscription_items]
    look: [{<<: *stamp, read: GET /v1/subscription_items, with: {query.subscription: body.subscription}}]
  - <<: *stamped
    operations: [POST /v1/subscription_schedules]
    look:
      - {<<: *stamp, read: GET /v1/subscription_schedules, with: {query.customer: body.customer}}
      - {<<: *stamp, read: GET /v1/subscription_schedules}

outcomes:
  # Here the status describes the object, and not the write.
  - operations:
      - POST /v1/payment_intents/{intent}
      - POST /v1/payment_intents/{intent}/increment_authorization
      - POST /v1/disputes/{dispute}
      - POST /v1/charges/{charge}/dispute
      - POST /v1/invoices/{invoice}/mark_uncollectible
    reply: {id: "*"}
    outcome: ok
  - operations: [POST /v1/invoices]
    reply: {status: draft}
    outcome: ok
  - operations: &paying
      - POST /v1/payment_intents
      - POST /v1/payment_intents/{intent}/apply_customer_balance
      - POST /v1/payment_intents/{intent}/capture
      - POST /v1/payment_intents/{intent}/confirm
      - POST /v1/payment_intents/{intent}/verify_microdeposits
    reply: {status: [requires_payment_method, canceled], last_payment_error.type: "*"}
    outcome: failed
    reason: last_payment_error.message
  - operations: *paying
    reply: {status: canceled}
    outcome: failed
    reason: cancellation_reason
  - operations: *paying
    reply: {status: [requires_payment_method, requires_confirmation]}
    outcome: pending
    note: Nothing is charged until this payment intent is confirmed with a payment method.
  - operations: *paying
    reply: {status: requires_action}
    outcome: pending
    note: The payer must act first, as `next_action` says. Don't create another payment.
  - operations: *paying
    reply: {status: requires_capture}
    outcome: pending
    note: The money is held. Capture the payment intent to take it, or cancel it to release it.
  - operations: *paying
    reply: {status: processing}
    outcome: pending
    note: The bank has not answered yet, which can take days. Don't create another payment.

  - operations: &refunding [POST /v1/refunds, "POST /v1/charges/{charge}/refunds"]
    reply: {status: [failed, canceled]}
    outcome: failed
    reason: failure_reason
  - operations: *refunding
    reply: {status: [pending, requires_action]}
    outcome: pending
    note: The refund is accepted but not final. Read it again later, and don't make another.

  - operations: &sending
      - POST /v1/charges
      - POST /v1/charges/{charge}/capture
      - POST /v1/payouts
      - POST /v1/payouts/{payout}/reverse
      - POST /v1/topups
      - POST /v1/treasury/inbound_transfers
      - POST /v1/treasury/outbound_payments
      - POST /v1/treasury/outbound_transfers
    reply: {status: failed}
    outcome: failed
    reason: failure_message
  - operations: *sending
    reply: {status: [pending, in_transit, processing]}
    outcome: pending
    note: The money is on its way. Read it again later, and don't send it again.
  - operations: [POST /v1/charges]
    reply: {captured: false}
    outcome: pending
    note: The money is held until the charge is captured.

  - operations: ["POST /v1/invoices/{invoice}/pay"]
    reply: {status: open}
    outcome: pending
    note: The payment has started, and the invoice stays open until it succeeds.
  - operations: [POST /v1/subscriptions, "POST /v1/customers/{customer}/subscriptions"]
    reply: {status: incomplete}
    outcome: pending
    note: The subscription exists, but its first invoice is unpaid. Pay that, and don't subscribe again.
  - operations: [POST /v1/setup_intents, "POST /v1/setup_intents/{intent}/confirm"]
    reply: {status: [requires_payment_method, requires_confirmation, requires_action, processing]}
    outcome: pending
    note: The payment method is not saved yet; `status` says what is missing.
  - operations: [POST /v1/checkout/sessions]
    reply: {status: open}
    outcome: pending
    note: Nothing is paid until the payer completes the page at `url`.
  - operations: [POST /v1/terminal/readers/*_payment_intent, "POST /v1/terminal/readers/{reader}/refund_payment"]
    reply: {action.status: in_progress}
    outcome: pending
    note: The reader is waiting for the card. Read the reader to see how it ends.

operations:
  POST /v1/payment_intents: &by_customer
    context:
      - &customer {name: customer, read: "GET /v1/customers/{customer}", with: {path.customer: body.customer}}
  POST /v1/charges: *by_customer
  POST /v1/invoices: *by_customer
  DELETE /v1/customers/{customer}:
    context:
      - &path_customer {name: customer, read: "GET /v1/customers/{customer}", with: {path.customer: path.customer}}

  POST /v1/payment_intents/{intent}/capture:
    context:
      - name: intent
        read: GET /v1/payment_intents/{intent}
        with: {path.intent: path.intent}
        show: [status, description]
        amount: amount_capturable
        currency: currency
      - {name: charge, read: GET /v1/charges, with: {query.payment_intent: path.intent}, take: "data[0]"}
      - &intents_customer {name: customer, read: "GET /v1/customers/{customer}", with: {path.customer: intent.customer}}
  POST /v1/payment_intents/{intent}: &on_intent
    context:
      - name: intent
        read: GET /v1/payment_intents/{intent}
        with: {path.intent: path.intent}
        show: [amount, status, description]
        amount: amount
        currency: currency
      - *intents_customer
  POST /v1/payment_intents/{intent}/cancel: *on_intent
  POST /v1/payment_intents/{intent}/confirm: *on_intent
  POST /v1/payment_intents/{intent}/increment_authorization: *on_intent

  POST /v1/refunds: &refunded
    context:
      - name: charge
        read: GET /v1/charges/{charge}
        with: {path.charge: body.charge}
        amount: amount
        less: amount_refunded
        currency: currency
      # Only the newest of a payment intent's charges can have succeeded.
      - name: charge
        read: GET /v1/charges
        with: {query.payment_intent: body.payment_intent}
        take: data[0]
        amount: amount
        less: amount_refunded
        currency: currency
      - name: intent
        read: GET /v1/payment_intents/{intent}
        with: {path.intent: body.payment_intent}
        amount: amount_received
        currency: currency
      - &charges_customer {name: customer, read: "GET /v1/customers/{customer}", with: {path.customer: charge.customer}}
  POST /v1/terminal/readers/{reader}/refund_payment: *refunded
  POST /v1/charges/{charge}/capture: &on_charge
    context:
      - name: charge
        read: GET /v1/charges/{charge}
        with: {path.charge: path.charge}
        amount: amount
        less: amount_refunded
        currency: currency
      - *charges_customer
  POST /v1/charges/{charge}/refund: *on_charge
  POST /v1/charges/{charge}/refunds: *on_charge

  POST /v1/customers/{customer}/balance_transactions: {context: [*path_customer]}
  POST /v1/invoiceitems:
    context:
      - *customer
      - &price {name: price, read: "GET /v1/prices/{price}", with: {path.price: body.price}}
  POST /v1/invoices/{invoice}/pay: &on_invoice
    context:
      - name: invoice
        read: GET /v1/invoices/{invoice}
        with: {path.invoice: path.invoice}
        amount: amount_remaining
        currency: currency
  POST /v1/invoices/{invoice}/finalize: *on_invoice
  POST /v1/invoices/{invoice}/send: *on_invoice
  POST /v1/invoices/{invoice}/void: *on_invoice
  POST /v1/invoices/{invoice}/mark_uncollectible: *on_invoice
  POST /v1/credit_notes:
    context:
      - {name: invoice, read: "GET /v1/invoices/{invoice}", with: {path.invoice: body.invoice}, currency: currency}

  POST /v1/subscriptions:
    context:
      - *customer
      - &prices {name: prices, read: "GET /v1/prices/{price}", with: {path.price: "body.items[].price"}}
      - &extras {name: extras, read: "GET /v1/prices/{price}", with: {path.price: "body.add_invoice_items[].price"}}
  POST /v1/customers/{customer}/subscriptions: {context: [*path_customer, *prices, *extras]}
  POST /v1/subscriptions/{subscription_exposed_id}: &changed
    context:
      - &subscription
        name: subscription
        read: GET /v1/subscriptions/{subscription_exposed_id}
        with: {path.subscription_exposed_id: path.subscription_exposed_id}
      - &subscriber {name: customer, read: "GET /v1/customers/{customer}", with: {path.customer: subscription.customer}}
      - *prices
      - *extras
      - {name: changed, read: "GET /v1/subscription_items/{item}", with: {path.item: "body.items[].id"}}
      - name: upcoming
        read: GET /v1/invoices/upcoming
        with:
          query.subscription: path.subscription_exposed_id
          query.subscription_items: body.items
          query.subscription_proration_behavior: body.proration_behavior
  POST /v1/customers/{customer}/subscriptions/{subscription_exposed_id}: *changed
  DELETE /v1/subscriptions/{subscription_exposed_id}: &ended {context: [*subscription, *subscriber]}
  DELETE /v1/customers/{customer}/subscriptions/{subscription_exposed_id}: *ended
  POST /v1/subscription_items:
    context:
      - name: subscription
        read: GET /v1/subscriptions/{subscription_exposed_id}
        with: {path.subscription_exposed_id: body.subscription}
      - *subscriber
      - *price
  POST /v1/subscription_items/{item}:
    context:
      - {name: item, read: "GET /v1/subscription_items/{item}", with: {path.item: path.item}}
      - name: subscription
        read: GET /v1/subscriptions/{subscription_exposed_id}
        with: {path.subscription_exposed_id: item.subscription}
      - *subscriber
      - *price
      - {name: price, read: "GET /v1/prices/{price}", with: {path.price: item.price}}
  POST /v1/payment_links: &priced
    context:
      - {name: prices, read: "GET /v1/prices/{price}", with: {path.price: "body.line_items[].price"}}
  POST /v1/checkout/sessions: *priced

  POST /v1/disputes/{dispute}*:
    context:
      - {name: dispute, read: "GET /v1/disputes/{dispute}", with: {path.dispute: path.dispute}, amount: amount, currency: currency}
      - &disputed_charge {name: charge, read: "GET /v1/charges/{charge}", with: {path.charge: dispute.charge}}
  POST /v1/charges/{charge}/dispute*:
    context:
      - {name: dispute, read: "GET /v1/charges/{charge}/dispute", with: {path.charge: path.charge}, amount: amount, currency: currency}
      - *disputed_charge

  POST /v1/payouts/{payout}/*:
    context:
      - read: GET /v1/payouts/{payout}
        with: {path.payout: path.payout}
        show: [amount, status, destination]
        amount: amount
        currency: currency
  POST /v1/transfers:
    context:
      - {name: account, read: "GET /v1/accounts/{account}", with: {path.account: body.destination}}
  POST /v1/transfers/{id}/reversals:
    context:
      - name: transfer
        read: GET /v1/transfers/{transfer}
        with: {path.transfer: path.id}
        amount: amount
        less: amount_reversed
        currency: currency
  POST /v1/application_fees/{id}/refunds: &on_fee
    context:
      - read: GET /v1/application_fees/{id}
        with: {path.id: path.id}
        show: [amount, amount_refunded, account]
        amount: amount
        less: amount_refunded
        currency: currency
  POST /v1/application_fees/{id}/refund: *on_fee

  # These exist only to hand out a secret, or a link that signs its holder in.
  POST /v1/webhook_endpoints: {reveal: [secret]}
  POST /v1/ephemeral_keys: {reveal: [secret]}
  POST /v1/terminal/connection_tokens: {reveal: [secret]}
  POST /v1/account_sessions: {reveal: [client_secret]}
  POST /v1/account_links: {reveal: [url]}
  POST /v1/accounts/{account}/login_links: {reveal: [url]}
  POST /v1/billing_portal/sessions: {reveal: [url]}

tools:
  stripe_get_balance:
    operation: GET /v1/balance
    toolset: payments
    description: Get the account's available and pending funds, by currency.
    arguments: {}

  stripe_list_customers:
    operation: GET /v1/customers
    toolset: customers
    description: List customers, newest first. Look here before creating one.
    arguments:
      email: {from: query.email, description: Only those with exactly this address. Case matters.}
      limit: &limit {from: query.limit, description: From 1 to 100. By default 10.}
      starting_after: &after {from: query.starting_after, description: "For the next page, the last id of this one."}
    unlisted: [query]
  stripe_create_customer:
    operation: POST /v1/customers
    toolset: customers
    description: Create a customer. Stripe allows duplicates, so list by email first.
    arguments:
      name: {from: body.name, description: A person's or a business's full name.}
      email: {from: body.email, description: Where receipts and invoices go.}
      phone: {from: body.phone, description: With the country code.}
      description: {from: body.description, description: A note for the dashboard.}
      metadata: &metadata {from: body.metadata, description: "Your own keys, with text values.", folded: true}
    unlisted: [body]
  stripe_list_payment_methods:
    operation: GET /v1/customers/{customer}/payment_methods
    toolset: customers
    description: List the cards and other payment methods that a customer has saved.
    arguments:
      customer: {from: path.customer, description: The customer's id (cus_...).}
      limit: *limit
      starting_after: *after
    unlisted: [query]

  stripe_create_payment_intent:
    operation: POST /v1/payment_intents
    toolset: payments
    description: >-
      Start a payment. With `payment_method` and `confirm_now` it charges at once. Only the status
      `succeeded` means paid.
    arguments:
      amount: {from: body.amount, description: "In minor units: 1050 is 10.50 USD, and 1050 is 1,050 JPY."}
      currency: &currency {from: body.currency, description: "A lower-case ISO code, such as usd."}
      customer: {from: body.customer, description: The payer (cus_...). Needed with a saved payment method.}
      payment_method: &method {from: body.payment_method, description: "The id of one (pm_...), never a card number."}
      confirm_now: {from: body.confirm, description: "Stripe's own `confirm`: try the charge in this same call."}
      off_session: &off_session {from: body.off_session, description: True if the payer is not present. Only when charging.}
      capture_method: {from: body.capture_method, description: "`manual` only holds the money, to be captured later."}
      payment_method_types:
        from: body.payment_method_types
        description: Such as ["card"]. Without it, charging needs a `return_url`.
      return_url: &return_url {from: body.return_url, description: Where the payer comes back to after a redirect.}
      description: {from: body.description, description: What the payment is for.}
      metadata: *metadata
    unlisted: [body]
  stripe_confirm_payment_intent:
    operation: POST /v1/payment_intents/{intent}/confirm
    toolset: payments
    description: Charge an existing payment intent, or try it with another payment method after a decline.
    arguments:
      intent: &intent_id {from: path.intent, description: The payment intent's id (pi_...).}
      payment_method: *method
      off_session: *off_session
      return_url: *return_url
    unlisted: [body]
  stripe_capture_payment_intent:
    operation: POST /v1/payment_intents/{intent}/capture
    toolset: payments
    description: Take the money that a payment intent holds (`requires_capture`). The rest is released.
    arguments:
      intent: *intent_id
      amount_to_capture: {from: body.amount_to_capture, description: In minor units. By default all that is held.}
    unlisted: [body]
  stripe_cancel_payment_intent:
    operation: POST /v1/payment_intents/{intent}/cancel
    toolset: payments
    description: Cancel an unpaid payment intent and release what it holds. A paid one needs a refund.
    arguments:
      intent: *intent_id
      cancellation_reason: {from: body.cancellation_reason, description: ""}
    unlisted: [body]
  stripe_get_payment_intent:
    operation: GET /v1/payment_intents/{intent}
    toolset: payments
    description: Get a payment's status, its last error, and what the payer must do next.
    arguments:
      intent: *intent_id
    unlisted: [query]
  stripe_list_payment_intents:
    operation: GET /v1/payment_intents
    toolset: payments
    description: List payments, newest first.
    arguments:
      customer: {from: query.customer, description: Only this customer's (cus_...).}
      limit: *limit
      starting_after: *after
    unlisted: [query]

  stripe_create_refund:
    operation: POST /v1/refunds
    toolset: payments
    description: Refund a payment in full or in part. Give `payment_intent` or `charge`.
    arguments:
      payment_intent: {from: body.payment_intent, description: The payment (pi_...).}
      charge: {from: body.charge, description: Or its charge (ch_...).}
      amount: {from: body.amount, description: In minor units. By default all that is left to refund.}
      reason: {from: body.reason, description: "`fraudulent` also blocks the card and the email address."}
      metadata: *metadata
    unlisted: [body]
  stripe_list_refunds:
    operation: GET /v1/refunds
    toolset: payments
    description: List refunds, newest first. Look here before refunding a payment again.
    arguments:
      payment_intent: {from: query.payment_intent, description: Only this payment's (pi_...).}
      limit: *limit
      starting_after: *after
    unlisted: [query]

  stripe_create_price:
    operation: POST /v1/prices
    toolset: links
    description: Create a price for a payment link. Give `product`, or `product_name` to create the product too.
    arguments:
      unit_amount: {from: body.unit_amount, description: The price of one in minor units., required: true}
      currency: *currency
      product: {from: body.product, description: An existing product (prod_...).}
      product_name: {from: body.product_data.name, description: What the payer sees.}
      interval: {from: body.recurring.interval, description: "How often it is billed, for a subscription."}
    unlisted: [body]
  stripe_create_payment_link:
    operation: POST /v1/payment_links
    toolset: links
    description: Create a page where anyone can pay one price, any number of times. Give the user its `url`.
    arguments:
      price: {from: "body.line_items[].price", description: The price's id (price_...)., required: true}
      quantity: {from: "body.line_items[].quantity", description: How many are bought.}
      metadata: *metadata
    unlisted: [body]
