#!/usr/bin/env bash
# Prints the path of a Node 24, which it takes from conda-forge the first time.
set -euo pipefail
CACHE=${KANDEV_TEST_CACHE:-${TMPDIR:-/var/tmp}/kandev-test-cache}
. "$(dirname "$0")/steps.sh"
mkdir -p "$CACHE"
install_conda node nodejs=24
echo "$CACHE/node/bin/node"
