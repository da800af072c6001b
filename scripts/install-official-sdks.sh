#!/usr/bin/env bash
# Installs the two official Agent SDKs into .official-sdks/, for the tests and the benchmark that drive Reins with them.
# Neither brings its copy of Claude Code: that is an optional package on npm, and only in the wheels on PyPI.
set -euo pipefail
folder="$(dirname "$0")/../.official-sdks"
mkdir -p "$folder"
cd "$folder"
echo '*' > .gitignore
echo '{"private": true}' > package.json

npm install --omit=optional --ignore-scripts --no-audit --no-fund @anthropic-ai/claude-agent-sdk@0.3.358 zod@4.6.7
python3 -m venv python
python/bin/pip install --quiet --disable-pip-version-check --no-binary claude-agent-sdk claude-agent-sdk==0.2.205
