containers:
  - name: cache
    image: redis:7
    command: [redis-server, --appendonly, 'yes']
    livenessProb:
      exec:
        command: [redis-cli, ping]
