# Stands in for Tanzu's CRD. It has the defaults of ours and none of the fields that ours adds, so the server
# drops those, and keeps only secretRef of a status.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kappcontrollerconfigs.run.tanzu.vmware.com
spec:
  group: run.tanzu.vmware.com
  scope: Namespaced
  names: {kind: KappControllerConfig, plural: kappcontrollerconfigs}
  versions:
  - name: v1alpha3
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            properties:
              namespace: {type: string, default: tkg-system}
              kappController:
                type: object
                default: {}
                properties:
                  createNamespace: {type: boolean, default: false}
                  globalNamespace: {type: string, default: tkg-system}
                  deployment:
                    type: object
                    default: {}
                    properties:
                      hostNetwork: {type: boolean, default: true}
                      priorityClassName: {type: string, default: system-cluster-critical}
                      concurrency: {type: integer, default: 4}
                      apiPort: {type: integer, default: 10100}
                      metricsBindAddress: {type: string, default: "0"}
                      tolerations:
                        type: array
                        items: {type: object, additionalProperties: {type: string}}
                        default:
                        - {key: CriticalAddonsOnly, operator: Exists}
                        - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
                        - {effect: NoSchedule, key: node-role.kubernetes.io/master}
                        - {effect: NoSchedule, key: node.kubernetes.io/not-ready}
                        - {effect: NoSchedule, key: node.cloudprovider.kubernetes.io/uninitialized, value: "true"}
                  config:
                    type: object
                    properties:
                      caCerts: {type: string}
                      httpProxy: {type: string}
                      httpsProxy: {type: string}
                      noProxy: {type: string}
                      dangerousSkipTLSVerify: {type: string}
          status:
            type: object
            properties:
              secretRef: {type: string}
