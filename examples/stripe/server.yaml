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
    - DELETE /v1/customers/{customer}
    - POST /v1/customers/{customer}/bank_accounts
    - POST /v1/customers/{customer}/bank_accounts/{id}
    - DELETE /v1/customers/{customer}/bank_accounts/{id}
    - POST /v1/customers/{customer}/bank_accounts/{id}/verify
    - POST /v1/customers/{customer}/cards
    - POST /v1/customers/{customer}/cards/{id}
    - DELETE /v1/customers/{customer}/cards/{id}
    - POST /v1/customers/{customer}/funding_instructions
    - POST /v1/customers/{customer}/sources
    - POST /v1/customers/{customer}/sources/{id}
    - DELETE /v1/customers/{customer}/sources/{id}
    - POST /v1/customers/{customer}/sources/{id}/verify
    - POST /v1/customers/{customer}/tax_ids
    - DELETE /v1/customers/{customer}/tax_ids/{id}
    - POST /v1/payment_methods
    - POST /v1/payment_methods/{payment_method}
    - POST /v1/payment_methods/{payment_method}/attach
    - POST /v1/payment_methods/{payment_method}/detach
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

# Updates and cancellations have no rules: there, the status describes the object and not the write.
outcomes:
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
  POST /v1/payment_intents:
    context:
      - &customer
        read: GET /v1/customers/{customer}
        with: {path.customer: body.customer}
        show: [name, email]
  POST /v1/charges: {context: [*customer]}
  POST /v1/subscriptions: {context: [*customer]}
  POST /v1/payment_intents/{intent}/capture:
    context:
      - read: GET /v1/payment_intents/{intent}
        with: {path.intent: path.intent}
        show: &intent [amount, currency, status, customer, receipt_email, description]
        amount: amount_capturable
        currency: currency
      - read: GET /v1/charges
        with: {query.payment_intent: path.intent}
        show: ["data[0].billing_details.name", "data[0].billing_details.email"]
  POST /v1/payment_intents/{intent}: &on_intent
    context:
      - read: GET /v1/payment_intents/{intent}
        with: {path.intent: path.intent}
        show: *intent
        amount: amount
        currency: currency
  POST /v1/payment_intents/{intent}/cancel: *on_intent
  POST /v1/payment_intents/{intent}/confirm: *on_intent
  POST /v1/payment_intents/{intent}/increment_authorization: *on_intent

  # Stripe has no field for what is left to refund, so a refund without an amount counts as all that was paid.
  POST /v1/refunds:
    context:
      - read: GET /v1/payment_intents/{intent}
        with: {path.intent: body.payment_intent}
        show: *intent
        amount: amount_received
        currency: currency
      - read: GET /v1/charges
        with: {query.payment_intent: body.payment_intent}
        show: ["data[0].amount_refunded", "data[0].billing_details.name", "data[0].billing_details.email"]
      - read: GET /v1/charges/{charge}
        with: {path.charge: body.charge}
        show: &charge
          [amount, amount_refunded, currency, customer, billing_details.name, billing_details.email, description]
        amount: amount
        currency: currency
  POST /v1/charges/{charge}/capture: &on_charge
    context:
      - {read: "GET /v1/charges/{charge}", with: {path.charge: path.charge}, show: *charge, amount: amount, currency: currency}
  POST /v1/charges/{charge}/refund: *on_charge
  POST /v1/charges/{charge}/refunds: *on_charge

  POST /v1/invoices/{invoice}/pay: &on_invoice
    context:
      - read: GET /v1/invoices/{invoice}
        with: {path.invoice: path.invoice}
        show: [amount_remaining, currency, status, customer_name, customer_email]
        amount: amount_remaining
        currency: currency
  POST /v1/invoices/{invoice}/finalize: *on_invoice
  POST /v1/payouts/{payout}/*:
    context:
      - read: GET /v1/payouts/{payout}
        with: {path.payout: path.payout}
        show: [amount, currency, status, destination]
        amount: amount
        currency: currency
  POST /v1/transfers/{id}/reversals:
    context:
      - read: GET /v1/transfers/{transfer}
        with: {path.transfer: path.id}
        show: [amount, amount_reversed, currency, destination]
        amount: amount
        currency: currency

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
