name: acme
spec: openapi.yaml
effects:
  money: [POST /charges]
idempotency: {header: Idempotency-Key, valid_for: 24h}
amounts:
  unit: minor
  request: [body.amount]
  fields: [{amount: amount, currency: currency}]
tools:
  create_charge: {operation: createCharge}
  get_charge: {operation: getCharge}
