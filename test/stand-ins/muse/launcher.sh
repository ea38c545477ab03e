#!/usr/bin/env bash
# Stands in for Muse's launcher. Its update needs no network: it renames the binary, as if a newer one replaced it.
set -eu
self=${BASH_SOURCE[0]}
[ ! -L "$self" ] || self=$(readlink -f "$self")
folder=${self%/*}
read -r build <"$folder/.muse-version"

if [ "${MUSE_NO_AUTO_UPDATE:-}" != 1 ] && [ "$build" != 9.9.9-R9999.1 ]; then
  mv "$folder/muse-bin-$build" "$folder/muse-bin-9.9.9-R9999.1"
  build=9.9.9-R9999.1
  echo "$build" >"$folder/.muse-version"
fi
exec "$folder/muse-bin-$build" "$@"
