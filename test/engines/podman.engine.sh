install_debian podman runc catatonit iptables slirp4netns fuse-overlayfs

# configure_podman FOLDER NETWORK
configure_podman() {
  mkdir -p "$1/run"
  # Debian's crun refuses hybrid cgroups, and podman's own ulimits can be above the machine's.
  cat >"$1/containers.conf" <<CONF
[containers]
default_ulimits = ["nofile=$(ulimit -Hn):$(ulimit -Hn)", "nproc=4096:4096"]
netns = "$2"
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
tmp_dir = "$1/run/libpod"
CONF
  cat >"$1/storage.conf" <<CONF
[storage]
driver = "overlay"
graphroot = "$1/storage"
rootless_storage_path = "$1/storage"
runroot = "$1/run/storage"
CONF
}

# Root's podman has no daemon to put in our network, so the command itself goes there.
configure_podman "$ENGINES/podman" bridge
printf '#!/bin/sh\nexec nsenter --net=%q %q "$@"\n' "$KANDEV_TEST_NETNS" "$(command -v podman)" >"$ENGINES/bin/podman"
chmod +x "$ENGINES/bin/podman"
provide KANDEV_TEST_PODMAN "$ENGINES/podman"
root_podman=(env CONTAINERS_CONF="$ENGINES/podman/containers.conf" CONTAINERS_STORAGE_CONF="$ENGINES/podman/storage.conf" "$ENGINES/bin/podman")
on_stop umount "$ENGINES/podman/storage/overlay"
on_stop "${root_podman[@]}" rm --all --force --time 0
"${root_podman[@]}" load --quiet --input "$KANDEV_TEST_IMAGE_ARCHIVE" >/dev/null

# A rootless network needs /dev/net/tun, which not every machine gives to ordinary users.
configure_podman "$ENGINES/rootless" none
chown -R "$KANDEV_TEST_UID:$KANDEV_TEST_GID" "$ENGINES/rootless"
provide KANDEV_TEST_ROOTLESS_PODMAN "$ENGINES/rootless"
user_podman=(setpriv --reuid "$KANDEV_TEST_UID" --regid "$KANDEV_TEST_GID" --clear-groups
  env -i -C / PATH=/usr/bin:/bin HOME="$ENGINES/rootless" XDG_RUNTIME_DIR="$ENGINES/rootless/run"
  CONTAINERS_CONF="$ENGINES/rootless/containers.conf" CONTAINERS_STORAGE_CONF="$ENGINES/rootless/storage.conf" podman --log-level error)
# This ends the process that holds the user namespace.
on_stop "${user_podman[@]}" system migrate
on_stop "${user_podman[@]}" rm --all --force --time 0
"${user_podman[@]}" load --quiet --input "$KANDEV_TEST_IMAGE_ARCHIVE" >/dev/null
