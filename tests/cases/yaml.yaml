# Faults of YAML itself, which every YAML tool shares.

- name: a broken item leaves the others readable
  input: |
    runcmd:
      - probe one
      - 'probe 's/a/b/' x'
      - probe -H "a: b" -H "c: d"
      - probe two
  probes: [[probe, one], [probe, two]]
  finds:
    - "error yaml-quote-nesting: 'probe 's/a/b/' x'"
    - 'error yaml-colon: probe -H "a: b" -H "c: d"'
  fixed: |
    runcmd:
      - probe one
      - |-
        probe 's/a/b/' x
      - 'probe -H "a: b" -H "c: d"'
      - probe two

- name: quotes inside quotes in a flow list
  input: |
    command: ["sh", "-c", "probe "a b" c"]
  argv: [null]
  finds: ['error yaml-quote-nesting: "probe "a b" c"']
  fixed: |
    command: ["sh", "-c", 'probe "a b" c']

- name: a quoted program with arguments after it
  input: |
    runcmd:
      - "/opt/bin/probe" --check
  finds: ['error yaml-quote-nesting: "/opt/bin/probe" --check']
  fixed: |
    runcmd:
      - '"/opt/bin/probe" --check'

- name: a colon makes a mapping, and the comment after it stays
  input: |
    runcmd:
      - probe note: done # last
  argv: [null]
  finds: ["error yaml-colon: probe note: done"]
  fixed: |
    runcmd:
      - "probe note: done" # last

- name: a colon at the end
  input: |
    runcmd:
      - probe disks:
  finds: ["error yaml-colon: probe disks:"]
  fixed: |
    runcmd:
      - "probe disks:"

- name: a comment inside shell quotes
  input: |
    runcmd:
      - probe "build #42" now
  fixed: |
    runcmd:
      - 'probe "build #42" now'
  finds: ['error yaml-comment: probe "build #42" now']

- name: a real comment is no fault
  input: |
    runcmd:
      - probe "a" # it's fine
  probes: [[probe, a]]
  finds: []

- name: reserved first characters
  input: |
    runcmd:
      - [ -f /a ] || probe
      - `which probe` x
      - probe last
  probes: [[probe, last]]
  finds:
    - "error yaml-special-character: [ -f /a ] || probe"
    - "error yaml-special-character: `which probe` x"
  fixed: |
    runcmd:
      - "[ -f /a ] || probe"
      - "`which probe` x"
      - probe last

- name: a pattern is not an alias
  input: |
    command:
      - probe
      - *.log
  finds: ["error yaml-special-character: *.log"]
  fixed: |
    command:
      - probe
      - "*.log"

- name: a question mark in brackets
  input: |
    command: [probe, /v1?all=1, -s]
  finds: ["error yaml-special-character: /v1?all=1"]
  fixed: |
    command: [probe, "/v1?all=1", -s]

- name: a negation is taken for a tag
  input: |
    runcmd:
      - ! probe a
  finds: ["warning yaml-special-character: ! probe a"]
  fixed: |
    runcmd:
      - "! probe a"

- name: unknown escapes
  input: |
    command: [probe, "^v\d+\.\d"]
  argv: [null]
  finds: ['error host-string-escape: \d']
  fixed: |
    command: [probe, "^v\\d+\\.\\d"]

- name: a word boundary becomes a backspace
  input: |
    command: [probe, "\bword"]
  argv: [[probe, "\bword"]]
  finds: ['warning host-string-escape: \b']
  fixed: |
    command: [probe, "\\bword"]

- name: a folded backslash
  input: |
    runcmd:
      - >
        probe a \
        --all
  probes: [[probe, a, " --all"]]
  finds: ['warning yaml-folding: probe a \']
  fixed: |
    runcmd:
      - |
        probe a \
        --all

- name: a kept newline strands an option
  input: |
    runcmd:
      - >
        probe a
          --all
  finds: ["warning yaml-folding: --all"]
  fixed: |
    runcmd:
      - >
        probe a
        --all

- name: a kept newline after an operator is fine
  input: |
    runcmd:
      - >
        probe a &&
          probe b
  probes: [[probe, a], [probe, b]]
  finds: []

- name: a folded comment swallows the command
  input: |
    runcmd:
      - >
        # first
        probe a
  probes: []
  finds: ["warning yaml-folding: # first"]

- name: tabs as indentation
  input: "runcmd:\n  - probe a\n\t- probe b\n"
  finds: ["error yaml-white-space: \t"]
  fixed: "runcmd:\n  - probe a\n  - probe b\n"

- name: no-break spaces as indentation
  input: "runcmd:\n\u00a0 - probe a\n\u00a0\u00a0-\u00a0probe b\n"
  argv: [null, null]
  finds: ["error yaml-white-space: \u00a0"]
  fixed: "runcmd:\n  - probe a\n  - probe b\n"

- name: half-typed brackets
  input: |
    containers:
      - name: a
        command: [probe, one
      - name: b
        command: [probe, two]
  argv: [null, [probe, two]]
  finds: ["error syntax-error: [probe, one"]

- name: half-typed quotes
  input: |
    runcmd:
      - "probe one
      - probe "two"
  probes: [[probe, two]]
  finds: ['error syntax-error: "probe one']

- name: anchors, merges and a duplicate key
  input: |
    services:
      a: &base
        image: x
        command: [probe, first]
        command: &words [probe, second]
      b:
        <<: *base
      c:
        <<: *base
        command: [probe, own]
      d:
        entrypoint: *words
  argv: [[probe, second], [probe, second], [probe, own], [probe, second]]

- name: an alias whose anchor was not pasted
  input: |
    command: [probe, *flags]
  argv: [[probe, {unknown: "*flags"}]]
  finds: ["note not-modelled: *flags"]

- name: aliases that multiply
  input: |
    a: &a [x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x]
    b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
    c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
    d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
    command: [probe, *d]
  argv: [null]
  finds: ["note limit: *d"]

- name: a fix keeps CRLF
  input: "command:\r\n  - probe --port 80\r\n"
  finds: ["error words-in-one-item: probe --port 80"]
  fixed: "command:\r\n  - probe\r\n  - --port\r\n  - \"80\"\r\n"

- name: a key out of line is no fault of its value
  input: "containers:\n  - command: [probe]\n     args: [b]\n  - command: [probe, c]\n"
  argv: [null, [probe, c]]
  finds: ["error syntax-error: args: [b]"]

- name: a colon on a later line of a plain scalar
  input: "runcmd:\n  - probe \"a\n    b: c\"\n"
  finds: ["error yaml-colon: probe \"a\n    b: c\""]
  fixed: "runcmd:\n  - 'probe \"a b: c\"'\n"
