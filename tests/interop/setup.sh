# shellcheck shell=bash
# What the checks that use official clients have in common. Sourced from the repository's root.

source .ci/tools.sh
cargo=${CARGO:-cargo}
bin=$PWD/target/debug
interop=$PWD/tests/interop
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

install_python_client() {
    from_conda python python=3.14 pip
    pip install --quiet --root-user-action ignore -r "$interop/requirements.txt"
}

# build_stripe NAME [OPTION...]: makes $work/NAME-mcp from Stripe's spec, with these options of `tillgate new`.
build_stripe() {
    local crate=$work/$1
    "$bin/tillgate" new "$crate" --spec "$TILLGATE_SHARED/specs/stripe/spec3.yaml" --name stripe "${@:2}"
    touch "$crate/build.rs" "$crate/src/main.rs"
    CARGO_TARGET_DIR=$TILLGATE_TOOLS/target $cargo build --quiet --manifest-path "$crate/Cargo.toml"
    cp "$TILLGATE_TOOLS/target/debug/stripe-mcp" "$crate-mcp"
}

# Changes to a folder that has the TypeScript tests and their packages.
enter_typescript_client() {
    from_conda node24 nodejs=24
    export npm_config_loglevel=error npm_config_update_notifier=false
    mkdir -p "$TILLGATE_TOOLS/interop"
    cp "$interop"/{package.json,tsconfig.json,*.ts} "$TILLGATE_TOOLS/interop"
    cd "$TILLGATE_TOOLS/interop" || return
    npm install --silent --no-audit --no-fund
}
