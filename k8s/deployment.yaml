apiVersion: apps/v1
kind: Deployment
metadata:
  name: weakside
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: weakside}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: weakside}
    spec:
      # Otherwise the Service below would set WEAKSIDE_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: weakside}
      containers:
        - name: weakside
          image: weakside
          args: [serve]
          ports:
            - {name: http, containerPort: 8000}
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: weakside, key: redis-password}
            - name: WEAKSIDE_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@weakside-redis:6379
            - name: WEAKSIDE_FEED_TOKEN
              valueFrom:
                secretKeyRef: {name: weakside, key: feed-token}
            - name: WEAKSIDE_VIEW_TOKEN
              valueFrom:
                secretKeyRef: {name: weakside, key: view-token}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 4
          lifecycle:
            # Lets the ingress stop sending here before the sockets close and their clients reconnect.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            # Live games use one core. The second is for summaries, so that they never throttle the first.
            requests: {cpu: "1", memory: 768Mi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
