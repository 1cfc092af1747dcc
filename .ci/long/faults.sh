#!/usr/bin/env bash
# The fault tests at full size: 10,000 intended writes on each kind of platform.
set -euo pipefail
TILLGATE_FAULT_WRITES=10000 ${CARGO:-cargo} test --quiet --test runtime writes::faults -- --nocapture
