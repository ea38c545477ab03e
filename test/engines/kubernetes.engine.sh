. "$here/own-network.sh"
install_debian runc tini catatonit containernetworking-plugins openssl
install_conda kubernetes kubernetes-server kubernetes-client etcd
unpack_debian containerd containerd
own_network kubernetes 2
in_network ip route add 198.51.100.0/24 via "$own_address"

build_pause() {
  tar -c -C /usr/bin --dereference catatonit |
    image_tool import --quiet --change 'ENTRYPOINT ["/catatonit","-P"]' - localhost/pause:1 >/dev/null
  image_tool save --quiet --output "$1" localhost/pause:1
}
once "$CACHE/pause.tar" build_pause

mkdir "$ENGINES/kubernetes"
provide KANDEV_TEST_KUBECONFIG "$ENGINES/kubernetes/kubeconfig"
client_in_network kubectl "$CACHE/kubernetes/bin/kubectl"

# In namespaces of its own, its mounts and pods all end with it.
background kubernetes KILL env -C "$ENGINES/kubernetes" PATH="$CACHE/kubernetes/bin:$CACHE/containerd/usr/bin:$PATH" \
  nsenter --net="$own_netns" unshare --mount --pid --fork --mount-proc --kill-child \
  tini -- bash "$here/kubernetes-node.sh" "$own_address" "$CACHE/pause.tar" "$KANDEV_TEST_IMAGE_ARCHIVE"

test_kubectl() { HOME=$ENGINES/kubernetes "$ENGINES/bin/kubectl" --kubeconfig "$KANDEV_TEST_KUBECONFIG" "$@"; }
node_takes_pods() { [ "$(test_kubectl get node localhost -o 'jsonpath={.spec.taints}:{.kind}')" = :Node ]; }
wait_until kubernetes test -e "$ENGINES/kubernetes/started"
wait_until kubernetes node_takes_pods
wait_until kubernetes test_kubectl get serviceaccount default
