apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: weakside
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: weakside}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 50}
  behavior:
    # Each pod that goes makes its feeds and tablets reconnect, so wait out half-time.
    scaleDown: {stabilizationWindowSeconds: 1800}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: weakside
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: weakside}
