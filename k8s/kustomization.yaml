# Create the Secrets `weakside` and `weakside-tls` first; docs/deployment.md gives the commands.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - network.yaml
  - scaling.yaml
  - redis.yaml
images:
  - name: weakside
    newName: registry.example.com/weakside
    newTag: 0.2.0
