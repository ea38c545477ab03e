# own_network NAME NUMBER: a network for one engine, at $own_netns. Its only way out is to $KANDEV_TEST_ADDRESS.
own_network() {
  local near=192.0.2.$(($2 * 4 + 1)) far=192.0.2.$(($2 * 4 + 2))
  background "$1-network" KILL unshare --net sleep infinity
  own_netns=/proc/$!/ns/net
  own_address=$far
  wait_until "$1-network" grep -qx sleep "/proc/$!/comm"
  in_network ip link add "to-$1" type veth peer name uplink netns $!
  in_network ip address add "$near/30" dev "to-$1"
  in_network ip link set "to-$1" up
  nsenter --net="$own_netns" ip -batch - <<STEPS
link set lo up
address add $far/30 dev uplink
link set uplink up
route add $KANDEV_TEST_ADDRESS via $near
STEPS
}

# client_in_network NAME COMMAND: puts NAME on the tests' PATH, as a line of sh that runs in the last `own_network`.
client_in_network() {
  printf '#!/bin/sh\nexec %q --net=%q %s "$@"\n' "$(command -v nsenter)" "$own_netns" "$2" >"$ENGINES/bin/$1"
  chmod +x "$ENGINES/bin/$1"
  provide KANDEV_TEST_BIN "$ENGINES/bin"
}
