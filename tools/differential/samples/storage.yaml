# Volumes, storage classes, quotas, limit ranges, devices and PodSecurityPolicies.
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: csi, labels: {app: db}}
  spec:
    <<: &volume
      capacity: {storage: 10Gi}
      accessModes: [ReadWriteOnce, ReadOnlyMany]
    persistentVolumeReclaimPolicy: Retain
    storageClassName: fast
    volumeAttributesClassName: gold
    volumeMode: Block
    mountOptions: [noatime]
    claimRef: {namespace: default, name: data}
    csi:
      driver: disk.csi.example.com
      volumeHandle: vol-1
      volumeAttributes: {share: /data}
      controllerPublishSecretRef: &secret {name: storage, namespace: default}
      controllerExpandSecretRef: *secret
      nodeStageSecretRef: *secret
      nodePublishSecretRef: *secret
      nodeExpandSecretRef: *secret
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: local}
  spec:
    <<: *volume
    local: {path: /mnt/disks/ssd1}
    nodeAffinity:
      required: &nodes
        nodeSelectorTerms:
          - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]
            matchFields: [{key: metadata.name, operator: In, values: [node-1]}]
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: host}
  spec: {<<: *volume, persistentVolumeReclaimPolicy: Recycle, hostPath: {path: /srv, type: Directory}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: nfs}
  spec: {<<: *volume, nfs: {server: nas.example.com, path: /exports/media}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: iscsi}
  spec:
    <<: *volume
    iscsi:
      targetPortal: 192.0.2.1:3260
      iqn: iqn.2001-04.com.example:disk1
      initiatorName: iqn.2001-04.com.example:node
      lun: 1
      chapAuthSession: true
      secretRef: *secret
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: rbd}
  spec: {<<: *volume, rbd: {monitors: ["192.0.2.1:6789"], image: data, secretRef: *secret}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: azure-file}
  spec: {<<: *volume, azureFile: {secretName: azure, secretNamespace: default, shareName: data}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: gluster}
  spec: {<<: *volume, glusterfs: {endpoints: gluster, endpointsNamespace: default, path: data}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: default}
  spec:
    accessModes: [ReadWriteOnce]
    resources: {requests: {storage: 1Gi}}
    storageClassName: fast
    volumeMode: Filesystem
    volumeName: local
    selector: {matchLabels: {app: db}}
    dataSource: {kind: PersistentVolumeClaim, name: old}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: restored, namespace: default}
  spec:
    accessModes: [ReadWriteMany]
    resources: {requests: {storage: 1Gi}}
    dataSource: &snapshot {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
    dataSourceRef: *snapshot
- apiVersion: v1
  kind: PodTemplate
  metadata: {name: worker, namespace: default}
  template:
    metadata: {labels: {app: worker}}
    spec: {containers: [{name: worker, image: "worker:1"}]}
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: team, namespace: default}
  spec:
    hard:
      requests.cpu: "4"
      limits.memory: 8Gi
      requests.storage: 100Gi
      requests.nvidia.com/gpu: 2
      hugepages-2Mi: 1Gi
      services.loadbalancers: 1
      count/deployments.apps: "10"
      fast.storageclass.storage.k8s.io/requests.storage: 10Gi
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: scoped, namespace: default}
  spec:
    hard: {pods: 10, cpu: 500m}
    scopes: [NotTerminating, NotBestEffort]
    scopeSelector:
      matchExpressions:
        - {scopeName: PriorityClass, operator: In, values: [high]}
        - {scopeName: NotTerminating, operator: Exists}
- apiVersion: v1
  kind: LimitRange
  metadata: {name: limits, namespace: default}
  spec:
    limits:
      - type: Container
        min: {cpu: 100m, memory: 64Mi}
        defaultRequest: {cpu: 200m, memory: 128Mi, example.com/gpu: 1}
        default: {cpu: 500m, memory: 512Mi}
        max: {cpu: "2", memory: 2Gi, example.com/gpu: 1}
        maxLimitRequestRatio: {cpu: 10}
      - {type: Pod, max: {cpu: 4, ephemeral-storage: 4Gi}}
      - {type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 50Gi}}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
  provisioner: disk.csi.example.com
  parameters: {type: ssd, csi.storage.k8s.io/fstype: ext4}
  reclaimPolicy: Retain
  allowVolumeExpansion: true
  mountOptions: [discard]
  volumeBindingMode: WaitForFirstConsumer
  allowedTopologies:
    - matchLabelExpressions:
        - {key: topology.kubernetes.io/zone, values: [a, b]}
        - {key: example.com/rack, values: [one]}
    - matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [c]}]
- apiVersion: storage.k8s.io/v1
  kind: VolumeAttributesClass
  metadata: {name: gold}
  driverName: disk.csi.example.com
  parameters: {iops: "3000", throughput: "125"}
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata: {name: disk.csi.example.com}
  spec:
    attachRequired: true
    podInfoOnMount: true
    fsGroupPolicy: File
    volumeLifecycleModes: [Persistent, Ephemeral]
    tokenRequests: [{audience: vault, expirationSeconds: 3600}, {audience: ""}]
    requiresRepublish: true
- apiVersion: storage.k8s.io/v1
  kind: CSINode
  metadata: {name: node-1}
  spec:
    drivers:
      - {name: disk.csi.example.com, nodeID: i-1, allocatable: {count: 25}, topologyKeys: [example.com/zone, rack]}
      - {name: file.csi.example.com, nodeID: node-1}
- apiVersion: storage.k8s.io/v1
  kind: CSIStorageCapacity
  metadata: {name: zone-a, namespace: default}
  storageClassName: fast
  capacity: 1Ti
  maximumVolumeSize: 100Gi
  nodeTopology: {matchLabels: {rack: one}, matchExpressions: [{key: zone, operator: In, values: [a]}]}
- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata: {name: named}
  spec: {attacher: disk.csi.example.com, nodeName: node-1, source: {persistentVolumeName: csi}}
- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata: {name: inline}
  spec:
    attacher: disk.csi.example.com
    nodeName: node-1
    source:
      inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: disk.csi.example.com, volumeHandle: vol-1}}
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata: {name: gpu.example.com}
  spec:
    selectors: &selectors
      - cel: {expression: "device.driver == 'gpu.example.com'"}
      - cel: {expression: "device.capacity['gpu.example.com'].memory.compareTo(quantity('4Gi')) >= 0"}
    config: [{opaque: &opaque {driver: gpu.example.com, parameters: {sharing: TimeSlicing}}}]
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: gpus, namespace: default}
  spec:
    devices:
      requests:
        - name: main
          exactly: {deviceClassName: gpu.example.com, allocationMode: ExactCount, count: 2, selectors: *selectors}
        - name: spare
          firstAvailable:
            - {name: large, deviceClassName: large.example.com, allocationMode: All}
            - {name: small, deviceClassName: small.example.com, count: 2}
      constraints: [{requests: [main, spare/large], matchAttribute: gpu.example.com/numa}]
      config: [{requests: [spare], opaque: *opaque}]
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  metadata: {name: gpu, namespace: default}
  spec:
    metadata: {labels: {app: train}, annotations: {example.com/note: text}}
    spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: node-1-gpus}
  spec:
    driver: gpu.example.com
    nodeName: node-1
    pool: {name: rack/node-1, generation: 1, resourceSliceCount: 1}
    devices:
      - name: gpu-0
        attributes: {model: {string: large}, example.com/numa: {int: 0}, driver: {version: 1.2.0}, ecc: {bool: true}}
        capacity: {memory: {value: 80Gi}}
      - name: gpu-1
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: shared}
  spec: {driver: nic.example.com, nodeSelector: *nodes, pool: {name: shared, resourceSliceCount: 2}}
- apiVersion: policy/v1beta1
  kind: PodSecurityPolicy
  metadata: {name: restricted}
  spec:
    allowPrivilegeEscalation: false
    defaultAllowPrivilegeEscalation: false
    allowedCapabilities: [NET_ADMIN]
    requiredDropCapabilities: [NET_RAW]
    volumes: [configMap, hostPath, cephFS, storageos, csi, azureDisk, photonPersistentDisk, scaleIO]
    allowedHostPaths: [{pathPrefix: /etc/cni, readOnly: true}]
    allowedCSIDrivers: [{name: disk.csi.example.com}]
    hostPorts: [{min: 80, max: 443}]
    allowedUnsafeSysctls: [net.*]
    forbiddenSysctls: [kernel.msgmax]
    runtimeClass: {allowedRuntimeClassNames: [runc, kata], defaultRuntimeClassName: runc}
    runAsUser: {rule: MustRunAsNonRoot}
    runAsGroup: {rule: MustRunAs, ranges: [{min: 1, max: 65535}]}
    seLinux: {rule: RunAsAny}
    supplementalGroups: {rule: MayRunAs, ranges: [{min: 1, max: 65535}]}
    fsGroup: {rule: RunAsAny}
