#!/usr/bin/env bash
# The approval page in headless Chromium. SCREENSHOT=docs/approval.png renews the picture in the docs.
set -euo pipefail
source .ci/tools.sh

if ! command -v chromium > /dev/null; then
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$EUID" -eq 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq --yes --no-install-recommends chromium fonts-liberation > /dev/null
fi
from_conda python python=3.14 pip
pip install --quiet --root-user-action ignore -r tests/browser/requirements.txt
${CARGO:-cargo} build --quiet --bin payment-lab-mcp
timeout 300 python -B tests/browser/page.py target/debug/payment-lab-mcp "${SCREENSHOT:-$TILLGATE_TOOLS/approval.png}"
