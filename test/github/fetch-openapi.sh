#!/usr/bin/env bash
# Fetches GitHub's OpenAPI description, against which the tests then check each request.
# The package unpacks to hundreds of megabytes, so it is no dependency and only one file of it is kept.
set -euo pipefail
folder="$(dirname "$0")/../../node_modules/.cache/github-openapi"
mkdir -p "$folder"
cd "$folder"
archive=$(npm pack --silent @octokit/openapi@24.0.0)
tar -xzf "$archive" --strip-components=2 package/generated/api.github.com.json
rm "$archive"
