# Valid objects, to be mutated. Fields that a minor lacks are pruned; a mapping with `x-since` is
# dropped whole before that minor, for what would be invalid without its newer fields.
- apiVersion: v1
  kind: Pod
  metadata:
    <<: &metadata
      name: web
      namespace: default
      labels: {app: web, example.com/tier: front}
      annotations: {example.com/note: some text}
    finalizers: [example.com/hold]
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: a1, controller: true}]
  spec: &server
    serviceAccountName: web
    priorityClassName: high
    restartPolicy: Always
    terminationGracePeriodSeconds: 30
    hostname: web
    subdomain: front
    dnsPolicy: None
    dnsConfig: {nameservers: [10.0.0.10], searches: [example.com], options: [{name: ndots, value: "2"}]}
    hostAliases: [{ip: 10.0.0.1, hostnames: [db.example.com]}]
    imagePullSecrets: [{name: registry}]
    readinessGates: [{conditionType: example.com/ready}]
    initContainers:
      - {name: prepare, image: "busybox:1", command: [sh, -c], args: ["true"]}
      - {x-since: 29, name: sidecar, image: "proxy:1", restartPolicy: Always, startupProbe: {tcpSocket: {port: 15000}}}
    containers:
      - name: web
        image: example.com/web:1.2
        imagePullPolicy: IfNotPresent
        terminationMessagePolicy: FallbackToLogsOnError
        ports:
          - {name: http, containerPort: 8080, hostPort: 80, protocol: TCP}
          - {name: metrics, containerPort: 9090, hostPort: 9090, hostIP: 127.0.0.1}
        env:
          - {name: MODE, value: fast}
          - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
          - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
          - {name: MEMORY, valueFrom: {resourceFieldRef: {containerName: web, resource: limits.memory, divisor: 1Mi}}}
          - {name: COLOUR, valueFrom: {configMapKeyRef: {name: settings, key: colour, optional: true}}}
          - {name: TOKEN, valueFrom: {secretKeyRef: {name: tokens, key: api.token}}}
        envFrom: [{prefix: WEB_, configMapRef: {name: settings}}, {secretRef: {name: tokens}}]
        resources:
          requests: {cpu: 100m, memory: 64Mi, ephemeral-storage: 1Gi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
          limits: {cpu: 1, memory: 128Mi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
        resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
        livenessProbe:
          httpGet: {path: /healthz, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
          initialDelaySeconds: 5
          periodSeconds: 10
          successThreshold: 1
          failureThreshold: 3
        readinessProbe: {exec: {command: [/ready]}, timeoutSeconds: 2, successThreshold: 2}
        startupProbe: {x-since: 24, grpc: {port: 9090, service: health}, terminationGracePeriodSeconds: 5}
        lifecycle:
          postStart: {httpGet: {path: /start, port: 8080}}
          preStop: {x-since: 30, sleep: {seconds: 5}}
- apiVersion: v1
  kind: Pod
  metadata: {name: storage}
  spec: &storage
    containers:
      - name: main
        image: store:1
        volumeMounts:
          - {name: scratch, mountPath: /scratch, subPath: a/b}
          - {name: host, mountPath: /host, mountPropagation: HostToContainer}
          - {name: settings, mountPath: /etc/store, readOnly: true, recursiveReadOnly: IfPossible, subPathExpr: $(POD)}
        volumeDevices: [{name: disk, devicePath: /dev/disk}]
    volumes:
      - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
      - {name: host, hostPath: {path: /var/lib/store, type: DirectoryOrCreate}}
      - {name: disk, persistentVolumeClaim: {claimName: disk}}
      - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: a, path: a.conf, mode: 256}]}}
      - {name: tls, secret: {secretName: tls, defaultMode: 256, items: [{key: tls.crt, path: certs/tls.crt}]}}
      - name: about
        downwardAPI:
          items:
            - {path: labels, fieldRef: {fieldPath: metadata.labels}}
            - {path: cpu, resourceFieldRef: {containerName: main, resource: limits.cpu, divisor: 1m}}
      - name: bundle
        projected:
          defaultMode: 420
          sources:
            - serviceAccountToken: {path: token, audience: store, expirationSeconds: 3600}
            - configMap: {name: roots, items: [{key: ca.crt, path: ca.crt}]}
            - secret: {name: tls, items: [{key: tls.key, path: tls.key}]}
            - downwardAPI: {items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]}
      - {name: vault, csi: {driver: secrets.example.com, volumeAttributes: {a: b}, nodePublishSecretRef: {name: vault}}}
      - {name: shared, nfs: {server: nfs.example.com, path: /export}}
      - {name: target, iscsi: {targetPortal: "10.0.0.2:3260", iqn: "iqn.2001-04.com.example:a", lun: 1}}
      - {name: fibre, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
      - x-since: 21
        name: cache
        ephemeral:
          volumeClaimTemplate:
            metadata: {labels: {use: cache}}
            spec: &claim
              accessModes: [ReadWriteOnce]
              storageClassName: fast
              volumeMode: Filesystem
              resources: {requests: {storage: 1Gi}}
- apiVersion: v1
  kind: Pod
  metadata: {name: placed}
  spec: &placed
    containers: &containers [{name: main, image: "main:1"}]
    schedulerName: default-scheduler
    schedulingGates: [{name: example.com/quota}]
    nodeSelector: {kubernetes.io/os: linux}
    tolerations:
      - {key: dedicated, operator: Equal, value: db, effect: NoSchedule}
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
      - {operator: Exists}
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: &selector {matchLabels: {app: web}}
        minDomains: 2
        nodeTaintsPolicy: Honor
        matchLabelKeys: [pod-template-hash]
      - {maxSkew: 2, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: cores, operator: Gt, values: ["4"]}]
            - matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 10, preference: {matchExpressions: [{key: ssd, operator: Exists}]}}
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, labelSelector: *selector, namespaces: [default], mismatchLabelKeys: [tenant]}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector: &expressions {matchExpressions: [{key: app, operator: In, values: [web]}]}
              namespaceSelector: {matchLabels: {team: a}}
- apiVersion: v1
  kind: Pod
  metadata: {name: agent, namespace: kube-system}
  spec: &agent
    hostNetwork: true
    hostPID: true
    dnsPolicy: ClusterFirstWithHostNet
    os: {name: linux}
    securityContext:
      runAsUser: 1000
      runAsGroup: 1000
      fsGroup: 2000
      fsGroupChangePolicy: OnRootMismatch
      supplementalGroups: [3000]
      sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]
      seLinuxOptions: {level: "s0:c1"}
      seccompProfile: {type: Localhost, localhostProfile: profiles/agent.json}
      appArmorProfile: {type: Localhost, localhostProfile: agent}
    containers:
      - name: agent
        image: agent:1
        ports: [{containerPort: 9100, hostPort: 9100}]
        securityContext: {privileged: true}
        volumeMounts: [{name: root, mountPath: /host, mountPropagation: Bidirectional}]
      - name: exporter
        image: exporter:1
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          runAsUser: 65534
          procMount: Default
          capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}
    volumes: [{name: root, hostPath: {path: /}}]
- x-since: 34
  apiVersion: v1
  kind: Pod
  metadata: {name: claims}
  spec:
    hostUsers: false
    resources: {requests: {cpu: 1}, limits: {cpu: 2, memory: 1Gi}}
    resourceClaims: [{name: gpu, resourceClaimName: gpu}, {name: nic, resourceClaimTemplateName: nic}]
    containers: [{name: main, image: "main:1", resources: {requests: {cpu: 500m}, claims: [{name: gpu, request: big}]}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: windows}
  spec:
    os: {name: windows}
    activeDeadlineSeconds: 600
    nodeName: node-1
    securityContext: {windowsOptions: {runAsUserName: ContainerUser, gmsaCredentialSpecName: web}}
    containers: *containers
- apiVersion: apps/v1
  kind: Deployment
  metadata: *metadata
  spec:
    replicas: 3
    minReadySeconds: 10
    progressDeadlineSeconds: 600
    revisionHistoryLimit: 5
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
    selector: *selector
    template: {metadata: &labelled {labels: {app: web}, annotations: {example.com/note: text}}, spec: *server}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: recreated}
  spec: {strategy: {type: Recreate}, selector: *expressions, template: {metadata: *labelled, spec: *placed}}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: *metadata
  spec:
    minReadySeconds: 5
    revisionHistoryLimit: 3
    updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%, maxSurge: 0}}
    selector: *selector
    template: {metadata: *labelled, spec: *agent}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: *metadata
  spec:
    replicas: 2
    serviceName: web
    podManagementPolicy: Parallel
    ordinals: {start: 1}
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
    selector: *selector
    template: {metadata: *labelled, spec: *storage}
    volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]
- apiVersion: batch/v1
  kind: Job
  metadata: *metadata
  spec:
    completions: 4
    parallelism: 2
    completionMode: Indexed
    backoffLimit: 6
    backoffLimitPerIndex: 1
    maxFailedIndexes: 2
    activeDeadlineSeconds: 600
    ttlSecondsAfterFinished: 60
    podReplacementPolicy: Failed
    successPolicy: {rules: [{succeededIndexes: "0,2-3", succeededCount: 2}]}
    podFailurePolicy:
      rules:
        - {action: FailJob, onExitCodes: {containerName: main, operator: In, values: [1, 42]}}
        - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
    template: {spec: {<<: *placed, restartPolicy: Never}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: manual}
  spec:
    manualSelector: true
    selector: *selector
    template: &once {metadata: *labelled, spec: {restartPolicy: OnFailure, containers: *containers}}
- apiVersion: batch/v1
  kind: CronJob
  metadata: *metadata
  spec: &cron
    schedule: "*/5 1-3 * JAN mon"
    timeZone: Europe/Paris
    concurrencyPolicy: Forbid
    startingDeadlineSeconds: 60
    successfulJobsHistoryLimit: 3
    failedJobsHistoryLimit: 1
    jobTemplate: {metadata: *labelled, spec: {backoffLimit: 2, template: *once}}
- {apiVersion: batch/v1beta1, kind: CronJob, metadata: *metadata, spec: *cron}
- apiVersion: v1
  kind: Service
  metadata: *metadata
  spec:
    selector: {app: web}
    clusterIP: 10.96.0.10
    clusterIPs: [10.96.0.10]
    ipFamilies: [IPv4]
    ipFamilyPolicy: SingleStack
    internalTrafficPolicy: Local
    trafficDistribution: PreferClose
    externalIPs: [192.0.2.1]
    sessionAffinity: ClientIP
    sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
    ports:
      - {name: dns, port: 53, protocol: UDP, targetPort: 5353}
      - {name: http, port: 80, protocol: TCP, targetPort: http, appProtocol: http}
- apiVersion: v1
  kind: Service
  metadata: {name: balanced}
  spec:
    type: LoadBalancer
    externalTrafficPolicy: Local
    healthCheckNodePort: 30100
    allocateLoadBalancerNodePorts: true
    loadBalancerClass: example.com/balancer
    loadBalancerSourceRanges: [192.0.2.0/24]
    ports: [{name: http, port: 80, nodePort: 30080}, {name: https, port: 443, nodePort: 30443}]
- {apiVersion: v1, kind: Service, metadata: {name: exposed}, spec: {type: NodePort, ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, selector: {app: web}}}
- {apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: db.example.com}}
- apiVersion: v1
  kind: ConfigMap
  metadata: *metadata
  immutable: true
  data: {colour: blue, app.conf: "a = 1\n"}
  binaryData: {logo.png: aGVsbG8=}
- {apiVersion: v1, kind: Secret, metadata: *metadata, type: Opaque, data: {a.key: aGVsbG8=}, stringData: {b: text}}
- {apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: YQ==, tls.key: Yg==}}
- {apiVersion: v1, kind: Secret, metadata: {name: login}, type: kubernetes.io/basic-auth, stringData: {username: a}}
- {apiVersion: v1, kind: Secret, metadata: {name: ssh}, type: kubernetes.io/ssh-auth, data: {ssh-privatekey: YQ==}}
- apiVersion: v1
  kind: Secret
  metadata: {name: registry}
  type: kubernetes.io/dockerconfigjson
  stringData: {.dockerconfigjson: '{"auths": {}}'}
- apiVersion: v1
  kind: Secret
  metadata: {name: token, annotations: {kubernetes.io/service-account.name: web}}
  type: kubernetes.io/service-account-token
- apiVersion: v1
  kind: ServiceAccount
  metadata: {<<: *metadata, name: robot}
  automountServiceAccountToken: false
  secrets: [{name: token}]
  imagePullSecrets: [{name: registry}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: *metadata
  rules: [&rule {apiGroups: ["", apps], resources: [pods, pods/log], resourceNames: [web], verbs: [get, list]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: &global {name: global, labels: {app: web}, annotations: {example.com/note: text}}
  rules: [*rule, {nonResourceURLs: [/healthz], verbs: [get]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: "example:aggregated"}
  aggregationRule: {clusterRoleSelectors: [*selector, *expressions]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: *metadata
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: web}
  subjects: &subjects
    - {kind: ServiceAccount, name: web, namespace: default}
    - {kind: User, name: a@example.com, apiGroup: rbac.authorization.k8s.io}
    - {kind: Group, name: "system:nodes"}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: *global
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
  subjects: *subjects
- apiVersion: v1
  kind: Node
  metadata: *global
  spec:
    podCIDR: 10.244.0.0/24
    podCIDRs: [10.244.0.0/24]
    providerID: example://node-1
    taints: [{key: dedicated, value: db, effect: NoSchedule}, {key: example.com/draining, effect: NoExecute}]
  status:
    capacity: &capacity {cpu: 4, memory: 8Gi, pods: 110, example.com/gpu: 2}
    allocatable: *capacity
    addresses: [{type: InternalIP, address: 10.0.0.1}]
    conditions: [{type: Ready, status: "True", lastHeartbeatTime: "2024-01-01T00:00:00Z"}]
    nodeInfo: {architecture: amd64, kubeletVersion: v1.30.0}
- {apiVersion: v1, kind: Namespace, metadata: *global, spec: {finalizers: [kubernetes, example.com/hold]}}
- apiVersion: v1
  kind: Namespace
  metadata:
    name: guarded
    labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.25}
- apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata: *global
  value: 1000
  globalDefault: false
  preemptionPolicy: Never
  description: For batch work.
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: *metadata
  spec: {minAvailable: 50%, selector: *selector, unhealthyPodEvictionPolicy: AlwaysAllow}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: one}, spec: &one {maxUnavailable: 1, selector: *expressions}}
- {apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: one}, spec: *one}
