containers:
  - name: greeter
    image: busybox
    env:
      - {name: WHO, value: world}
    command: [sh, -c]
    args: ['echo "$(WHO)" "$WHO" "$$(hostname)"']
