title: Установить лимиты
description: Потолок для одной транзакции и для дневного оборота терминала.
route: /limits
prerequisites:
  - Оператор назвал терминал, среду, валюту и обе суммы.
permissions: ["role:client"]
steps:
  - id: currencies
    title: Узнать разрядность валюты
    description: Суммы задаются в минорных единицах. У криптовалют разрядность зависит от среды.
    operations: [GET /api/v1/currencies, GET /api/v1/crypto/currencies]
    example: {}
  - id: existing
    title: Посмотреть действующие лимиты
    description: Если такой лимит уже есть, измените его. Новый не отменяет прежний.
    operations: [GET /api/v1/limits, "PUT /api/v1/limits/{id}"]
    example: {query: {env: test}}
  - id: single
    title: Ограничить одну транзакцию
    description: В примере это 2000,00 USD.
    operations: [POST /api/v1/limits]
    example:
      body: {name: One payment, period: transaction, max_amount: "200000", currency: USD, env: test, terminal_id: 1}
  - id: daily
    title: Ограничить дневной оборот
    description: В примере это 50 000,00 USD. Лимит ниже сегодняшнего оборота сразу остановит платежи.
    operations: [POST /api/v1/limits]
    example:
      body: {name: One day, period: day, max_amount: "5000000", currency: USD, env: test, terminal_id: "${single.terminal_id}"}
  - id: result
    title: Проверить результат
    operations: [GET /api/v1/limits]
    example: {query: {env: test, terminal_id: "${single.terminal_id}"}}
