# What the <name>.engine.sh files are written in. $ENGINES is this run's folder, and $CACHE outlives it.

say() { echo "engines: $*" >&2; }

# provide NAME VALUE: a variable for the command.
provide() {
  export "$1=$2"
  printf 'export %s=%q\n' "$1" "$2" >>"$ENGINES/env"
}

# on_stop COMMAND...: these run last to first.
on_stop() { echo "${*@Q}" >>"$ENGINES/stop"; }

# background NAME SIGNAL COMMAND...: a server that SIGNAL ends. Its log is $ENGINES/NAME.log, and $! its id.
background() {
  local name=$1 signal=$2
  shift 2
  setsid "$@" </dev/null >"$ENGINES/$name.log" 2>&1 &
  on_stop end_process $! "$signal" "$(started_at $!)"
  disown
}

started_at() { sed 's/.*) //' "/proc/$1/stat" | cut -d' ' -f20; }

# The start time tells our process from a later one with its id.
end_process() {
  [ "$(started_at "$1")" = "$3" ] || return 0
  kill -s "$2" "$1"
  timeout 15 tail --pid "$1" --sleep-interval 0.1 -f /dev/null || kill -s KILL "$1"
}

# wait_until NAME COMMAND...: shows NAME's log if the command has not passed within two minutes.
wait_until() {
  local name=$1 deadline=$((SECONDS + 120))
  shift
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      say "$name did not come up"
      tail -n 30 "$ENGINES/$name.log" >&2
      return 1
    fi
    sleep 0.2
  done
}

apt_get() { DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2; }

update_package_lists() {
  [ -n "${lists_updated:-}" ] || apt_get update
  lists_updated=1
}

# install_debian PACKAGE...
install_debian() {
  [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed)" = $# ] && return
  update_package_lists
  apt_get install -y --no-install-recommends "$@"
}

# once PATH COMMAND...: the command fills the path that is added to its arguments, unless an earlier run has.
once() {
  local path=$1
  shift
  [ -e "$path.done" ] && return
  rm -rf "$path"
  "$@" "$path"
  touch "$path.done"
}

# unpack_debian NAME PACKAGE...: into $CACHE/NAME, for servers that installing would start on the machine itself.
unpack_debian() { once "$CACHE/$1" unpack_into "${*:2}"; }

unpack_into() {
  update_package_lists
  mkdir "$2"
  (cd "$2" && apt_get -o APT::Sandbox::User=root download $1 && for deb in *.deb; do dpkg -x "$deb" . && rm "$deb"; done)
}

# install_conda NAME PACKAGE...: into $CACHE/NAME.
install_conda() { once "$CACHE/$1" micromamba create -q -y -c conda-forge "${@:2}" -p >&2; }

# A network with no way out, in which containers reach servers of the tests at $KANDEV_TEST_ADDRESS.
make_network() {
  install_debian iproute2
  background network KILL unshare --net sleep infinity
  provide KANDEV_TEST_NETNS "/proc/$!/ns/net"
  provide KANDEV_TEST_ADDRESS 192.0.2.1
  wait_until network grep -qx sleep "/proc/$!/comm"
  in_network ip link set lo up
  in_network ip address add "$KANDEV_TEST_ADDRESS/32" dev lo
}

in_network() { nsenter --net="$KANDEV_TEST_NETNS" "$@"; }

# An ordinary account, with subordinate ids. It is kept for the next run.
make_user() {
  install_debian uidmap
  id kandev-test >/dev/null 2>&1 || useradd --create-home --password '*' kandev-test
  provide KANDEV_TEST_USER kandev-test
  provide KANDEV_TEST_UID "$(id -u kandev-test)"
  provide KANDEV_TEST_GID "$(id -g kandev-test)"
}
