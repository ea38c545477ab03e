. "$here/own-network.sh"
install_debian openssh-client tini tcsh fish
install_conda node nodejs=24
unpack_debian sshd openssh-server libwrap0
own_network ssh 1

mkdir -p "$ENGINES/ssh/home"
provide KANDEV_TEST_SSH "$ENGINES/ssh"
provide KANDEV_TEST_SSH_NODE "$CACHE/node/bin/node"
for key in host client; do ssh-keygen -q -t ed25519 -N '' -f "$KANDEV_TEST_SSH/$key"; done
echo "[127.0.0.1]:2222 $(cat "$KANDEV_TEST_SSH/host.pub")" >"$KANDEV_TEST_SSH/known_hosts"

# Accounts that only the server sees, one for each kind of login shell. sshd lets no client set HOME or PATH.
printf '%s\n' 'root:*:0:0::/root:/usr/sbin/nologin' 'sshd:*:65534:65534::/run/sshd:/usr/sbin/nologin' >"$KANDEV_TEST_SSH/passwd"
add_account() {
  printf '%s\n' '#!/bin/sh' "export HOME=\${TEST_HOME:-\$HOME} PATH=\${TEST_PATH:-$CACHE/node/bin:/usr/bin:/bin}" \
    "$2 \"\$@\"" >"$KANDEV_TEST_SSH/$1"
  chmod 755 "$KANDEV_TEST_SSH/$1"
  echo "$1:*:$KANDEV_TEST_UID:$KANDEV_TEST_GID::$KANDEV_TEST_SSH/home:$KANDEV_TEST_SSH/$1" >>"$KANDEV_TEST_SSH/passwd"
}
for shell in bash tcsh fish; do add_account $shell "exec /usr/bin/$shell"; done
add_account noisy 'printf "Welcome\n{\"jsonrpc\":\"2.0\",\"method\":\"motd\"}\nno newline"; echo You have mail >&2; exec /bin/sh'
chown "$KANDEV_TEST_UID:$KANDEV_TEST_GID" "$KANDEV_TEST_SSH/home"

cat >"$KANDEV_TEST_SSH/sshd_config" <<CONF
ListenAddress 127.0.0.1:2222
HostKey $KANDEV_TEST_SSH/host
AuthorizedKeysFile $KANDEV_TEST_SSH/client.pub
PidFile none
UsePAM no
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
MaxStartups 100
AcceptEnv TEST_HOME TEST_PATH KANDEV_AGENT_DIR
CONF

cat >"$KANDEV_TEST_SSH/ssh_config" <<CONF
Host *
  HostName 127.0.0.1
  Port 2222
  User bash
  IdentityFile $KANDEV_TEST_SSH/client
  IdentitiesOnly yes
  UserKnownHostsFile $KANDEV_TEST_SSH/known_hosts
  StrictHostKeyChecking yes
  BatchMode yes
CONF
# Left to itself ssh reads the real account's configuration, whatever HOME says.
client_in_network ssh "$(command -v ssh) -F \"\${TEST_SSH_CONFIG:-$KANDEV_TEST_SSH/ssh_config}\""

# The server sees its own accounts, and no Node that this machine has in /usr/local.
private='mount -t tmpfs -o mode=755 run /run && mkdir /run/sshd && mount -t tmpfs none /usr/local/bin'
background ssh KILL env LD_LIBRARY_PATH="$(echo "$CACHE"/sshd/usr/lib/*-linux-gnu)" \
  nsenter --net="$own_netns" unshare --mount --pid --fork --mount-proc --kill-child \
  tini -- sh -c "$private"' && mount --bind "$0" /etc/passwd && exec "$@"' \
  "$KANDEV_TEST_SSH/passwd" "$CACHE/sshd/usr/sbin/sshd" -D -e -f "$KANDEV_TEST_SSH/sshd_config"
wait_until ssh "$ENGINES/bin/ssh" target true
