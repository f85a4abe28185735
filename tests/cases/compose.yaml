- name: a value is split with the string, and not in a list
  input: |
    services:
      a: {command: probe $V "$V"}
      b: {command: [probe, $V]}
  values: {V: a b}
  argv: [[probe, a, b, a b], [probe, a b]]

- name: an unset variable is unknown
  input: "services:\n  a:\n    command: [probe, '${V}', '${W:?needed}', '${X:+y}']\n"
  argv: [[probe, {unknown: "${V}"}, {unknown: "${W:?needed}"}, ""]]

- name: a redirection is cut with its descriptor
  input: "services:\n  a:\n    command: probe a 2>/dev/null\n"
  argv: [[probe, a]]
  finds: ["error shell-syntax-without-shell: 2>/dev/null"]
  fixed: "services:\n  a:\n    command: [\"sh\", \"-c\", \"probe a 2>/dev/null\"]\n"

- name: the fix keeps variables and doubled dollars
  input: "services:\n  a:\n    command: probe ${V:-d} && probe $$HOME\n"
  finds: ["error shell-syntax-without-shell: && probe $$HOME"]
  fixed: "services:\n  a:\n    command: [\"sh\", \"-c\", \"probe ${V:-d} && probe $$HOME\"]\n"

- name: a shell's own expansion is rejected
  input: "services:\n  a:\n    command: [sh, -c, 'probe ${V%.*}']\n"
  argv: [null]
  finds: ["error outer-layer-expands: ${V%.*}"]
  fixed: "services:\n  a:\n    command: [sh, -c, 'probe $${V%.*}']\n"

- name: the script's own variable
  input: "services:\n  a:\n    command: sh -c 'for n in 1 2; do probe $n; done'\n"
  finds: ["warning outer-layer-expands: $n"]
  fixed: "services:\n  a:\n    command: sh -c 'for n in 1 2; do probe $$n; done'\n"

- name: a variable that is passed through is fine
  input: |
    services:
      a:
        environment: ["USER=${USER}", NAME]
        healthcheck:
          test: probe "$USER" "$NAME"

- name: health checks
  input: |
    services:
      a: {healthcheck: {test: probe a || exit 1}}
      b: {healthcheck: {test: [CMD, probe, b]}}
      c: {healthcheck: {test: [NONE]}}
      d: {healthcheck: {test: probe d, disable: true}}
  labels: [a healthcheck, b healthcheck]
  argv: [[/bin/sh, -c, probe a || exit 1], [probe, b]]

- name: an operator after CMD
  input: "healthcheck:\n  test: [CMD, probe, '||', exit, '1']\n"
  format: compose
  finds: ["warning shell-syntax-without-shell: ||"]
  fixed: "healthcheck:\n  test: [CMD-SHELL, probe || exit 1]\n"

- name: a whole line after CMD
  input: "healthcheck:\n  test: [\"CMD\", \"probe -f /ready\"]\n"
  finds: ["error words-in-one-item: probe -f /ready"]
  fixed: "healthcheck:\n  test: [\"CMD\", \"probe\", \"-f\", \"/ready\"]\n"

- name: a test without its form
  input: "healthcheck:\n  test: [probe, a]\n"
  argv: [null]
  finds: ["error syntax-error: [probe, a]"]
  fixed: "healthcheck:\n  test: [CMD, probe, a]\n"

- name: a string after a shell entrypoint is split
  input: "services:\n  a:\n    entrypoint: [sh, -c]\n    command: probe a b\n"
  probes: [[probe]]
  finds: ["warning sh-c-extra-arguments: a b"]
  fixed: "services:\n  a:\n    entrypoint: [sh, -c]\n    command: \"'probe a b'\"\n"

- name: options alone follow the image's entrypoint
  input: "services:\n  a:\n    command: --port 80\n"
  argv: [[{unknown: <image ENTRYPOINT>}, --port, "80"]]

- name: numbers are rejected, and yes is not
  input: "services:\n  a: {command: [probe, 1]}\n  b: {command: [probe, yes]}\n"
  argv: [null, [probe, "yes"]]
  finds: ["error wrong-value-type: 1"]

- name: hooks
  input: "services:\n  a:\n    post_start:\n      - command: probe up\n"
  argv: [[probe, up]]

- name: dollars are doubled
  input: probe "$HOME" | probe b
  writes:
    compose/healthcheck: |
      healthcheck:
        test: ["CMD-SHELL", 'probe "$$HOME" | probe b']

- name: an operator is taken for an anchor
  input: "services:\n  a:\n    command: [probe, && b, :c]\n"
  argv: [[probe, b, ":c"]]
  finds: ["warning yaml-special-character: && b"]
