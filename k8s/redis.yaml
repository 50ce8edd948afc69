apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: weakside-redis
spec:
  serviceName: weakside-redis
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: weakside-redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: weakside-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7.4-alpine
          # Each write is on disk before its ack.
          # A full Redis refuses writes and loses nothing. The limit leaves room for rewriting its log.
          args: [redis-server, --appendonly, "yes", --appendfsync, always, --save, "",
                 --maxmemory, 6gb, --maxmemory-policy, noeviction, --requirepass, $(REDISCLI_AUTH)]
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: weakside, key: redis-password}
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            exec: {command: [sh, -c, redis-cli ping | grep -q PONG]}
            periodSeconds: 2
          livenessProbe:
            tcpSocket: {port: redis}
          resources:
            requests: {cpu: 500m, memory: 8Gi}
            limits: {cpu: "2", memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: games, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: games
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 30Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: weakside-redis
spec:
  selector: {app.kubernetes.io/name: weakside-redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: weakside-redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: weakside-redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: weakside}
      ports:
        - port: redis
