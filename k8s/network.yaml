apiVersion: v1
kind: Service
metadata:
  name: weakside
spec:
  selector: {app.kubernetes.io/name: weakside}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# Any replica serves any feed or viewer, so no affinity is needed. The proxy must pass Host on unchanged.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: weakside
  annotations:
    traefik.ingress.kubernetes.io/router.entrypoints: websecure # tokens must not travel over plain http
spec:
  ingressClassName: traefik
  tls:
    - hosts: [weakside.example.com]
      secretName: weakside-tls
  rules:
    - host: weakside.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: weakside
                port: {name: http}
