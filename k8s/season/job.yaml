# A season over eight pods. Each takes every eighth file; the last to finish leaves the whole tables.
apiVersion: batch/v1
kind: Job
metadata:
  name: weakside-season
  labels:
    app.kubernetes.io/name: weakside-season
spec:
  completionMode: Indexed
  completions: 8 # the same as the count in --shard
  parallelism: 8
  backoffLimitPerIndex: 3 # a new pod resumes where the old one stopped
  podFailurePolicy:
    rules:
      - action: Ignore # an eviction is not the shard's fault
        onPodConditions:
          - type: DisruptionTarget
            status: "True"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: weakside-season
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: analyze
          image: weakside:0.2.0
          command: [weakside]
          args:
            - analyze
            - /season/games
            - --pbp=/season/play_by_play
            - --out=/season/analysis
            - --shard=$(SHARD)/8
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
          resources: # one worker runs for each core of the limit
            requests: {cpu: "2", memory: 3Gi}
            limits: {cpu: "2", memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: season, mountPath: /season}
      volumes:
        - name: season
          persistentVolumeClaim:
            claimName: weakside-season
