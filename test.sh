#!/usr/bin/env bash
# Runs the Rust tests, then builds the Python package into .venv and runs its tests.
set -euo pipefail
cd "$(dirname "$0")"

# Selecting `plugdp-py` too gives the dependencies the features that it needs, so pip reuses this build.
cargo test --locked --workspace --exclude plugdp-gpu --exclude plugdp-bench

python3 -m venv .venv
source .venv/bin/activate
pip install --quiet --disable-pip-version-check --requirement python/requirements.txt
# This profile keeps overflow checks on, and has just been built.
MATURIN_PEP517_ARGS='--profile dev' pip install --quiet --disable-pip-version-check --no-build-isolation .
pytest --quiet
python -m mypy.stubtest plugdp._native
