title: Подключить партнёра
description: Новый мерчант с тарифом, тестовым терминалом и правилом маршрутизации.
route: /partners/new
prerequisites:
  - Известны название и логин партнёра, согласован тариф.
  - Оператор готов сразу передать партнёру API-ключ и временный пароль.
permissions: ["role:client"]
steps:
  - id: existing
    title: Проверить, что партнёра ещё нет
    description: Сверьте название и логин. Удалить лишнего партнёра нельзя.
    operations: [GET /api/v1/partners]
    example: {}
  - id: plans
    title: Выбрать тариф
    description: Покажите оператору действующие тарифы и спросите, какой назначить.
    operations: [GET /api/v1/pricing-plans]
    example: {query: {is_active: true}}
  - id: partner
    title: Создать партнёра
    description: API-ключ придёт в ответе, и второй раз его не покажут. Пароль задайте временный.
    operations: [POST /api/v1/partners]
    example:
      body: {name: Green Tea, login: tea@example.com, pass: change-me-at-once, pricing_plan_id: "${plans.data[0].id}"}
  - id: terminal
    title: Создать тестовый терминал
    operations: [POST /api/v1/terminal]
    example:
      body: {name: Green Tea test, partner_id: "${partner.id}", provider: emulator, type: payment, env: test}
  - id: rule
    title: Направить платежи на терминал
    description: Выберите приоритет, который не перекроет действующие правила.
    operations: [POST /api/v1/routing/rules, GET /api/v1/routing/rules]
    example:
      body: {name: Green Tea euros, terminal_id: "${terminal.id}", env: test, priority: 50, currency: EUR}
  - id: health
    title: Проверить результат
    description: Новый терминал должен быть в состоянии healthy.
    operations: [GET /api/v1/routing/health]
    example: {query: {env: test}}
