# kubectl apply -k deploy. docs/deploy.md explains the routes and the sizes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sightline

resources:
  - kubernetes/namespace.yaml
  - kubernetes/replicas.yaml
  - kubernetes/gateway.yaml
  - kubernetes/network.yaml

# Add newName, with the place that you pushed the image to.
images:
  - name: sightline
    newTag: 0.1.0

replicas:
  - name: sightline
    count: 3

configMapGenerator:
  - name: settings
    literals:
      # The gateway's own name. Add any under which an ingress offers it.
      - SIGHTLINE_PUBLIC_HOSTS=gateway.sightline,gateway.sightline.svc,gateway.sightline.svc.cluster.local
      - SIGHTLINE_MAX_SESSIONS=12
  - name: traefik
    files: [traefik/traefik.yaml, traefik/routes.yaml]

# The gateway routes to as many replicas as there are.
replacements:
  - source: { kind: StatefulSet, name: sightline, fieldPath: spec.replicas }
    targets:
      - select: { kind: Deployment, name: gateway }
        fieldPaths: ["spec.template.spec.containers.[name=traefik].env.[name=REPLICAS].value"]
