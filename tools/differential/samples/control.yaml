# What extends or guards the API server: webhooks, admission policies, APIServices and flow control.
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    name: kettles
    annotations: {example.com/inject-ca-from: kettles/serving}
  webhooks:
    - name: check.kettles.example.com
      admissionReviewVersions: [v1, v1beta1]
      sideEffects: None
      failurePolicy: Fail
      matchPolicy: Equivalent
      timeoutSeconds: 10
      clientConfig:
        service: {name: hook, namespace: kettles, path: /check/v1, port: 9443}
      namespaceSelector:
        matchExpressions: [{key: example.com/unchecked, operator: NotIn, values: ["true"]}]
      rules:
        - apiGroups: [example.com, ""]
          apiVersions: [v1, v1alpha1]
          operations: [CREATE, UPDATE]
          resources: [kettles, pods/*, "*/scale"]
          scope: Namespaced
      matchConditions:
        - {name: not-a-node, expression: "!('system:nodes' in request.userInfo.groups)"}
        - {name: example.com/named, expression: has(object.metadata.name)}
    - &by-url
      name: audit.kettles.example.com
      admissionReviewVersions: [v1]
      sideEffects: NoneOnDryRun
      clientConfig: {url: "https://hook.invalid:8443/audit", caBundle: Cg==}
      objectSelector: {matchLabels: {app: kettle}}
      rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*/*"]}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: sidecar}
  webhooks:
    - name: inject.sidecar.example.com
      admissionReviewVersions: [v1beta1]
      sideEffects: None
      failurePolicy: Ignore
      reinvocationPolicy: IfNeeded
      clientConfig:
        service: {name: injector, namespace: mesh, path: /inject/}
        caBundle: ""
      rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: ["*", pods/exec], scope: "*"}]
    - *by-url
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: replicas.example.com}
  spec:
    failurePolicy: Fail
    paramKind: {apiVersion: example.com/v1, kind: ReplicaLimit}
    matchConstraints: &constraints
      matchPolicy: Exact
      namespaceSelector: {matchLabels: {stage: test}}
      resourceRules:
        - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}
      excludeResourceRules:
        - apiGroups: [apps]
          apiVersions: ["*"]
          operations: [UPDATE]
          resources: [deployments]
          resourceNames: [dns, ingress]
    matchConditions: [{name: not-system, expression: "request.namespace != 'kube-system'"}]
    variables:
      - {name: replicas, expression: object.spec.replicas}
      - {name: tooMany, expression: variables.replicas > params.most}
    validations:
      - expression: "!variables.tooMany"
        message: too many replicas
        messageExpression: "'at most ' + string(params.most)"
        reason: Forbidden
      - expression: object.spec.template.spec.containers.all(c, c.image.startsWith('example.com/'))
    auditAnnotations:
      - {key: replicas, valueExpression: string(object.spec.replicas)}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: replicas}
  spec:
    policyName: replicas.example.com
    validationActions: [Deny, Audit]
    paramRef: {name: limit, namespace: default, parameterNotFoundAction: Deny}
    matchResources: *constraints
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: by-selector}
  spec:
    policyName: replicas.example.com
    validationActions: [Warn]
    paramRef: &by-selector {selector: {matchLabels: {limits: replicas}}, parameterNotFoundAction: Allow}
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingAdmissionPolicy
  metadata: {name: stage}
  spec:
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    matchConstraints: *constraints
    matchConditions: [{name: unlabelled, expression: "!has(object.metadata.labels)"}]
    variables: [{name: stage, expression: "'test'"}]
    mutations:
      - patchType: ApplyConfiguration
        applyConfiguration:
          expression: "Object{metadata: Object.metadata{labels: {'stage': variables.stage}}}"
      - patchType: JSONPatch
        jsonPatch:
          expression: "[JSONPatch{op: 'add', path: '/spec/paused', value: true}]"
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingAdmissionPolicyBinding
  metadata: {name: stage}
  spec: {policyName: stage, paramRef: *by-selector, matchResources: *constraints}
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1beta1.metrics.example.com}
  spec:
    group: metrics.example.com
    version: v1beta1
    groupPriorityMinimum: 100
    versionPriority: 100
    insecureSkipTLSVerify: true
    service: {name: metrics, namespace: kube-system, port: 443}
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.kettles.example.com}
  spec:
    group: kettles.example.com
    version: v1
    groupPriorityMinimum: 2000
    versionPriority: 15
    caBundle: Cg==
    service: {name: api, namespace: kettles}
- &flow-schema
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: FlowSchema
  metadata: {name: operators}
  spec:
    priorityLevelConfiguration: {name: workload-low}
    matchingPrecedence: 1000
    distinguisherMethod: {type: ByUser}
    rules:
      - subjects:
          - {kind: ServiceAccount, serviceAccount: {name: "*", namespace: operators}}
          - {kind: Group, group: {name: "system:authenticated"}}
          - {kind: User, user: {name: backup}}
        resourceRules:
          - {verbs: [list, watch], apiGroups: ["", apps], resources: [pods, deployments], namespaces: [a, b]}
          - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], clusterScope: true}
        nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz, /metrics/*]}]
- {<<: *flow-schema, apiVersion: flowcontrol.apiserver.k8s.io/v1beta1}
- &queued
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata: {name: operators}
  spec:
    type: Limited
    limited:
      assuredConcurrencyShares: 10
      nominalConcurrencyShares: 10
      lendablePercent: 50
      borrowingLimitPercent: 120
      limitResponse:
        type: Queue
        queuing: {queues: 16, handSize: 4, queueLengthLimit: 50}
- &rejecting
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata: {name: batch}
  spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
- {<<: *queued, apiVersion: flowcontrol.apiserver.k8s.io/v1beta1}
- {<<: *rejecting, apiVersion: flowcontrol.apiserver.k8s.io/v1beta1}
