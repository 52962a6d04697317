# kubectl apply -k deploy/seccomp. It puts the profile on every node, where the kubelet looks for it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# Writing to a node is more than the namespace of the replicas allows.
namespace: kube-system

resources:
  - installer.yaml

configMapGenerator:
  - name: sightline-seccomp
    files: [sightline.json]
