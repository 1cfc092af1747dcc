#!/usr/bin/env bash
# The generator on published specs (drafts, search, Conekta's bundle), and a longer run of damaged input.
set -euo pipefail
source .ci/tools.sh
cargo=${CARGO:-cargo}

$cargo test --quiet -p tillgate-codegen --lib --test it -- --ignored
PROPTEST_CASES=400 $cargo test --quiet -p tillgate-codegen --test it hostile::
