# Networking, autoscaling, leases, certificate requests and runtime classes. core.yaml says how samples work.
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: shop, annotations: {kubernetes.io/ingress.class: edge}}
  spec:
    ingressClassName: edge
    tls: [{hosts: [shop.example.com, "*.example.com"], secretName: shop-tls}]
    rules:
    - host: shop.example.com
      http:
        paths:
        - {path: /api, pathType: Prefix, backend: {service: {name: api, port: {number: 8080}}}}
        - {path: "/old(/|$)(.*)", pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
    - host: "*.example.com"
      http: {paths: [{path: /logo, pathType: Exact, backend: {resource: {apiGroup: example.com, kind: Bucket, name: art}}}]}
  x-since: 29
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: blog}
  spec:
    ingressClassName: edge
    tls: [{hosts: [blog.example.com], secretName: blog-tls}]
    rules: [{host: blog.example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: blog, port: {number: 80}}}}]}}]
- {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: all}, spec: {defaultBackend: {service: {name: web, port: {name: http}}}}}
- x-always: true
  apiVersion: networking.k8s.io/v1beta1
  kind: Ingress
  metadata: {name: beta}
  spec:
    backend: {serviceName: web, servicePort: http}
    tls: [{hosts: [blog.example.com], secretName: blog-tls}]
    rules: [{host: blog.example.com, http: {paths: [{path: /, backend: {serviceName: blog, servicePort: 80}}]}}]
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: {name: edge}
  spec: {controller: example.com/edge, parameters: {apiGroup: example.com, kind: Settings, name: edge, scope: Namespace, namespace: edge}}
  x-since: 22
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: plain}, spec: {controller: example.com/plain, parameters: {kind: Settings, name: a}}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: shop}
  spec:
    podSelector: {matchLabels: {app: shop}}
    policyTypes: [Ingress, Egress]
    ingress:
    - from:
      - {namespaceSelector: {matchExpressions: [{key: team, operator: In, values: [web]}]}, podSelector: {matchLabels: {app: edge}}}
      - ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.128/25]}
      ports: [{port: http}, {protocol: TCP, port: 8000, endPort: 8100}]
    egress: [{to: [{namespaceSelector: {}}], ports: [{protocol: UDP, port: 53}]}]
- {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: more}, spec: {cidrs: [10.200.0.0/16, "fd00:200::/112"]}}
- {apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 10.200.0.9}, spec: {parentRef: {group: example.com, resource: gateways, namespace: edge, name: a}}}
- apiVersion: v1
  kind: Endpoints
  metadata: {name: database}
  subsets:
  - addresses: [{ip: 192.0.2.10, hostname: db-0, nodeName: node-1, targetRef: {kind: Pod, name: db-0}}]
    notReadyAddresses: [{ip: 192.0.2.11}]
    ports: [{x-since: 19, name: sql, port: 5432, protocol: TCP, appProtocol: example.com/sql}, {name: metrics, port: 9187}]
  - {addresses: [{ip: 192.0.2.12}], ports: [{port: 5432}]}
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: database-1, labels: {kubernetes.io/service-name: database}}
  addressType: IPv4
  ports: [{name: sql, port: 5432, protocol: TCP, appProtocol: sql}, {port: 9187}]
  endpoints:
  - addresses: [192.0.2.10]
    conditions: {ready: true}
    hostname: db-0
    nodeName: node-1
    zone: east
    hints: {forZones: [{name: east}, {name: west}], forNodes: [{name: node-1}]}
- {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: named}, addressType: FQDN, endpoints: [{addresses: [db.example.com]}]}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: shop}
  spec: &autoscaler
    scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: shop}
    minReplicas: 2
    maxReplicas: 10
    metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
    - {x-since: 29, type: ContainerResource, containerResource: {name: memory, container: app, target: {type: AverageValue, averageValue: 1Gi}}}
    - {type: Pods, pods: {metric: {name: requests, selector: {matchLabels: {verb: GET}}}, target: {type: AverageValue, averageValue: "100"}}}
    - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: shop}, metric: {name: hits}, target: {type: Value, value: 2k}}}
    - {type: External, external: {metric: {name: queue}, target: {type: Value, value: "30"}}}
    behavior:
      scaleUp: {selectPolicy: Max, policies: [{type: Pods, value: 4, periodSeconds: 60}]}
      scaleDown: {stabilizationWindowSeconds: 300, policies: [{type: Percent, value: 10, periodSeconds: 60}]}
- {x-always: true, apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler, metadata: {name: beta2}, spec: *autoscaler}
- x-always: true
  apiVersion: autoscaling/v2beta1
  kind: HorizontalPodAutoscaler
  metadata: {name: beta1}
  spec:
    scaleTargetRef: *target
    maxReplicas: 10
    metrics:
    - {type: Resource, resource: {name: cpu, targetAverageUtilization: 70}}
    - {type: Pods, pods: {metricName: requests, targetAverageValue: "100"}}
    - {type: Object, object: {target: {kind: Service, name: shop}, metricName: hits, targetValue: 2k}}
    - {type: External, external: {metricName: queue, targetValue: "30"}}
- x-always: true
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: first}
  spec: {scaleTargetRef: *target, minReplicas: 2, maxReplicas: 10, targetCPUUtilizationPercentage: 70}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {name: leader}
  spec: {holderIdentity: a, leaseDurationSeconds: 15, leaseTransitions: 2, acquireTime: "2026-01-01T00:00:00.000000Z", renewTime: "2026-01-01T00:00:10.000000Z"}
- apiVersion: certificates.k8s.io/v1
  kind: CertificateSigningRequest
  metadata: {name: a}
  spec:
    signerName: kubernetes.io/kube-apiserver-client
    expirationSeconds: 86400
    usages: [client auth, digital signature]
    request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIR01HNENBUUF3RERFS01BZ0dBMVVFQXd3QllUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQQpCSHowWWx2Zm1waTd6WndkM2FMdHdwT09VQU4xN1B1OGNOL0FubVQ3enB1Wnp6Y0hEYklDZWU5SzRVdksvQnFWCjVoRGtNZEkxRlNpdzI0dHZGMWk0NTl1Z0FEQUtCZ2dxaGtqT1BRUURBZ05JQURCRkFpRUE5NnpPNitaeEwxWEkKWXE1UnMvOVcxYU9GVU5uWkp2R2xMNVA5Z3FWRTdLY0NJSEZXOXJiSW51b2hwbDFjR241ZjEzd0JkK1dPanVkYQp4R1pmSWRWK2pYOTQKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
- apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata: {name: sandbox}
  handler: runsc
  overhead: {podFixed: {cpu: 250m, memory: 120Mi}}
  scheduling:
    nodeSelector: {example.com/sandbox: "true"}
    tolerations: [{key: sandbox, operator: Equal, value: "true", effect: NoSchedule}, {key: spot, operator: Exists}]
