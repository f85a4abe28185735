# Text that is close to one format and belongs to another, or to none.

- name: a step's text starts on the line after run
  input: |
    - name: Count
      run:
        probe a b
  format: github-actions
  probes: [[probe, a, b]]

- name: the same with run as the first key
  input: |
    steps:
      - run:
          probe a b
  format: github-actions
  probes: [[probe, a, b]]

- name: CircleCI has a mapping under run
  input: |
    - run:
        name: Count
        command: probe a b
  argv: []

- name: names and values
  input: |
    Port 22
    PermitRootLogin no
    Subsystem sftp /usr/lib/openssh/sftp-server
  argv: []

- name: names in lower case
  input: |
    bind 127.0.0.1
    daemonize yes
    dir /var/lib/redis
  argv: []

- name: names with dots
  input: |
    vm.swappiness=10
    net.ipv4.ip_forward=1
  argv: []

- name: blocks of settings
  input: |
    server {
      listen 80;
      location / {
        root /srv/www;
      }
    }
  argv: []

- name: commands of bare words are still a script
  input: |
    cargo build
    terraform init
    Xvfb :99
    probe 5
  format: shell
  probes: [[probe, "5"]]

- name: a makefile that includes another before its first recipe
  input: "all: app\n-include config.mak\napp:\n\tprobe a\n"
  format: make
  probes: [[probe, a]]

- name: a recipe without its rule
  input: "\t@probe 'a$$b'\n\tprobe c\n"
  format: make
  probes: [[probe, a$b], [probe, c]]

- name: a line of a recipe that has lost its tab
  input: "@probe $$1 || probe failed\n"
  format: make

- name: input from a process substitution under dash
  input: "#!/bin/sh\nwhile read a; do probe; done < <(probe)\n"
  host: debian-12
  finds: ["error bashism-under-sh: <("]

- name: Salt runs the ID where the name is no string
  input: |
    probe id:
      cmd.run:
        - name: [probe, a]
  probes: [[probe, id]]
  finds: ["error wrong-value-type: [probe, a]"]

- name: ansible-core 2.18 empties a mapping in an unsafe list
  input: |
    - command:
        argv: !unsafe [probe, {a: b}]
  tool: ansible=2.18
  probes: [[probe, "{}"]]
  finds: ["warning wrong-value-type: {a: b}"]

- name: ansible-core 2.18 renders an action in spite of its !unsafe
  input: |
    - action: !unsafe "command probe {# note #}"
    - command: !unsafe "probe {# note #}"
  tool: ansible=2.18
  probes: [[probe], [probe, "{#", note, "#}"]]

- name: ansible-core 2.18 hands an empty raw line to the shell
  input: |
    - raw: "{% if flag %}probe{% endif %}"
      vars: {flag: false}
  tool: ansible=2.18
  argv: [[/bin/sh, -c, ""]]
