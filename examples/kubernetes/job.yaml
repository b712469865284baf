# One group of a plan, built without privileges, as the "restricted" pod security level requires.
# submit.sh creates a copy for each group. To use it alone, replace the images and OWNER/NAME.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tfwheel
  labels:
    app.kubernetes.io/name: tfwheel
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 100Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: tfwheel
  labels:
    app.kubernetes.io/name: tfwheel
spec:
  # Each new pod resumes from the cache on the volume.
  backoffLimit: 2
  podFailurePolicy:
    rules:
      - action: Ignore # evicted, or its node was drained
        onPodConditions:
          - {type: DisruptionTarget, status: "True"}
      - action: FailJob # invalid request, so a retry would fail too
        onExitCodes:
          operator: In
          values: [2]
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tfwheel
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      nodeSelector:
        kubernetes.io/arch: amd64
      securityContext:
        runAsNonRoot: true
        # OpenShift assigns these two itself: leave them out there.
        runAsUser: 1001
        fsGroup: 1001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      # A builder image contains one Python, so each cell has a container. They run sequentially and share the compile.
      initContainers:
        - name: build
          image: registry.example.com/tfwheel/builder:tf1.9.0-py3.6-fedora28.v3
          imagePullPolicy: Always
          command: [tfwheel, build-matrix, --runner=host, --cache-dir=/work/cache, --cache-size=80GiB, --out=/work/dist]
          args: [--python, "3.6", --tensorflow, "1.9"]
          # tfwheel derives the number of compiler jobs from the limits.
          resources:
            requests: {cpu: "8", memory: 24Gi}
            limits: {cpu: "8", memory: 24Gi}
          securityContext: &unprivileged
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts: &mounts
            - {name: work, mountPath: /work}
      # Only this container has the token, and it runs nothing from TensorFlow's source.
      containers:
        - name: publish
          image: registry.example.com/tfwheel/builder:tf1.9.0-py3.6-fedora28.v3
          command: [tfwheel, publish, /work/dist]
          args: [--to, OWNER/NAME]
          env:
            - name: GITHUB_TOKEN
              valueFrom:
                secretKeyRef: {name: tfwheel, key: github-token}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {cpu: "2", memory: 512Mi}
          securityContext: *unprivileged
          volumeMounts: *mounts
      volumes:
        - name: work
          persistentVolumeClaim:
            claimName: tfwheel
