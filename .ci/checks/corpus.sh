#!/bin/bash
# Published specs of each dialect go through `tillgate new`; then every operation is described and called.
set -euo pipefail
source .ci/corpus/prepare.sh

install_python
"$python" -m ruff check --no-cache .ci/corpus
"$python" -m ruff format --no-cache --check .ci/corpus
"$python" -m mypy --strict --cache-dir "$work/mypy" .ci/corpus

build_servers stripe adyen-checkout paypal-orders paypal-disputes killbill conekta
"$python" -B .ci/corpus/run.py "$work/bin" "${servers[@]}"
