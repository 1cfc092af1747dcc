title: Заблокировать плательщика
description: Проверка по антифрод-сводке и запись в чёрном списке.
route: /blacklist
prerequisites:
  - Оператор назвал плательщика и причину блокировки.
  - Оператор знает, что чёрный список действует в обеих средах.
permissions: ["role:client"]
steps:
  - id: totals
    title: Посмотреть попытки и отказы
    description: Покажите цифры оператору. Один-два отказа ещё не признак мошенничества.
    operations: [GET /api/v1/antifraud/aggregates]
    example: {query: {env: test}}
  - id: existing
    title: Проверить, что записи ещё нет
    operations: [GET /api/v1/blacklist]
    example: {query: {kind: email, value: carder@example.com}}
  - id: entry
    title: Добавить запись
    description: Выберите самый узкий признак и укажите причину.
    operations: [POST /api/v1/blacklist]
    example: {body: {kind: email, value: carder@example.com, reason: Card testing}}
  - id: result
    title: Проверить результат
    description: Назовите оператору номер записи. По нему блокировку можно снять.
    operations: [GET /api/v1/blacklist]
    example: {query: {kind: email, value: "${entry.value}"}}
