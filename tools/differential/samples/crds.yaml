# CustomResourceDefinitions: one as controller-gen writes them, and one with the rarer parts.
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: kettles.kitchen.example.com}
  spec:
    group: kitchen.example.com
    scope: Namespaced
    names: {plural: kettles, singular: kettle, kind: Kettle, listKind: KettleList, shortNames: [ktl], categories: [all]}
    versions:
      - name: v1
        served: true
        storage: true
        subresources:
          status: {}
          scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}
        additionalPrinterColumns:
          - {name: Size, type: integer, format: int32, jsonPath: .spec.size, priority: 1}
        selectableFields: [{jsonPath: .spec.mode}, {jsonPath: .spec.size}]
        schema:
          openAPIV3Schema:
            type: object
            required: [spec]
            properties:
              apiVersion: {type: string}
              kind: {type: string}
              metadata: {type: object, properties: {name: {type: string, maxLength: 40}}}
              spec:
                type: object
                x-kubernetes-validations:
                  - rule: self.size <= 5 || self.mode == 'Boil'
                    message: a large kettle can only boil
                    reason: FieldValueForbidden
                    fieldPath: .size
                  - rule: self.spouts.all(s, s.width > 0)
                    messageExpression: "'no spout may be closed in mode ' + self.mode"
                properties:
                  size: {type: integer, format: int32, minimum: 1, maximum: 9, default: 2}
                  mode:
                    type: string
                    enum: [Boil, Warm]
                    maxLength: 8
                    default: Boil
                    x-kubernetes-validations: [{rule: self == oldSelf}]
                  volume:
                    anyOf: [{type: integer}, {type: string}]
                    pattern: ^[0-9]+(ml|l)?$
                    x-kubernetes-int-or-string: true
                  spouts:
                    type: array
                    maxItems: 4
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [name, width]
                    items:
                      type: object
                      required: [name]
                      properties: {name: {type: string}, width: {type: integer, default: 1}}
              status: {type: object, x-kubernetes-preserve-unknown-fields: true}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: ovens.kitchen.k8s.io
    annotations: {api-approved.kubernetes.io: "https://example.com/reviews/1"}
  spec:
    group: kitchen.k8s.io
    scope: Cluster
    names: {plural: ovens, kind: Oven}
    conversion:
      strategy: Webhook
      webhook:
        conversionReviewVersions: [v1, v2]
        clientConfig:
          service: {namespace: default, name: ovens, path: /convert, port: 443}
    versions:
      - name: v1alpha1
        served: true
        storage: false
        deprecated: true
        deprecationWarning: use v1
        schema:
          openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            oneOf: [{required: [gas]}, {properties: {timer: {minProperties: 1}}, not: {required: [gas]}}]
            properties:
              gas: {type: boolean, nullable: true}
              timer:
                type: object
                x-kubernetes-map-type: atomic
                default: {length: 5m}
                properties: {length: {type: string, format: duration}}
              trays: {type: array, x-kubernetes-list-type: set, items: {type: string}, default: [top]}
              labels: {type: object, additionalProperties: {type: string, minLength: 1}}
              template:
                type: object
                x-kubernetes-embedded-resource: true
                x-kubernetes-preserve-unknown-fields: true
