name: spreedly
title: Spreedly
spec: openapi.yaml
instructions: instructions.md

variables:
  USERNAME: SPREEDLY_ENVIRONMENT_KEY
  PASSWORD: SPREEDLY_ACCESS_SECRET
auth:
  public_account: true

# Spreedly's own server names the type on every request, with a body or without.
headers:
  Content-Type: application/json

# Spreedly's sample app sends fields that its reference lacks, so no list of a payment's fields is whole.
assumed: [gateway_authorize, gateway_purchase, gateway_verify, gateway_store, gateway_general_credit,
  transaction_capture, transaction_void, transaction_credit, transaction_complete, transaction_confirm,
  payment_method_create, payment_method_update, payment_method_retain, payment_method_recache]

effects:
  money: [gateway_authorize, gateway_purchase, gateway_general_credit, transaction_capture, transaction_void,
    transaction_credit, transaction_complete, transaction_confirm,
    # These decide where money goes.
    gateway_create, gateway_update, environment_update, sub_merchant_create, sub_merchant_update]
  write: [gateway_retain, gateway_verify, gateway_store, transaction_update, payment_method_create,
    payment_method_update, payment_method_retain, payment_method_recache, payment_method_delete_metadata,
    payment_method_update_gratis, certificate_create, certificate_generate, certificate_update, environment_create,
    merchant_profile_create, merchant_profile_update, protection_forward_claim, protection_create_provider,
    sca_authenticate, sca_create_provider, card_refresher_inquiry]

categories:
  standard:
    enabled: true
    operations: [gateway_list, gateway_show, gateway_list_supported, gateway_list_transactions,
      transaction_list, transaction_show, transaction_update, transaction_transcript, payment_method_list,
      payment_method_show, payment_method_update, payment_method_retain, payment_method_list_transactions,
      payment_method_list_events, payment_method_delete_metadata, payment_method_update_gratis,
      payment_method_show_event, payment_method_list_all_events, merchant_profile_list, merchant_profile_show,
      sub_merchant_list, sub_merchant_show, event_list, event_show, protection_list_events,
      protection_show_event, protection_show_provider, sca_show_provider, card_refresher_show_inquiry,
      card_refresher_list_inquiries, network_tokenization_card_metadata, network_tokenization_token_status]
  transaction_initiation:
    flag: TRANSACTION_INITIATION_ENABLED
    operations: [gateway_authorize, gateway_purchase, gateway_verify, gateway_store, gateway_general_credit,
      transaction_capture, transaction_void, transaction_credit, transaction_complete, transaction_confirm,
      protection_forward_claim, protection_create_provider, sca_authenticate, card_refresher_inquiry]
  payment_method_tokenization:
    flag: PAYMENT_METHOD_TOKENIZATION_ENABLED
    # A charge can carry a card too, and then needs this flag beside its own.
    card_fields: [body.payment_method.credit_card, body.payment_method.bank_account, body.payment_method.apple_pay,
      body.payment_method.google_pay, body.transaction.credit_card, body.transaction.payment_method.credit_card,
      body.transaction.apple_pay.test_card_number, body.transaction.google_pay.test_card_number]
    operations: [payment_method_create, payment_method_recache]
  # Everything else, so that an operation that nobody has placed is off.
  administrative:
    flag: ADMINISTRATIVE_ENABLED
    operations: ["*"]

amounts:
  unit: minor
  fields:
    - {amount: amount, currency: currency_code}
    - {amount: amount, currency: currency, unit: unknown} # A claim's, which may have a fraction.
  request: [body.transaction.amount]

# One environment holds both kinds of gateway. A test card can't be charged for real at either.
environment:
  reply: test
  values: {"true": test, "false": live}

# Each gateway type names its own credentials. `*_key` and `*_token` would take Spreedly's ids with them.
secrets: [credentials, login, "*_login", "*secret*", "*passphrase*", pass, pwd, pin, pem, "*_pem", "*signature*",
  "hmac*", "*access_key", "*access_token", "*auth_key", "*auth_token", api_token, bearer_token, refresh_token,
  security_token, client_key, "*encryption_key", license_key, merchant_key, security_key, service_key,
  shared_key, "*signing_key", transaction_key, "*tran_key", bank_account_number, payment_data, cryptogram]

errors:
  message: transaction.message
  field_errors: errors
  transaction_token: transaction.token

paging:
  - {operations: [GET /environments.json, GET /sub_merchants.json], id: key}
  - {operations: [GET /events.json], id: id}
  - {operations: [GET /*], by: last_item, send: query.since_token, id: token}

# Spreedly keeps `transaction_metadata` from the gateway, whereas `order_id` and `description` can reach the payer.
# Lists start with the oldest, so a card's is tried before a gateway's, which is far longer.
evidence:
  - operations: [gateway_purchase, gateway_authorize]
    reference: body.transaction.transaction_metadata.tillgate_ref
    look:
      - &of_card
        read: payment_method_list_transactions
        with: {path.payment_method_token: body.transaction.payment_method_token}
        found_at: transaction_metadata.tillgate_ref
        reply_as: transaction
      - {<<: *of_card, read: gateway_list_transactions, with: {path.gateway_token: path.gateway_token}}
  # These take no metadata of their own.
  - operations: [gateway_general_credit, transaction_capture, transaction_credit, transaction_void]
    look:
      - read: payment_method_list_transactions
        with: {path.payment_method_token: body.transaction.payment_method_token}
        reply_as: transaction
      - read: payment_method_list_transactions
        with: {path.payment_method_token: original.payment_method.token}
        reply_as: transaction

# An unfinished transaction has `succeeded: false` too, so its state is looked at first.
outcomes:
  # The state that a sync finds is the payment's, and not its own.
  - operations: [transaction_update]
    reply: {transaction.state: "*"}
    outcome: ok
    reason: transaction.state
    note: That is the transaction's state after the sync. Only succeeded means that it went through.
  - operations: [gateway_create, gateway_update]
    reply: {gateway.state: [retained, cached]}
    outcome: ok
  - operations: &transacting ["domain:gateways", "domain:transactions", "domain:payment_methods", "domain:sca",
      "domain:card_refresher"]
    reply: {transaction.state: pending}
    outcome: pending
    reason: transaction.required_action
    note: The payer has a step to finish, such as 3DS. Don't charge again; read the transaction afterwards.
  - operations: *transacting
    reply: {transaction.state: [processing, gateway_processing_pending]}
    outcome: pending
    note: >-
      It is with the gateway. Don't charge again. A PayPal or Venmo payment through Braintree waits for the payer,
      and then for spreedly_transaction_confirm.
  - operations: *transacting
    reply: {transaction.state: gateway_processing_result_unknown}
    outcome: unknown
    reason: transaction.message
    note: Spreedly lost contact with the gateway, so money may have moved. Don't send it again.
  - operations: *transacting
    reply: {transaction.state: [failed, gateway_processing_failed, gateway_setup_failed]}
    outcome: failed
    reason: transaction.message
  - operations: *transacting
    reply: {transaction.succeeded: false, transaction.state: "*"}
    outcome: unknown
    reason: transaction.state
    note: That state is not known to be a refusal, so it may yet go through. Don't send it again.
  - operations: *transacting
    reply: {transaction.succeeded: false}
    outcome: failed
    reason: transaction.message

movements:
  # The gateway is only the way there. One order on two cards, or one card under two tokens, is one subject.
  - &charge
    operations: [gateway_purchase]
    kind: charge
    does: start
    title: Charge {amount} to {Cardholder}, for order {Order}
    subject: [body.transaction.payment_method_token, card.fingerprint, body.transaction.sca_authentication_token,
      body.transaction.order_id]
    reference: [body.transaction.order_id]
    amounts: &amount [{amount: body.transaction.amount}]
    labels:
      <<: &card
        card.full_name: Cardholder
        card.card_type: Card
        card.last_four_digits: Card ends in
        body.transaction.order_id: Order
        gateway.gateway_type: Processor
        gateway.description: Gateway
        gateway.sandbox: Uses the processor's test system
      body.transaction.credit_card.full_name: Cardholder
  - <<: *charge
    operations: [gateway_authorize]
    title: Hold {amount} on the card of {Cardholder}, for order {Order}
  - operations: [gateway_general_credit]
    kind: payout
    does: start
    title: Pay out {amount} to {Cardholder}
    subject: [body.transaction.payment_method_token, card.fingerprint]
    reference: [body.transaction.order_id]
    amounts: *amount
    labels: *card
    warning: This is not a refund, and no earlier charge limits it.
  - &follow_up
    operations: [transaction_credit]
    kind: refund
    does: start
    title: Refund {amount} to {Cardholder}, of {Original amount} paid on {Made on}
    subject: [path.transaction_token]
    amounts: *amount
    labels:
      original.payment_method.full_name: Cardholder
      original.payment_method.last_four_digits: Card ends in
      original.transaction_type: Original transaction
      original.amount: Original amount
      original.state: Its state
      original.created_at: Made on
      original.order_id: Order
      original.gateway_type: Processor
      original.on_test_gateway: On a test gateway
  - <<: *follow_up
    operations: [transaction_capture]
    kind: capture
    does: complete
    title: Collect {amount} from {Cardholder}, of {Original amount} held
  - <<: *follow_up
    operations: [transaction_complete, transaction_confirm]
    kind: confirmation
    does: complete
    title: Finish a pending payment of {amount} by {Cardholder}
  - <<: *follow_up
    operations: [transaction_void]
    kind: void
    does: release
    title: Cancel a transaction of {amount} with {Cardholder}
    amounts: []
  - {operations: [gateway_verify, gateway_store], labels: *card}
  - operations: [gateway_create]
    does: set
    title: Connect the processor {Processor}
    labels: {body.gateway.gateway_type: Processor, body.gateway.sandbox: Uses the processor's test system}
    warning: Payments through this gateway go to the account that its credentials belong to.
  - operations: [gateway_update]
    does: set
    title: Change the connection to the processor {Processor}
    labels:
      gateway.gateway_type: Processor
      gateway.description: Gateway
      gateway.sandbox: Uses the processor's test system
    warning: With other credentials, later payments go to the account that those belong to.
  - operations: [environment_update]
    does: set
    title: Change the settings of the environment {Environment name}
    labels: {environment.name: Environment name, body.environment.default_gateway_token: New default gateway}
    warning: These settings hold for all of its payments, and can choose the gateway that takes them.
  - operations: [sub_merchant_create]
    does: set
    title: Add the seller {Seller}, on whose behalf payments are taken
    labels: {body.sub_merchant.name: Seller}
  - operations: [sub_merchant_update]
    does: set
    title: Change the seller {Seller}, on whose behalf payments are taken
    labels: {seller.name: Seller}

operations:
  gateway_purchase: &at_gateway
    check: gateway_list_transactions
    context:
      - &gateway {name: gateway, read: gateway_show, take: gateway, with: {path.gateway_token: path.gateway_token}}
      - name: card
        read: payment_method_show
        take: payment_method
        with: {path.payment_method_token: body.transaction.payment_method_token}
  gateway_authorize: *at_gateway
  gateway_general_credit: *at_gateway
  gateway_verify: *at_gateway
  gateway_store: *at_gateway
  gateway_update: {context: [*gateway]}
  environment_update:
    context:
      - {name: environment, read: environment_show, take: environment, with: {path.environment_key: path.environment_key}}
  sub_merchant_update:
    context:
      - {name: seller, read: sub_merchant_show, take: sub_merchant, with: {path.sub_merchant_key: path.sub_merchant_key}}
  transaction_capture: &on_original
    # It makes a transaction of its own, and the first one doesn't show that.
    check: transaction_list
    context: &original
      - name: original
        read: transaction_show
        take: transaction
        with: {path.transaction_token: path.transaction_token}
        amount: amount
        currency: currency_code
  transaction_void: *on_original
  transaction_credit: *on_original
  transaction_complete: {context: *original}
  transaction_confirm: {context: *original}
  sca_authenticate: {check: transaction_list}
  card_refresher_inquiry: {check: card_refresher_list_inquiries}
  # Here `credentials` holds the names of the fields that a gateway type needs, and no values.
  gateway_list_supported: {reveal: ["gateways[].auth_modes[].credentials"]}

# The tools that are on by default have few words, to keep the list small. The instructions explain paging once.
tools:
  spreedly_gateway_create:
    operation: gateway_create
    description: >-
      Connect a payment processor. List the gateways first and reuse one that fits: a gateway serves any number
      of payments, and a decline is no reason for a new one.
    arguments:
      credentials: &credentials
        from: body.gateway
        folded: true
        description: The fields that spreedly_gateway_list_supported names for the type, such as login.
      gateway_type: {from: body.gateway.gateway_type, required: true}
      sandbox: body.gateway.sandbox
      <<: &gateway_fields
        description: body.gateway.description
        merchant_profile_key: body.gateway.merchant_profile_key
        sub_merchant_key: body.gateway.sub_merchant_key
  spreedly_gateway_list:
    operation: gateway_list
    description: List your gateways. Reuse their tokens.
    arguments:
      since_token: &since {from: query.since_token, description: ""}
    unlisted: [query]
  spreedly_gateway_show: {operation: gateway_show, description: Show a gateway.}
  spreedly_gateway_update:
    operation: gateway_update
    description: Change a gateway's credentials or description. Give only what changes. Later payments use it.
    arguments: {credentials: *credentials, gateway_token: path.gateway_token, <<: *gateway_fields}
  spreedly_gateway_retain:
    operation: gateway_retain
    description: Keep a gateway whose state is cached. One made by spreedly_gateway_create is kept already.
  spreedly_gateway_list_supported:
    operation: gateway_list_supported
    description: List the gateway types on offer, not your gateways.
  spreedly_gateway_list_transactions:
    operation: gateway_list_transactions
    description: List a gateway's transactions.
    arguments:
      gateway_token: path.gateway_token
      since_token: *since
      order: &order {from: query.order, description: ""}
    unlisted: [query]
  spreedly_gateway_authorize:
    operation: gateway_authorize
    description: >-
      Hold funds on a payment method, to capture or void later. Use existing gateway and payment method tokens.
      After a decline, report it: don't retry with another amount, card or gateway unless the user says so.
    arguments: &charge_arguments
      <<: &payment
        gateway_token: path.gateway_token
        payment_method_token: body.transaction.payment_method_token
        amount: body.transaction.amount
        currency_code: body.transaction.currency_code
        order_id: body.transaction.order_id
        description: body.transaction.description
      retain_on_success: body.transaction.retain_on_success
      stored_credential_initiator: body.transaction.stored_credential_initiator
      stored_credential_reason_type: body.transaction.stored_credential_reason_type
      sca_provider_key: body.transaction.sca_provider_key
      sca_authentication_token: body.transaction.sca_authentication_token
    unlisted: [body.transaction]
  spreedly_gateway_purchase:
    operation: gateway_purchase
    description: >-
      Charge a payment method now; no capture follows. Use existing gateway and payment method tokens. Never
      repeat a charge that succeeded, is pending or has an unknown result, and never change its amount on a
      retry. To refund it, use spreedly_transaction_credit.
    arguments: *charge_arguments
    unlisted: [body.transaction]
  spreedly_gateway_verify:
    operation: gateway_verify
    description: Ask a gateway whether a card can be charged. Takes no money, and isn't needed before a charge.
    arguments:
      <<: &card_at_gateway
        gateway_token: path.gateway_token
        payment_method_token: body.transaction.payment_method_token
        retain_on_success: body.transaction.retain_on_success
      currency_code: body.transaction.currency_code
    unlisted: [body.transaction]
  spreedly_gateway_store:
    operation: gateway_store
    description: >-
      Copy a payment method into the gateway's own vault, which gives a new third-party token each time. To keep
      it in Spreedly's vault, use spreedly_payment_method_retain.
    arguments: *card_at_gateway
    unlisted: [body.transaction]
  spreedly_gateway_general_credit:
    operation: gateway_general_credit
    description: >-
      Pay money out to a card, with no earlier charge to limit it. This is not a refund: for that, use
      spreedly_transaction_credit.
    arguments: *payment
    unlisted: [body.transaction]

  spreedly_transaction_list:
    operation: transaction_list
    description: List transactions. For the latest, give order desc.
    arguments: {since_token: *since, order: *order, state: query.state}
    unlisted: [query]
  spreedly_transaction_show: {operation: transaction_show, description: Show a transaction and its state.}
  spreedly_transaction_update:
    operation: transaction_update
    description: Sync a transaction's state with its gateway, or set its metadata.
    arguments: {transaction_token: path.transaction_token, metadata: body.transaction.metadata}
  spreedly_transaction_capture:
    operation: transaction_capture
    description: >-
      Collect an authorization that succeeded. Leave out amount to collect all of it; with amount, give
      currency_code too. A later refund takes the token of this capture.
    arguments: &part
      transaction_token: path.transaction_token
      amount: body.transaction.amount
      currency_code: body.transaction.currency_code
  spreedly_transaction_void:
    operation: transaction_void
    description: >-
      Cancel an authorization, or a charge that has not settled, in full. Once it has settled, use
      spreedly_transaction_credit.
  spreedly_transaction_credit:
    operation: transaction_credit
    description: >-
      Refund a purchase or a capture, by its token. Without amount, all of it is refunded; with amount, give
      currency_code too. Look for earlier refunds first.
    arguments: *part
  spreedly_transaction_complete:
    operation: transaction_complete
    description: >-
      Finish a transaction that is pending on 3DS, once the payer has done their step. Use this, and never a
      second charge.
  spreedly_transaction_confirm:
    operation: transaction_confirm
    description: >-
      Confirm a pending offsite payment. For Braintree, give the state, nonce and payment_method that its button
      returned, and never make them up. For Stripe, give payment_method_token. Any amount must be the payment's own.
    arguments:
      <<: *part
      payment_method_token: body.transaction.payment_method_token
      state: body.state
      nonce: body.nonce
      payment_method: body.payment_method
      transaction_payment_method:
        from: body.transaction.payment_method
        folded: true
        description: For Stripe, {credit_card} in place of payment_method_token.
    unlisted: [body]
  spreedly_transaction_transcript:
    operation: transaction_transcript
    description: Show the raw gateway exchange, to debug.

  spreedly_payment_method_create:
    operation: payment_method_create
    description: >-
      Tokenize a card, bank account or wallet, once. If the customer may have a token, list the payment methods
      first. Charge with the reply's transaction.payment_method.token, and never repeat card data in chat.
    arguments:
      payment_method:
        from: body.payment_method
        folded: true
        description: >-
          Such as {credit_card: {number, month, year, verification_value, full_name}, email, retained: true,
          metadata}. In place of credit_card: bank_account, apple_pay or google_pay.
  spreedly_payment_method_list:
    operation: payment_method_list
    description: List retained payment methods. Reuse their tokens.
    arguments:
      since_token: *since
      metadata: {from: query.metadata, description: ""}
    unlisted: [query]
  spreedly_payment_method_show: {operation: payment_method_show, description: Show a payment method.}
  spreedly_payment_method_update:
    operation: payment_method_update
    description: Change name, month, year, address, email or metadata.
    arguments: &payment_method_change
      payment_method_token: path.payment_method_token
      payment_method: {from: body.payment_method, folded: true}
  spreedly_payment_method_retain:
    operation: payment_method_retain
    description: Keep a payment method for reuse.
    arguments: {payment_method_token: path.payment_method_token}
    unlisted: [body]
  spreedly_payment_method_recache:
    operation: payment_method_recache
    description: Give a retained card its security code again, just before a charge that needs it. The token stays.
  spreedly_payment_method_list_transactions:
    operation: payment_method_list_transactions
    description: List a payment method's transactions, as before a retry.
    arguments: &of_payment_method
      payment_method_token: path.payment_method_token
      since_token: *since
      order: *order
    unlisted: [query]
  spreedly_payment_method_list_events:
    operation: payment_method_list_events
    description: List the changes to a payment method.
    arguments: *of_payment_method
    unlisted: [query]
  spreedly_payment_method_delete_metadata:
    operation: payment_method_delete_metadata
    description: Remove these metadata keys.
  spreedly_payment_method_update_gratis:
    operation: payment_method_update_gratis
    description: Set Advanced Vault flags, such as managed.
    arguments: *payment_method_change
  spreedly_payment_method_show_event: {operation: payment_method_show_event, description: Show a vault change.}
  spreedly_payment_method_list_all_events:
    operation: payment_method_list_all_events
    description: List changes across the vault.
    <<: &paged {arguments: {since_token: *since}, unlisted: [query]}

  spreedly_certificate_create:
    operation: certificate_create
    description: Upload a certificate that is already signed. List the certificates first.
  spreedly_certificate_generate:
    operation: certificate_generate
    description: >-
      Make a key pair at Spreedly and get its signing request (csr), as for Apple Pay. List the certificates
      first. Once it is signed, attach it with spreedly_certificate_update.
  spreedly_certificate_list: {operation: certificate_list, description: List certificates.}
  spreedly_certificate_update:
    operation: certificate_update
    description: Attach the signed PEM to a certificate that Spreedly generated.

  spreedly_environment_create:
    operation: environment_create
    description: >-
      Add an environment, with an empty vault and no gateways. List the environments first. This server stays in
      the one that it was started with.
  spreedly_environment_list: {operation: environment_list, description: List the organization's environments.}
  spreedly_environment_show: {operation: environment_show, description: Show an environment's settings.}
  spreedly_environment_update:
    operation: environment_update
    description: Change an environment's settings, for all its payments. Give only what changes.

  spreedly_merchant_profile_create:
    operation: merchant_profile_create
    description: Add a merchant profile, which 3DS and fraud providers need. List the profiles first.
    arguments:
      merchant_profile:
        from: body.merchant_profile
        folded: true
        description: >-
          A description, and one or more networks (visa, mastercard, amex and others), each as
          {acquirer_merchant_id, mcc, merchant_name, country_code}.
  spreedly_merchant_profile_list:
    operation: merchant_profile_list
    description: List merchant profiles.
    <<: *paged
  spreedly_merchant_profile_show: {operation: merchant_profile_show, description: Show a merchant profile.}
  spreedly_merchant_profile_update:
    operation: merchant_profile_update
    description: Change a merchant profile's description. Nothing else in it can change.

  spreedly_sub_merchant_create:
    operation: sub_merchant_create
    description: Add a seller on whose behalf payments are taken. List the sub-merchants first.
  spreedly_sub_merchant_list: {operation: sub_merchant_list, description: List sub-merchants., <<: *paged}
  spreedly_sub_merchant_show: {operation: sub_merchant_show, description: Show a sub-merchant.}
  spreedly_sub_merchant_update:
    operation: sub_merchant_update
    description: Change a sub-merchant. Give only what changes.

  spreedly_event_list: {operation: event_list, description: "List set-up changes, newest first.", <<: *paged}
  spreedly_event_show: {operation: event_show, description: Show a set-up change.}

  spreedly_protection_forward_claim:
    operation: protection_forward_claim
    description: >-
      Tell the fraud protection provider of a chargeback or dispute on a transaction. Take the details from the
      processor's notice. It refunds nothing.
    arguments:
      transaction_token: path.transaction_token
      claim:
        from: body.claim
        folded: true
        description: >-
          Spreedly asks for amount, currency, case_id, charge_id, order_id, processor_name, issue_date, due_date,
          reason_code, reason_description, reason_type and status. spreedly_describe_operation explains them.
  spreedly_protection_list_events: {operation: protection_list_events, description: List fraud checks., <<: *paged}
  spreedly_protection_show_event: {operation: protection_show_event, description: Show a fraud check.}
  spreedly_protection_create_provider:
    operation: protection_create_provider
    description: Set up fraud checks for a merchant profile, once. Give at least one card network.
    arguments:
      <<: &provider
        merchant_profile_key: body.merchant_profile_key
        type: body.type
        visa: body.visa
        mastercard: body.mastercard
      three_ds_enabled: body.three_ds_enabled
    unlisted: [body]
  spreedly_protection_show_provider: {operation: protection_show_provider, description: Show a fraud provider.}

  spreedly_sca_authenticate:
    operation: sca_authenticate
    description: >-
      Authenticate a cardholder with 3DS, without charging. Once it has succeeded, give its token to a charge as
      sca_authentication_token. Never make up browser_info.
    arguments:
      sca_provider_key: path.sca_provider_key
      payment_method_token: body.transaction.payment_method_token
      browser_info: body.transaction.browser_info
      amount: body.transaction.amount
      currency_code: body.transaction.currency_code
    unlisted: [body.transaction]
  spreedly_sca_create_provider:
    operation: sca_create_provider
    description: Set up 3DS for a merchant profile, once. Give at least one card network.
    arguments: {<<: *provider, sandbox: body.sandbox}
    unlisted: [body]
  spreedly_sca_show_provider: {operation: sca_show_provider, description: Show a 3DS provider.}

  spreedly_card_refresher_inquiry:
    operation: card_refresher_inquiry
    description: >-
      Ask the card network whether a saved card has a new number or expiry. Its token stays the same. Look at the
      recent inquiries first.
  spreedly_card_refresher_show_inquiry:
    operation: card_refresher_show_inquiry
    description: Show a card update inquiry.
  spreedly_card_refresher_list_inquiries:
    operation: card_refresher_list_inquiries
    description: List card update inquiries.
    <<: *paged

  spreedly_network_tokenization_card_metadata:
    operation: network_tokenization_card_metadata
    description: Show the issuer and art of a card with a network token.
  spreedly_network_tokenization_token_status:
    operation: network_tokenization_token_status
    description: Show whether a card's network token is active.
