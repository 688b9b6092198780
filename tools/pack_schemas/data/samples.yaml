# Valid objects that between them use the required fields and the enums of the common kinds.
# `--probe` breaks one field at a time. A server ignores the fields that are newer than it is.
- apiVersion: v1
  kind: Pod
  metadata:
    name: a
    ownerReferences: [{apiVersion: v1, kind: Node, name: a, uid: a}]
  spec:
    serviceAccountName: a
    restartPolicy: Always
    dnsPolicy: Default
    preemptionPolicy: PreemptLowerPriority
    os: {name: linux}
    hostAliases: [{ip: 10.0.0.1, hostnames: [a]}]
    readinessGates: [{conditionType: a.io/b}]
    schedulingGates: [{name: a}]
    resourceClaims: [{name: a, resourceClaimName: a}]
    tolerations: [{key: a, operator: Equal, value: b, effect: NoSchedule}]
    topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, nodeAffinityPolicy: Honor, nodeTaintsPolicy: Honor}
    securityContext:
      sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]
      seccompProfile: {type: RuntimeDefault}
      appArmorProfile: {type: RuntimeDefault}
      fsGroupChangePolicy: Always
      supplementalGroupsPolicy: Merge
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [&term {matchExpressions: [{key: a, operator: Exists}]}]
        preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: *term}]
      podAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, podAffinityTerm: {topologyKey: a, labelSelector: *term}}
    containers:
      - name: a
        image: a
        imagePullPolicy: Always
        terminationMessagePolicy: File
        securityContext: {procMount: Default}
        ports: [{containerPort: 80, protocol: TCP}]
        resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
        resources: {claims: [{name: a}]}
        env:
          - {name: A, valueFrom: {configMapKeyRef: {name: a, key: a}}}
          - {name: B, valueFrom: {secretKeyRef: {name: a, key: a}}}
          - {name: C, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          - {name: D, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
        livenessProbe: {httpGet: {port: 80, scheme: HTTP, httpHeaders: [{name: a, value: b}]}}
        readinessProbe: {tcpSocket: {port: 80}}
        volumeMounts: [{name: host, mountPath: /a, mountPropagation: None}]
        volumeDevices: [{name: claim, devicePath: /dev/a}]
    volumes:
      - {name: host, hostPath: {path: /a, type: Directory}}
      - {name: claim, persistentVolumeClaim: {claimName: a}}
      - {name: map, configMap: {name: a, items: [{key: a, path: a}]}}
      - {name: down, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}}
      - {name: token, projected: {sources: [{serviceAccountToken: {path: a}}]}}
      - {name: csi, csi: {driver: a}}
      - {name: nfs, nfs: {server: a, path: /a}}
      - {name: aws, awsElasticBlockStore: {volumeID: a}}
      - {name: azure-disk, azureDisk: {diskName: a, diskURI: "https://a", kind: Shared, cachingMode: None}}
      - {name: azure-file, azureFile: {secretName: a, shareName: a}}
      - {name: ceph, cephfs: {monitors: [a]}}
      - {name: cinder, cinder: {volumeID: a}}
      - {name: flex, flexVolume: {driver: a}}
      - {name: gce, gcePersistentDisk: {pdName: a}}
      - {name: git, gitRepo: {repository: a}}
      - {name: gluster, glusterfs: {endpoints: a, path: a}}
      - {name: iscsi, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a", lun: 1}}
      - {name: photon, photonPersistentDisk: {pdID: a}}
      - {name: portworx, portworxVolume: {volumeID: a}}
      - {name: quobyte, quobyte: {registry: "a:1", volume: a}}
      - {name: rbd, rbd: {monitors: [a], image: a}}
      - {name: scaleio, scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a}}}
      - {name: vsphere, vsphereVolume: {volumePath: a}}
- apiVersion: v1
  kind: Pod
  metadata: {name: newer-fields}
  spec:
    containers:
      - {name: a, image: a, startupProbe: {grpc: {port: 80}}}
    volumes:
      - name: a
        ephemeral:
          volumeClaimTemplate:
            spec: &claim
              accessModes: [ReadWriteOnce]
              volumeMode: Filesystem
              resources: {requests: {storage: 1Gi}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: a}
  spec:
    <<: &workload
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: a, image: a}]}
    strategy: {type: Recreate}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: a}, spec: *workload}
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {<<: *workload, updateStrategy: {type: OnDelete}}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: a}
  spec: {<<: *workload, serviceName: a, podManagementPolicy: Parallel, updateStrategy: {type: OnDelete}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec:
    template: &once {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}
    completions: 2
    completionMode: Indexed
    podReplacementPolicy: Failed
    successPolicy: {rules: [{succeededCount: 1}]}
    podFailurePolicy:
      rules:
        - {action: Ignore, onExitCodes: {operator: In, values: [1]}}
        - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: a}
  spec: &cron {schedule: "@daily", concurrencyPolicy: Forbid, jobTemplate: {spec: {template: *once}}}
- {apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}, spec: *cron}
- apiVersion: v1
  kind: Service
  metadata: {name: a}
  spec:
    type: NodePort
    ports: [{port: 80, protocol: TCP}]
    sessionAffinity: None
    externalTrafficPolicy: Local
    internalTrafficPolicy: Local
    ipFamilyPolicy: SingleStack
    ipFamilies: [IPv4]
- apiVersion: v1
  kind: Endpoints
  metadata: {name: a}
  subsets: [{addresses: [{ip: 10.0.0.1}], ports: [{port: 80, protocol: TCP}]}]
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: a}
  addressType: IPv4
  endpoints: [{addresses: [10.0.0.1], hints: {forZones: [{name: a}]}}]
  ports: [{port: 80, protocol: TCP}]
- apiVersion: v1
  kind: Node
  metadata: {name: a}
  spec: {taints: [{key: a, effect: NoSchedule}]}
  status: {nodeInfo: {architecture: amd64}, conditions: [{type: Ready}]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: a}
  rules: [{verbs: [get], apiGroups: [""], resources: [pods]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: a}
  <<: &binding
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: a}
    subjects: [{kind: User, name: a}]
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}, <<: *binding}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 1, preemptionPolicy: Never}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: a}
  spec: {unhealthyPodEvictionPolicy: AlwaysAllow}
- apiVersion: policy/v1beta1
  kind: PodSecurityPolicy
  metadata: {name: a}
  spec: {seLinux: &any {rule: RunAsAny}, runAsUser: *any, runAsGroup: *any, supplementalGroups: *any, fsGroup: *any}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: a}
  spec:
    scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: a}
    maxReplicas: 2
    behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 1}]}}
    metrics:
      - {type: Resource, resource: {name: cpu, target: &average {type: AverageValue, averageValue: 1}}}
      - {type: Pods, pods: {metric: {name: a}, target: *average}}
      - {type: External, external: {metric: {name: a}, target: *average}}
      - {type: Object, object: {metric: {name: a}, target: *average, describedObject: *target}}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: a}
  spec:
    rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: a}
  spec:
    podSelector: {}
    policyTypes: [Ingress]
    ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}], ports: [{protocol: TCP}]}]
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: a}
  spec: {<<: *claim, dataSource: {kind: PersistentVolumeClaim, name: b}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: a}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    volumeMode: Filesystem
    persistentVolumeReclaimPolicy: Retain
    csi: {driver: a, volumeHandle: a}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: a}
  provisioner: a
  reclaimPolicy: Retain
  volumeBindingMode: Immediate
  allowedTopologies: [{matchLabelExpressions: [{key: a, values: [a]}]}]
- {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Pod}]}}
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: a}
  spec:
    scopes: [BestEffort]
    scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: a}
  webhooks:
    - name: a.example.com
      clientConfig: {service: {namespace: a, name: a}}
      admissionReviewVersions: [v1beta1]
      sideEffects: None
      failurePolicy: Ignore
      matchPolicy: Exact
      reinvocationPolicy: Never
      matchConditions: [{name: a, expression: "true"}]
      rules: [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: [a]}]
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: things.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {plural: things, kind: Thing}
    conversion: {strategy: None}
    versions:
      - name: v1
        served: true
        storage: true
        schema: {openAPIV3Schema: {type: object}}
        additionalPrinterColumns: [{name: a, type: string, jsonPath: .a}]
        subresources: {scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.a}}
