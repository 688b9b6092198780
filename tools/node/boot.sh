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

. "$files/../contain.sh"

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
