#!/usr/bin/env bash
# Long lists in every style of paging, and a query that outlasts its call.
set -euo pipefail
TILLGATE_LONG_LISTS=1 ${CARGO:-cargo} test --quiet --test runtime query:: -- --include-ignored
