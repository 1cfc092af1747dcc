# The same API on a platform that takes a key in the body, and isn't known to honour it.
name: acme
binary: acme-forgetful-mcp
spec: openapi.yaml
effects:
  money: [POST /charges]
idempotency: {body: reference}
tenant: {header: Acme-Organization}
amounts:
  unit: minor
  request: [body.amount]
  fields: [{amount: amount, currency: currency}]
movements:
  - {operations: [createCharge, chargePayer], subject: [body.customer, path.id], reference: [body.order]}
paging:
  - {operations: [listCharges], items: data, id: id, by: cursor, send: query.cursor, next: next}
evidence:
  - operations: [createCharge]
    reference: body.reference
    look:
      - {read: listCharges, with: {query.customer: body.customer}, found_at: reference}
      - {read: listCharges, found_at: reference}
  - operations: [chargePayer]
    reference: body.metadata.stamp
    look: [{read: listCharges, with: {query.customer: path.id}, found_at: metadata.stamp}]
tools:
  create_charge: {operation: createCharge}
