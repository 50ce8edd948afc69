# Shared by all shards: games/ and play_by_play/ go in, analysis/ comes out.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: weakside-season
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 40Gi
