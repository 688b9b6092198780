apiVersion: genmanifests/v1
kind: Addon
description: For each real pool, the files that give its kubelets their labels, taints, resources and settings.
enabledFor: {fake: false}
configuresKubelets: true
imports: {config: kubelet-config, extraArgs: kubelet-flags}

options:
  properties:
    binary:
      description: The kubelet's path on the nodes.
      default: /usr/bin/kubelet
      type: string
      title: an absolute path of letters, digits and . _ + @ -
      pattern: '^(/[A-Za-z0-9._+@-]+)+$'
    extraArgs:
      description: Flags for all real pools, in any form of a pool's kubelet.extraArgs. A pool's flag of the same name wins.
      default: []
      $ref: "#/$defs/flags"
    config:
      description: KubeletConfiguration fields for all real pools. From Kubernetes 1.30.
      x-default: none
      $ref: "#/$defs/KubeletConfiguration"

outputs:
  - template: drop-in.conf.j2
    nodeFile: /etc/systemd/system/kubelet.service.d/20-genmanifests.conf
  - template: config.conf.j2
    nodeFile: /etc/kubernetes/kubelet.conf.d/20-genmanifests.conf

rules:
  patched-kubelet:
    severity: warning
    description: >-
      A pool has extended resources and does not say how they reach its nodes. They are then passed with
      --extended-resources, which only a patched kubelet has: a stock one refuses to start.
