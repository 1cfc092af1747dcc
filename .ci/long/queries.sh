#!/usr/bin/env bash
# 100 long lists in every style of paging, and a query that outlasts its call.
set -euo pipefail
TILLGATE_FULL_PAGING=1 ${CARGO:-cargo} test --quiet --test runtime query:: -- --include-ignored
