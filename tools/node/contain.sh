# Sourced by PID 1 of new namespaces, in the folder that is to be its root, which has proc, sys, dev, run, var and machine.
# Moves into that root, from which a kubelet can change neither this machine's files, nor its cgroups, nor its kernel.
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
