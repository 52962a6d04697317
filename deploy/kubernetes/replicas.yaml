# A StatefulSet, because a session's id holds its replica's name, and the gateway must find the replica by that.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sightline
spec:
  serviceName: replicas
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app.kubernetes.io/name: sightline }
  template:
    metadata:
      labels: { app.kubernetes.io/name: sightline }
    spec:
      automountServiceAccountToken: false
      # They would be variables whose names begin with SIGHTLINE_, as the settings do.
      enableServiceLinks: false
      # A call may run for 90 s, and is let finish.
      terminationGracePeriodSeconds: 100
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # The runtime's own profile denies the namespaces that Chromium's sandbox needs. deploy/seccomp installs this one.
        seccompProfile: { type: Localhost, localhostProfile: sightline/sightline.json }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: sightline }
      containers:
        - name: sightline
          image: sightline
          ports:
            - { name: http, containerPort: 4870 }
          envFrom:
            - configMapRef: { name: settings }
          env:
            - name: SIGHTLINE_NODE_NAME
              valueFrom:
                fieldRef: { fieldPath: metadata.name }
            - name: SIGHTLINE_TOKEN
              valueFrom:
                secretKeyRef: { name: sightline, key: token }
          # The service replaces a browser that has died, so only its own silence is a reason to restart it.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { cpu: "2", memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            - { name: home, mountPath: /home/sightline }
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 2Gi }
        - name: home
          emptyDir: { sizeLimit: 64Mi }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 1Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: replicas
spec:
  clusterIP: None
  # A replica that is too busy for new work must keep its address, for the sessions that it has.
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: sightline }
  ports:
    - { name: http, port: 4870, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sightline
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: sightline }
