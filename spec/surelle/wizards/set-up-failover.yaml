title: Настроить резервный маршрут
description: Запасной терминал, который примет платежи, если основной выключить.
route: /routing/health
prerequisites:
  - В той же среде есть второй терминал того же типа, лучше у другого провайдера.
permissions: ["role:client"]
steps:
  - id: rules
    title: Посмотреть действующие правила
    description: У резервного правила значение priority должно быть больше, чем у всех остальных.
    operations: [GET /api/v1/routing/rules]
    example: {query: {env: test}}
  - id: spares
    title: Выбрать запасной терминал
    description: Сверьте партнёра и тип. Спросите оператора, почему терминал был выключен.
    operations: [GET /api/v1/terminal]
    example: {query: {env: test, is_active: false}}
  - id: enable
    title: Включить его
    operations: ["PUT /api/v1/terminal/{id}"]
    example: {path: {id: "${spares.data[0].id}"}, body: {is_active: true}}
  - id: rule
    title: Добавить резервное правило
    description: Правило без валюты заберёт и те платежи, которым не подошло ни одно другое.
    operations: [POST /api/v1/routing/rules]
    example:
      body: {name: Spare dollars, terminal_id: "${enable.id}", env: test, priority: 900, currency: USD}
  - id: health
    title: Проверить результат
    description: И основной, и запасной терминалы должны быть в состоянии healthy.
    operations: [GET /api/v1/routing/health]
    example: {query: {env: test}}
