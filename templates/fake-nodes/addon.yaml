apiVersion: genmanifests/v1
kind: Addon
description: A Node object for each fake node, and a controller that keeps them Ready and runs their pods.
enabledFor: {fake: true}
workload: true

options:
  properties:
    image:
      x-default: ghcr.io/wzshiming/fake-kubelet/fake-kubelet:v0.8.0
    resources:
      default:
        requests: {cpu: 100m, memory: 128Mi}
    controller:
      description: The program that plays the kubelets.
      default: fake-kubelet
      type: string
      title: a controller
      enum: [fake-kubelet]
    cidr:
      description: >-
        The range of fake pods' addresses, from the address as written. Make it large enough for all of them:
        the controller runs past its end without a word. The default is reserved for benchmarks.
      default: 198.18.0.1/15
      type: string
      format: cidr
    nodeIP:
      description: The address that all fake nodes report.
      x-default: that of the controller's pod
      type: string
      format: ip
    takeOverLabelsSelector:
      description: "fake-kubelet: the nodes to manage. It must select those of every fake pool."
      x-default: genmanifests/fake=true
      type: string
      format: selector
    takeOverAll:
      description: "fake-kubelet: manages every node, real ones too, whatever the selector says."
      default: false
      type: boolean
    podCustomStatusAnnotationSelector:
      description: "fake-kubelet: the status of pods whose annotations match is left alone."
      x-default: fake=custom
      type: string
      format: selector
    nodeTemplate:
      description: "fake-kubelet: the Go template of a Node that it creates itself, when extraArgs ask for one."
      x-default: the built-in one
      $ref: "#/$defs/goTemplate"
    nodeInitializationTemplate:
      description: "fake-kubelet: the Go template of a Node's first status."
      x-default: the built-in one
      $ref: "#/$defs/goTemplate"
    nodeHeartbeatTemplate:
      description: "fake-kubelet: the Go template of the status that a Node gets every 30 seconds."
      x-default: the built-in one
      $ref: "#/$defs/goTemplate"
    podStatusTemplate:
      description: "fake-kubelet: the Go template of a Pod's status."
      x-default: the built-in one
      $ref: "#/$defs/goTemplate"
  $defs:
    goTemplate: {type: string, minLength: 1}

outputs:
  - template: manifests.yaml.j2

rules:
  adopts-real-nodes:
    severity: warning
    description: >-
      The fake nodes' controller would manage real nodes too. It would overwrite their status and that of
      their pods, and strip finalizers from pods that are being deleted.
