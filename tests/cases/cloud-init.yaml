- name: Python prints the elements of a list
  input: |
    runcmd:
      - [probe, 3600, off, 1_000, 1.50, 1.0e+16, 2001-12-14t21:59:43.10-05:00]
  probes: [[probe, "3600", "False", "1000", "1.5", "1e+16", "2001-12-14 21:59:43.100000-05:00"]]
  finds:
    - "warning wrong-value-type: off"
    - "warning wrong-value-type: 1_000"
    - "warning wrong-value-type: 1.50"
    - "warning wrong-value-type: 1.0e+16"
    - "warning wrong-value-type: 2001-12-14t21:59:43.10-05:00"

- name: a mode loses its zero
  input: "runcmd:\n  - [probe, 0755, /srv]\n"
  finds: ["warning wrong-value-type: 0755"]
  fixed: "runcmd:\n  - [probe, \"0755\", /srv]\n"

- name: bootcmd and runcmd are separate scripts
  input: |
    #cloud-config
    bootcmd:
      - A=1
      - probe $A
    runcmd:
      - probe $A
  labels: [bootcmd 1, bootcmd 2, runcmd 1]
  probes: [[probe, "1"], [probe, {unknown: $A}]]

- name: one mapping stops the whole list
  input: |
    runcmd:
      - probe one
      - probe a: b
  argv: [null, null]
  finds: ["error yaml-colon: probe a: b"]

- name: a string for the list
  input: "runcmd: probe one\n"
  argv: [null]
  finds: ["error wrong-value-type: probe one"]
  fixed: "runcmd: [\"probe one\"]\n"

- name: braces are text without the header
  input: "#cloud-config\nruncmd:\n  - probe '{{ .Id }}'\n"
  probes: [[probe, "{{ .Id }}"]]

- name: and Jinja with it
  input: |
    ## template: jinja
    #cloud-config
    runcmd:
      - probe '{{ v1.region }}'
  format: cloud-init
  probes: [[probe, {unknown: "{{ v1.region }}"}]]

- name: a Go template under the header
  input: |
    ## template: jinja
    #cloud-config
    runcmd:
      - probe '{{ .Id }}'
  argv: [null]
  finds: ["error template-delimiter-clash: {{ .Id }}"]
  fixed: |
    ## template: jinja
    #cloud-config
    runcmd:
      - probe '{% raw %}{{ .Id }}{% endraw %}'

- name: a slip in the key
  input: "#cloud-config\nruncmds:\n  - probe\n"
  finds: ["warning misspelled-key: runcmds"]

- name: a bashism
  input: "runcmd:\n  - probe <<< text\n"
  finds: ["error bashism-under-sh: <<<"]
  fixed: "runcmd:\n  - [\"bash\", \"-c\", \"probe <<< text\"]\n"

- name: a unit and a crontab in write_files
  input: |
    #cloud-config
    write_files:
      - path: /etc/systemd/system/job.service
        content: |
          [Service]
          ExecStart=probe unit
      - path: /etc/cron.d/job
        content: |
          0 3 * * * root probe cron
      - path: /etc/motd
        content: ExecStart=probe neither
  probes: [[probe, unit], [probe, cron]]

- name: a list where a string would need quotes
  input: probe 'a b' yes
  writes:
    cloud-init: "runcmd:\n  - [probe, a b, \"yes\"]\n"
    cloud-init/string: "runcmd:\n  - probe 'a b' yes\n"

- name: command lines with no key
  input: "- |\n  probe a\n  probe b\n"
  probes: [[probe, a], [probe, b]]

- name: an operator in a list item
  input: "runcmd:\n  - [probe, a b, '>', /etc/x]\n"
  finds: ["warning shell-syntax-without-shell: >"]
  fixed: "runcmd:\n  - probe 'a b' > /etc/x\n"

- name: a whole line in a list item
  input: "runcmd:\n  - [probe --all]\n"
  finds: ["error words-in-one-item: probe --all"]
  fixed: "runcmd:\n  - [probe, --all]\n"

- name: a no-break space between brackets is part of its item
  input: "runcmd:\n  - [probe,\n    \u00a0 a]\n"
  probes: [[probe, "\u00a0 a"]]
  finds: ["error yaml-white-space: \u00a0"]
