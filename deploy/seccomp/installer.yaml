apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: sightline-seccomp
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: sightline-seccomp }
  template:
    metadata:
      labels: { app.kubernetes.io/name: sightline-seccomp }
    spec:
      automountServiceAccountToken: false
      nodeSelector: { kubernetes.io/os: linux }
      securityContext:
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        - name: copy
          image: busybox:1.37
          command: [cp, /profile/sightline.json, /node/sightline.json]
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: profile, mountPath: /profile }
            - { name: node, mountPath: /node }
      # A DaemonSet must keep something running. This has no access to the node.
      containers:
        - name: pause
          image: registry.k8s.io/pause:3.10
          securityContext: *confined
          resources:
            limits: { cpu: 10m, memory: 16Mi }
      volumes:
        - name: profile
          configMap: { name: sightline-seccomp }
        - name: node
          hostPath: { path: /var/lib/kubelet/seccomp/sightline, type: DirectoryOrCreate }
