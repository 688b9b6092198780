a local volume needs its node:
  apiVersion: v1
  kind: PersistentVolume
  spec: {capacity: {storage: 0}, accessModes: [ReadWriteOnce], local: {path: /mnt/../a}}
  errors: [out-of-range spec.capacity.storage, invalid-value spec.local.path, required-field spec.nodeAffinity]
the root is not recycled:
  apiVersion: v1
  kind: PersistentVolume
  spec:
    {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: //}, persistentVolumeReclaimPolicy: Recycle}
  errors: [conflicting-fields spec.persistentVolumeReclaimPolicy]
a volume's Secret needs a namespace, and had no dots before 1.27:
  minor: 25
  apiVersion: v1
  kind: PersistentVolume
  spec:
    capacity: {storage: 1Gi}
    accessModes: [ReadWriteOnce]
    csi: {driver: a, volumeHandle: a, nodePublishSecretRef: {name: a.b}}
  errors:
    [invalid-name spec.csi.nodePublishSecretRef.name, required-field spec.csi.nodePublishSecretRef.namespace]
a claim's two sources agree:
  apiVersion: v1
  kind: PersistentVolumeClaim
  spec:
    accessModes: [ReadWriteOnce]
    resources: {requests: {storage: 1Gi}}
    dataSource: {kind: PersistentVolumeClaim, name: a}
    dataSourceRef: {kind: VolumeSnapshot, name: a}
  errors: [conflicting-fields spec.dataSource, invalid-value spec.dataSourceRef.kind]
an empty dataSource is dropped:
  apiVersion: v1
  kind: PersistentVolumeClaim
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {}}
  errors: []
a clone needs a name:
  apiVersion: v1
  kind: PersistentVolumeClaim
  spec:
    {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim}}
  errors: [required-field spec.dataSource]
scopes exclude each other:
  apiVersion: v1
  kind: ResourceQuota
  spec:
    hard: {count/jobs.batch: 0.5, secrets: 1}
    scopeSelector:
      matchExpressions:
        - {scopeName: Terminating, operator: Exists}
        - {scopeName: NotTerminating, operator: DoesNotExist}
  errors:
    - invalid-value spec.hard[count/jobs.batch]
    - conflicting-fields spec.hard.secrets
    - conflicting-fields spec.hard.secrets
    - conflicting-fields spec.scopeSelector.matchExpressions[1].scopeName
    - invalid-value spec.scopeSelector.matchExpressions[1].operator
limits fit together:
  apiVersion: v1
  kind: LimitRange
  spec:
    limits:
      - type: Container
        min: {cpu: 1, memory: 2Gi}
        max: {cpu: 2, memory: 1Gi, example.com/gpu: 2}
        defaultRequest: {example.com/gpu: 1}
        maxLimitRequestRatio: {cpu: 3}
      - {type: PersistentVolumeClaim}
  errors:
    - out-of-range spec.limits[0].min.memory
    - conflicting-fields spec.limits[0].defaultRequest[example.com/gpu]
    - out-of-range spec.limits[0].maxLimitRequestRatio.cpu
    - required-field spec.limits[1].max.storage
topologies differ by more than order:
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  provisioner: Example.com/Disk
  allowedTopologies:
    - matchLabelExpressions: [{key: zone, values: [a, b]}]
    - matchLabelExpressions: [{key: zone, values: [b, a]}]
  errors: ["duplicate-entry allowedTopologies[1]"]
a driver's tokens:
  apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  spec: {tokenRequests: [{audience: "", expirationSeconds: 60}, {audience: ""}]}
  errors:
    - out-of-range spec.tokenRequests[0].expirationSeconds
    - duplicate-entry spec.tokenRequests[1].audience
a device class's selectors:
  apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  spec:
    selectors:
      - cel: {expression: "cel.bind(gpu, device.attributes['a.com'], gpu.version.isLessThan(semver('1.0.0')))"}
      - cel: {expression: "device.attributes['a.com'].?model.orValue('') in ['device.x'] // device.y"}
      - cel: {expression: "device.drivers == 'a'"}
      - cel: {expression: "driver == 'a'"}
      - cel: {expression: "size(device.driver)"}
      - cel: {expression: "device.capacity['a.com'].memory.compareto(quantity('1')) > 0"}
  errors:
    - invalid-value spec.selectors[2].cel.expression
    - invalid-value spec.selectors[3].cel.expression
    - invalid-value spec.selectors[4].cel.expression
    - invalid-value spec.selectors[5].cel.expression
a claim in the older shape:
  apiVersion: resource.k8s.io/v1beta1
  kind: ResourceClaim
  spec:
    devices:
      requests:
        - {name: gpu, deviceClassName: a, count: -1}
        - {name: any, count: 2, firstAvailable: [{name: a, deviceClassName: a}]}
      constraints: [{requests: [nic], matchAttribute: numa}]
  errors:
    - out-of-range spec.devices.requests[0].count
    - conflicting-fields spec.devices.requests[1].count
    - invalid-name spec.devices.constraints[0].matchAttribute
    - invalid-value spec.devices.constraints[0].requests[0]
a slice's devices:
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  spec:
    driver: a
    nodeName: a
    allNodes: true
    pool: {name: a, generation: 0, resourceSliceCount: 1}
    devices: [{name: a, attributes: {driver: {version: v1.2}, numa-node: {int: 0}}}]
  errors:
    - conflicting-fields spec.allNodes
    - invalid-value spec.devices[0].attributes.driver.version
    - invalid-name spec.devices[0].attributes.numa-node
a LimitRange is named by the server:
  {apiVersion: v1, kind: LimitRange, metadata: {}, spec: {limits: [{type: Pod}]}, errors: []}
a PodSecurityPolicy that contradicts itself:
  minor: 24
  apiVersion: policy/v1beta1
  kind: PodSecurityPolicy
  spec:
    allowedCapabilities: [NET_RAW]
    requiredDropCapabilities: [NET_RAW]
    volumes: [configmap]
    allowedUnsafeSysctls: [net.*]
    forbiddenSysctls: ["*"]
    runtimeClass: {allowedRuntimeClassNames: [runc], defaultRuntimeClassName: kata}
    runAsUser: {rule: MustRunAs, ranges: [{min: 2, max: 1}]}
    runAsGroup: {rule: MustRunAs}
    seLinux: {rule: RunAsAny}
    supplementalGroups: {rule: RunAsAny}
    fsGroup: {rule: RunAsAny}
  errors:
    - conflicting-fields spec.allowedCapabilities[0]
    - invalid-value spec.volumes[0]
    - conflicting-fields spec.allowedUnsafeSysctls[0]
    - invalid-value spec.runtimeClass.defaultRuntimeClassName
    - out-of-range spec.runAsUser.ranges[0].min
    - required-field spec.runAsGroup.ranges
a server overlooks a flexVolume beside an earlier source:
  apiVersion: v1
  kind: PersistentVolume
  spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /a}, flexVolume: {driver: a}}
  errors: []
but not beside a later one:
  apiVersion: v1
  kind: PersistentVolume
  spec:
    {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: a}, flexVolume: {driver: a}}
  errors: [conflicting-fields spec.csi]
a grace period of zero is set:
  apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  spec: {metadata: {deletionGracePeriodSeconds: 0}, spec: {}}
  errors: [conflicting-fields spec.metadata.deletionGracePeriodSeconds]
