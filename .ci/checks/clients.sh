#!/usr/bin/env bash
# The official MCP clients and the Inspector against our servers, and those against Stripe emulators.
set -euo pipefail
source .ci/tools.sh
cargo=${CARGO:-cargo}
bin=$PWD/target/debug
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
$cargo build --quiet

from_conda python python=3.14 pip
pip install --quiet --root-user-action ignore -r tests/interop/requirements.txt
spec=$TILLGATE_SHARED/specs/stripe/spec3.yaml
"$bin/tillgate" new "$work/drafted" --spec "$spec" --name stripe
"$bin/tillgate" new "$work/curated" --spec "$spec" --name stripe --manifest examples/stripe/server.yaml
for server in drafted curated; do
    touch "$work/$server/build.rs" "$work/$server/src/main.rs"
    CARGO_TARGET_DIR=$TILLGATE_TOOLS/target $cargo build --quiet --manifest-path "$work/$server/Cargo.toml"
    cp "$TILLGATE_TOOLS/target/debug/stripe-mcp" "$work/$server-mcp"
done
STRIPE_DRAFTED=$work/drafted-mcp STRIPE_CURATED=$work/curated-mcp \
    python -B -m pytest --quiet --tb=short -p no:cacheprovider tests/interop

from_conda node24 nodejs=24
export npm_config_loglevel=error npm_config_update_notifier=false
mkdir -p "$TILLGATE_TOOLS/interop"
cp tests/interop/{package.json,tsconfig.json,*.ts} "$TILLGATE_TOOLS/interop"
cd "$TILLGATE_TOOLS/interop"
npm install --silent --no-audit --no-fund
npx tsc
npx oxlint --deny-warnings ./*.ts
PAYMENT_LAB=$bin/payment-lab-mcp node --test payment-lab.test.ts

# With every toolset and category on, so that each tool's schema is linted.
everything=(TRANSACTION_INITIATION_ENABLED=true ADMINISTRATIVE_ENABLED=true PAYMENT_METHOD_TOKENIZATION_ENABLED=true SURELLE_TOOLSETS=all)
for server in surelle surelle-payments spreedly mexar payment-lab; do
    printf '#!/bin/sh\nexec env %s "%s" --sandbox\n' "${everything[*]}" "$bin/$server-mcp" > "$work/start"
    chmod +x "$work/start"
    HOME=$work npx mcp-inspector --cli "$work/start" --method tools/list --strict > "$work/tools.json"
    echo "$server: $(node -p 'require(process.argv[1]).tools.length' "$work/tools.json") tools pass the Inspector's lint"
done
