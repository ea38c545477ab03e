# A single-node Kubernetes in the current folder: kubernetes-node.sh ADDRESS IMAGE_ARCHIVE...
# Its kubelet takes any request and it mounts over system folders, so it runs only in the namespaces that
# kubernetes.engine.sh makes.
set -euo pipefail
[ $PPID = 1 ] && [ $$ -lt 10 ] || { echo "Start this through with-engines.sh" >&2; exit 1; }
address=$1
shift
export KUBECONFIG=$PWD/kubeconfig HOME=$PWD

for folder in /run /var/lib /var/log; do mount -t tmpfs private $folder; done
# The kubelet insists on three machine-wide settings. It gets private stand-ins, and the real ones stay as they are.
for folder in vm kernel; do mount --bind -o ro /proc/sys/$folder /proc/sys/$folder; done
for setting in vm/overcommit_memory=1 kernel/panic=10 kernel/panic_on_oops=1; do
  file=$(mktemp -p /run)
  echo "${setting#*=}" >"$file"
  mount --bind "$file" "/proc/sys/${setting%=*}"
done
mount --make-rshared /

token=$(openssl rand -hex 16)
echo "$token,admin,1,system:masters" >tokens.csv
openssl genrsa -out accounts.key 2048
cat >kubeconfig <<CONF
apiVersion: v1
kind: Config
current-context: test
clusters: [{ name: test, cluster: { server: "https://127.0.0.1:6443", certificate-authority: "$PWD/certificates/apiserver.crt" } }]
users: [{ name: admin, user: { token: "$token" } }]
contexts: [{ name: test, context: { cluster: test, user: admin } }]
CONF
cat >containerd.toml <<CONF
version = 2
root = "$PWD/containerd"
state = "/run/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/pause:1"
restrict_oom_score_adj = true
disable_apparmor = true
[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = "/usr/lib/cni"
conf_dir = "$PWD/cni"
CONF
mkdir cni
cat >cni/10.conflist <<CONF
{"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "ptp",
  "ipam": {"type": "host-local", "subnet": "198.51.100.0/24", "routes": [{"dst": "192.0.2.0/24"}]}}]}
CONF
cat >kubelet.yaml <<CONF
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: 127.0.0.1
authentication: { anonymous: { enabled: true }, webhook: { enabled: false } }
authorization: { mode: AlwaysAllow }
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
failCgroupV1: false
makeIPTablesUtilChains: false
oomScoreAdj: 0
resolvConf: ""
imageGCHighThresholdPercent: 100
evictionHard: { nodefs.available: "0%" }
CONF

etcd --data-dir /var/lib/etcd --listen-peer-urls http://127.0.0.1:2380 \
  --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 &
containerd --config containerd.toml &
kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 --advertise-address "$address" \
  --cert-dir "$PWD/certificates" --token-auth-file tokens.csv --authorization-mode RBAC \
  --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
  --service-account-issuer https://localhost --service-cluster-ip-range 203.0.113.0/24 \
  --kubelet-preferred-address-types Hostname &
for archive; do ctr --namespace k8s.io images import "$archive"; done
until kubectl get --raw /readyz; do sleep 0.5; done

kube-controller-manager --kubeconfig kubeconfig --leader-elect=false --secure-port 0 \
  --service-account-private-key-file accounts.key --flex-volume-plugin-dir /var/lib/flex \
  --pvclaimbinder-sync-period 1s &
kube-scheduler --kubeconfig kubeconfig --leader-elect=false --secure-port 0 &
kubelet --config kubelet.yaml --kubeconfig kubeconfig --hostname-override localhost --node-ip "$address" \
  --root-dir "$PWD/kubelet" --cert-dir "$PWD/kubelet-certificates" --volume-plugin-dir /var/lib/flex &
touch started
wait
