# The image of the tests, made without a registry: Debian, git, curl, bubblewrap and Node 24.

make_image() {
  install_debian podman runc mmdebstrap
  provide KANDEV_TEST_IMAGE localhost/kandev-test:1
  # The name follows the recipe, so that a changed recipe is built again.
  provide KANDEV_TEST_IMAGE_ARCHIVE "$CACHE/image-$(declare -f build_image | cksum | cut -d' ' -f1).tar"
  once "$KANDEV_TEST_IMAGE_ARCHIVE" build_image
}

# podman with a storage of its own, for making archives.
image_tool() { podman --root "$ENGINES/build" --runroot "$ENGINES/build-run" --storage-driver vfs "$@"; }

build_image() {
  say "building the image"
  install_conda node nodejs=24
  local sources=/etc/apt/sources.list.d/debian.sources
  [ -f $sources ] || sources=/etc/apt/sources.list
  mmdebstrap --quiet --variant=essential --include=libstdc++6,bubblewrap,curl,git \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --dpkgopt='path-exclude=/usr/share/man/*' \
    "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$ENGINES/rootfs.tar" $sources
  tar -rf "$ENGINES/rootfs.tar" -C "$CACHE" --exclude node/include --exclude '*.a' --transform 's,^node,./opt/node,S' node
  image_tool import --quiet --change 'ENV PATH=/opt/node/bin:/usr/local/bin:/usr/bin:/bin' --change 'ENV IMAGE_VARIABLE=kept' \
    --change 'CMD ["node"]' "$ENGINES/rootfs.tar" "$KANDEV_TEST_IMAGE" >/dev/null
  image_tool save --quiet --output "$1" "$KANDEV_TEST_IMAGE"
  chmod 644 "$1"
  rm -rf "$ENGINES/rootfs.tar" "$ENGINES/build"
}
