apiVersion: genmanifests/v1
kind: Addon
description: squat/generic-device-plugin, which offers device files such as /dev/fuse to pods.
workload: true

options:
  required: [devices]
  properties:
    image:
      default: ghcr.io/squat/generic-device-plugin:latest
    priorityClassName:
      default: system-node-critical
    domain:
      description: Pods request a device as <domain>/<name>.
      default: devices.example.com
      type: string
      format: dns-subdomain
    devices:
      description: The devices to offer, by name.
      type: object
      propertyNames: {format: dns-label}
      additionalProperties:
        type: object
        required: [path]
        properties:
          path: {description: The device file., type: string, format: absolute-path}
          count: {description: How many pods may share it., default: 1, type: integer, minimum: 1}

outputs:
  - template: daemonset.yaml.j2

rules:
  not-a-device:
    severity: error
    description: The plugin sees only the host's /dev.
