name: ledger
spec: openapi.yaml
tenant: {header: X-Account}
effects:
  read: [POST /search]
  write: [POST /notes]
amounts:
  unit: minor
  scales: {ETH: 18}
  fields:
    - {amount: amount, currency: currency}
    - {amount: fee, currency: currency}
    - {amount: value, currency: currency_code, unit: major}
paging:
  - operations: [/last-item]
    <<: &list {items: data, id: id, size: query.limit, max_size: 7}
    by: last_item
    send: query.after
    more: has_more
    window: {from: query.created.gte, to: query.created.lt, field: created}
    times:
      query.created.gt: {format: seconds, bound: gt}
      query.created.gte: {format: seconds, bound: gte}
      query.created.lt: {format: seconds, bound: lt}
      query.created.lte: {format: seconds, bound: lte}
  - {operations: [/last-item-unflagged], <<: *list, by: last_item, send: query.after}
  - operations: [/cursor]
    <<: *list
    by: cursor
    send: query.cursor
    next: meta.next
    window: {from: query.start, to: query.end, field: created}
    times:
      query.start: {format: date_time, bound: start}
      query.end: {format: date_time, bound: end}
  - {operations: [/header-cursor], <<: *list, by: cursor, send: query.cursor, next: "header:X-Next"}
  - {operations: [/link], <<: *list, by: link, next: links}
  - {operations: [/link-header], <<: *list, by: link, next: "header:Link"}
  - {operations: [/offset], <<: *list, by: offset, send: query.offset}
  - {operations: [/offset-counted], <<: *list, by: offset, send: query.offset, total: total}
  - {operations: [/page], <<: *list, by: page, send: query.page}
  - {operations: [/page-counted], <<: *list, by: page, send: query.page, first: 1, pages: pages}
  - {operations: [/page-without-ids], <<: *list, id: "", by: page, send: query.page, first: 1}
  - {operations: [POST /search], <<: *list, size: body.limit, by: cursor, send: body.cursor, next: meta.next}
  - {operations: [/whole, /other], items: data, by: whole}
