apiVersion: genmanifests/v1
addonPaths: [addons]

cluster:
  kubernetesVersion: v1.34.3

nodePools:
  builders:
    labels: {example.com/fuse: "true"}

addons:
  device-plugin:
    nodeSelector: {example.com/fuse: "true"}
    devices:
      fuse: {path: /dev/fuse, count: 10}
