#!/usr/bin/env bash
# Lints what isn't Rust: shell, Python and the workflows, the one that `tillgate new` writes included.
set -euo pipefail
source .ci/tools.sh

from_conda linters actionlint shellcheck
git ls-files -z '*.sh' .ci/run .ci/full benches/run | xargs -0 shellcheck --external-sources
actionlint .github/workflows/*.yml codegen/src/scaffold/templates/ci.yml.txt

from_conda python python=3.14 pip
pip install --quiet --root-user-action ignore ruff==0.17.8 mypy==2.5.0 types-PyYAML==6.0.12.20261230 -r tests/interop/requirements.txt
mapfile -t scripts < <(git ls-files '*.py')
ruff check --no-cache "${scripts[@]}"
ruff format --no-cache --check "${scripts[@]}"
# Tests need no annotations, and the peers that the benchmark installs are not here.
mapfile -t annotated < <(git ls-files '*.py' ':!tests/interop')
mypy --strict --ignore-missing-imports --cache-dir "$TILLGATE_TOOLS/mypy" "${annotated[@]}"

rustfmt --edition 2024 --check benches/floor/src/main.rs
