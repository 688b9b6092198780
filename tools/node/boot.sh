#!/bin/sh
# Usage: boot.sh NAME ADDRESS DEBIAN_TREE PROGRAM...
# As PID 1 of new namespaces: builds the node's root in memory, moves into it, and becomes systemd.
set -eu
[ $$ = 1 ] || { echo "boot.sh runs only as PID 1 of new namespaces" >&2; exit 1; }
files=$(cd "$(dirname "$0")/files" && pwd)
name=$1
address=$2
tree=$3
shift 3

# The root covers the tree, in this namespace alone. The working directory still shows what is under it.
cd "$tree"
mount -t tmpfs -o mode=755 node "$tree"
cp -a . "$tree"
cd "$tree"
# The distribution's units would set up a machine: its sysctls, modules and clock.
rm -rf usr/lib/systemd/system usr/lib/systemd/system-generators etc/systemd/system
cp -R "$files/." .
cp "$@" usr/bin
mkdir -p proc sys dev run tmp root machine var/log etc/cni/net.d etc/kubernetes/manifests

mount -t tmpfs -o mode=755 dev dev
mkdir dev/pts dev/shm
mknod -m 666 dev/null c 1 3
mknod -m 666 dev/zero c 1 5
mknod -m 666 dev/random c 1 8
mknod -m 666 dev/urandom c 1 9
# The kubelet insists on a kernel log. This one is a second /dev/null.
mknod dev/kmsg c 1 3
mount -t tmpfs -o mode=755 run run
ln -s /run var/run

# Of the kernel's settings, only those of this network namespace can be written.
mount -t proc proc proc
mount --bind proc/sys proc/sys
mount --bind proc/sys/net proc/sys/net
mount -o remount,bind,ro proc/sys
# The kubelet wants these values, so it is shown files that have them.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    stand_in=$(mktemp -p run)
    echo "${setting#*=}" >"$stand_in"
    mount --bind "$stand_in" "proc/sys/${setting%=*}"
done

# The machine's cgroup hierarchies again. Mounted from here, each has the node's cgroup as its root.
mount -t sysfs -o ro sysfs sys
[ -e /sys/fs/cgroup/cgroup.controllers ] || mount -t tmpfs -o mode=755 cgroups sys/fs/cgroup
hierarchies=$(grep -E '^[^ ]+ /sys/fs/cgroup[^ ]* cgroup2? ' /proc/mounts)
echo "$hierarchies" | while read -r _ path type options _; do
    mkdir -p ".$path"
    mount -t "$type" -o "$options" cgroup ".$path"
done

pivot_root . machine
export PATH=/usr/sbin:/usr/bin
hash -r
umount --lazy /machine
mount --make-rshared /

# Both ends of the link are in here, so the default route leads nowhere.
hostname "$name"
echo "$address $name" >>/etc/hosts
ip link set lo up
ip link add eth0 type veth peer name nowhere
ip link set nowhere up
ip link set eth0 up
ip address add "$address/24" dev eth0
ip route add default via 192.0.2.1
echo 1 >/proc/sys/net/ipv4/ip_forward

exec env -i container=genmanifests setpriv --bounding-set=-sys_module,-sys_time,-sys_rawio \
    /usr/lib/systemd/systemd --unit=node.target
