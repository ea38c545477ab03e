#!/usr/bin/env bash
# Runs a command beside real, private engines. Needs root on Debian, and micromamba.
#
#   with-engines.sh <command...>    start the engines, run the command, stop them
#   with-engines.sh --up <folder>   start them and leave them up; then `. <folder>/env`
#   with-engines.sh --down <folder>
#
# KANDEV_TEST_ENGINES chooses among the <name>.engine.sh files beside this one (default: all).
# KANDEV_TEST_CACHE keeps downloads and the image between runs.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
CACHE=${KANDEV_TEST_CACHE:-${TMPDIR:-/var/tmp}/kandev-test-cache}
. "$here/steps.sh"
. "$here/image.sh"

start_engines() {
  mkdir -p "$CACHE" "$ENGINES/bin"
  chmod 755 "$ENGINES"
  : >"$ENGINES/env"
  : >"$ENGINES/stop"
  provide KANDEV_TEST_BIN "$ENGINES/bin"
  make_network
  make_user
  make_image
  local name names=${KANDEV_TEST_ENGINES:-$(basename -s .engine.sh "$here"/*.engine.sh)}
  for name in $names; do
    say "starting $name"
    . "$here/$name.engine.sh"
  done
}

stop_engines() {
  # A folder without this file is not ours to remove.
  [ -f "$ENGINES/stop" ] || return 0
  tac "$ENGINES/stop" >"$ENGINES/stop.reversed"
  (set +e; . "$ENGINES/stop.reversed") >/dev/null 2>&1 || true
  rm -rf --one-file-system "$ENGINES"
}

case ${1:?Name a command, --up <folder> or --down <folder>} in
  --up)
    mkdir "${2:?Name a new folder}"
    ENGINES=$(realpath "$2")
    trap stop_engines EXIT
    start_engines
    trap - EXIT
    say "ready: . $ENGINES/env"
    ;;
  --down)
    ENGINES=$(realpath "${2:?Name the folder that --up was given}")
    stop_engines
    ;;
  *)
    # Short, since sockets lie in it.
    ENGINES=$(mktemp -d /tmp/engines.XXXX)
    trap stop_engines EXIT
    trap 'exit 130' INT TERM
    start_engines
    "$@"
    ;;
esac
