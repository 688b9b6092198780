#!/bin/sh
# Keeps the name=quantity words of $RESOURCES in the status of the Node $NODE_NAME.
# It loops because a Node that registers again loses them, and some kubelets zero them at a restart.
# An annotation records the names, so that one which the config has dropped can be withdrawn.
set -fu

account=${ACCOUNT_DIR:-/var/run/secrets/kubernetes.io/serviceaccount}
state=${STATE_DIR:-/run/state}
record=genmanifests/extended-resources
case $KUBERNETES_SERVICE_HOST in
  *:*) host="[$KUBERNETES_SERVICE_HOST]" ;;
  *) host=$KUBERNETES_SERVICE_HOST ;;
esac

# Arguments: the patch, then curl's own. The token is read each time, as it is rotated.
patch_status() {
  body=$1
  shift
  printf 'Authorization: Bearer %s\n' "$(cat "$account/token")" |
    curl --silent --show-error --fail --globoff --max-time 20 --noproxy '*' --cacert "$account/ca.crt" \
      --header @- --header 'Content-Type: application/merge-patch+json' --request PATCH --data "$body" "$@" \
      "https://$host:$KUBERNETES_SERVICE_PORT/api/v1/nodes/$NODE_NAME/status?pretty=false"
}

# The kubelet copies capacity to allocatable too, but only at its next report.
status_of() {
  printf '"status":{"capacity":{%s},"allocatable":{%s}}' "$1" "$1"
}

advertise() {
  node=$(patch_status "{$(status_of "$wanted")}" "$@") || return
  recorded=$(printf '%s\n' "$node" | sed -n "s|.*\"$record\":\"\([A-Za-z0-9._/ -]*\)\".*|\1|p")
  [ "$recorded" = "$names" ] && return
  dropped=
  for name in $recorded; do
    case " $names " in
      *" $name "*) ;;
      *) dropped="${dropped:+$dropped,}\"$name\":null" ;;
    esac
  done
  patch_status "{\"metadata\":{\"annotations\":{\"$record\":\"$names\"}},$(status_of "$dropped")}" "$@" >/dev/null &&
    echo "advertising on $NODE_NAME: ${RESOURCES:-nothing}"
}

names=
wanted=
for resource in $RESOURCES; do
  names="${names:+$names }${resource%%=*}"
  wanted="${wanted:+$wanted,}\"${resource%%=*}\":\"${resource#*=}\""
done

# As the container's first process, the shell ignores a signal that it has no trap for.
trap 'kill ${!:-} 2>/dev/null; exit 0' TERM INT
while :; do
  if advertise "$@"; then : >"$state/ready"; else rm -f "$state/ready"; fi
  : >"$state/alive"
  sleep "$INTERVAL_SECONDS" &
  wait $!
done
