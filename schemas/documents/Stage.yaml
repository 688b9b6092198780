title: a Stage
description: One step in the life of the objects that KWOK plays.
x-program: KWOK
type: object
required: [spec]
properties:
  apiVersion: {type: string, const: kwok.x-k8s.io/v1alpha1}
  kind: {type: string, const: Stage}
  metadata: {type: object}
  status: {type: object}
  spec:
    description: Which objects the Stage selects, and what it does to them.
    type: object
    required: [resourceRef]
    properties:
      resourceRef:
        description: "The kind of object, such as {apiGroup: v1, kind: Pod}."
        type: object
        required: [kind]
        properties:
          apiGroup: {description: The group with its version; v1 for Node and Pod., type: string}
          kind: {type: string, minLength: 1}
      selector:
        description: All of its parts must match. An empty one matches every object.
        type: object
        properties:
          matchLabels: &strings {type: object, additionalProperties: {type: string}}
          matchAnnotations: *strings
          matchExpressions:
            type: array
            items:
              type: object
              properties:
                key: &query {description: A jq query over the object., type: string}
                operator: &operator {type: string, title: an operator, enum: [In, NotIn, Exists, DoesNotExist]}
                values: &values {type: array, items: {type: string}}
                jq:
                  x-since: "0.7"
                  type: object
                  properties: {key: *query, operator: *operator, values: *values}
                cel: &expression
                  x-since: "0.7"
                  type: object
                  properties:
                    expression: {type: string}
      weight:
        description: Of several Stages that match, one is drawn by weight.
        type: integer
        minimum: 0
      weightFrom:
        x-since: "0.6"
        type: object
        properties: &sources {expressionFrom: *query, jq: *expression, cel: *expression}
      delay:
        description: The wait between the match and the action.
        type: object
        properties:
          durationMilliseconds: {type: integer, format: int64, minimum: 0}
          durationFrom: {type: object, properties: *sources}
          jitterDurationMilliseconds:
            description: The upper bound of a random wait, not an addition to the duration.
            type: integer
            format: int64
            minimum: 0
          jitterDurationFrom: {type: object, properties: *sources}
      immediateNextStage:
        description: Matches again at once, without waiting for a watch event.
        x-since: "0.2"
        type: boolean
      next:
        description: What to do, in the form that every release reads.
        type: object
        properties:
          statusTemplate: &template {type: string, format: go-template}
          statusSubresource: {type: string, x-since: "0.5"}
          statusPatchAs: &impersonation
            x-since: "0.5"
            type: object
            required: [username]
            properties:
              username: {type: string}
          delete: {type: boolean}
          event: &event
            type: object
            properties:
              type: {type: string, title: a type of event, enum: [Normal, Warning]}
              reason: {type: string}
              message: {type: string}
          finalizers: &finalizers
            type: object
            properties:
              add: &finalizerList
                type: array
                items:
                  type: object
                  properties:
                    value: {type: string}
              remove: *finalizerList
              empty: {type: boolean}
          patches:
            x-since: "0.6"
            type: array
            items: &patch
              type: object
              properties:
                subresource: {type: string}
                root: {type: string}
                template: *template
                type: &patchType {type: string, title: a type of patch, enum: [json, merge, strategic, apply]}
                impersonation: *impersonation
      steps:
        description: What to do, in order. It replaces next.
        x-since: "0.8"
        type: array
        items:
          type: object
          properties:
            patch: *patch
            event: *event
            finalizers: *finalizers
            delete: {type: boolean}
            apply:
              type: object
              properties:
                subresource: {type: string}
                template: *template
                type: *patchType
                impersonation: *impersonation
