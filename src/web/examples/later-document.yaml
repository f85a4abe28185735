apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - {name: web, image: nginx, command: [nginx, -g, daemon off;]}
---
apiVersion: v1
kind: Pod
metadata: {name: debug}
spec:
  containers:
    - {name: debug, image: busybox, command: [sleep, 3600]}
