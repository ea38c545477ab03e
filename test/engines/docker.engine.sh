install_debian runc tini
unpack_debian docker docker.io containerd
ln -sf /usr/bin/tini-static "$CACHE/docker/usr/bin/docker-init"
command -v docker >/dev/null || ln -s "$CACHE/docker/usr/bin/docker" "$ENGINES/bin/docker"

mkdir "$ENGINES/docker"
echo "{\"deprecated-key-path\": \"$ENGINES/docker/key.json\"}" >"$ENGINES/docker/daemon.json"
provide KANDEV_TEST_DOCKER_HOST "unix://$ENGINES/docker/socket"

# In namespaces of its own, its mounts and containers all end with it.
background docker KILL env PATH="$CACHE/docker/usr/bin:$CACHE/docker/usr/sbin:$PATH" \
  nsenter --net="$KANDEV_TEST_NETNS" unshare --mount --pid --fork --mount-proc --kill-child \
  tini -- sh -c 'mount -t tmpfs run /run && exec "$@"' sh \
  dockerd --config-file "$ENGINES/docker/daemon.json" --host "$KANDEV_TEST_DOCKER_HOST" --group "$KANDEV_TEST_USER" \
  --data-root "$ENGINES/docker/data" --exec-root /run/docker --pidfile /run/docker.pid \
  --iptables=false --ip-masq=false

test_docker() { PATH=$ENGINES/bin:$PATH docker --host "$KANDEV_TEST_DOCKER_HOST" "$@"; }
wait_until docker test_docker version
test_docker load --quiet --input "$KANDEV_TEST_IMAGE_ARCHIVE" >/dev/null
