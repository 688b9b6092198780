#!/bin/sh
# Usage: start.sh FILES SOCKET KUBELET FLAG...
# As PID 1 of new namespaces: moves into a root in memory that holds FILES, and becomes the kubelet.
set -eu
[ $$ = 1 ] || { echo "start.sh runs only as PID 1 of new namespaces" >&2; exit 1; }
here=$(cd "$(dirname "$0")" && pwd)
files=$1
socket=$2
kubelet=$3
shift 3

cd "$files"
mount -t tmpfs -o mode=755,size=100g node "$files"
cp -a . "$files"
cd "$files"
mkdir -p proc sys dev run tmp usr machine opt/bin var/log etc/kubernetes/manifests
mount --bind -o ro /usr usr
ln -s usr/bin usr/sbin usr/lib usr/lib64 .
touch opt/kubelet opt/runtime.sock
mount --bind -o ro "$kubelet" opt/kubelet
mount --bind "$socket" opt/runtime.sock
# It finds no other program: iptables could have the kernel load modules.
ln -s /usr/bin/mount /usr/bin/umount opt/bin

. "$here/../../node/contain.sh"

mount --bind /etc/swaps /proc/swaps
mkdir /run/containerd
ln -s /opt/runtime.sock /run/containerd/containerd.sock
hostname node
ip link set lo up
echo "the kubelet is next"
exec setpriv --bounding-set=-sys_module,-sys_time,-sys_rawio env -i PATH=/opt/bin /opt/kubelet "$@"
