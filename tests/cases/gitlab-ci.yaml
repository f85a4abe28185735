- name: before_script shares a shell with script, and after_script does not
  input: |
    stages: [build]
    build:
      before_script: [v=1]
      script:
        - probe "$v"
      after_script:
        - probe "$v"
  format: gitlab-ci
  labels: [build, build after_script]
  argv: [[bash], [bash]]
  probes: [[probe, '1'], [probe, {unknown: $v}]]

- name: anchors, nested lists and references flatten
  input: |
    .lines: &lines [probe 1, [probe 2]]
    .setup:
      script: [probe 3]
    build:
      image: debian:12
      script:
        - *lines
        - !reference [.setup, script]
        - probe 4
  labels: [build]
  argv: [[bash]]
  probes: [[probe, '1'], [probe, '2'], [probe, '3'], [probe, '4']]

- name: extends, default and inherit
  input: |
    variables: {A: top, B: "$A/$$x"}
    default:
      before_script: [probe first]
    .base:
      variables: {A: base}
      script: ['probe "$A" "$B"']
    one:
      extends: .base
    two:
      extends: [.base]
      inherit: {default: false}
      variables: {A: two}
  labels: [one, two]
  probes: [[probe, first], [probe, base, base/$x], [probe, two, two/$x]]

- name: a template that no job uses is still read
  input: ".lint:\n  script:\n    - probe a\n"
  format: gitlab-ci
  labels: [.lint]

- name: a bare script
  input: "script:\n  - probe $[[ inputs.target ]]\n"
  format: gitlab-ci
  probes: [[probe, {unknown: '$[[ inputs.target ]]'}]]

- name: a matrix overrides a variable
  input: |
    test:
      variables: {V: "1"}
      parallel:
        matrix: [{V: ["2", "3"]}]
      script: ['probe "$V"']
  probes: [[probe, {unknown: $V}]]

- name: a reference that leads back to itself ends
  input: "build:\n  script:\n    - !reference [build, script]\n    - !reference [build, script]\n"
  labels: [build]

- name: a boolean is no entry
  input: "build:\n  script:\n    - true\n"
  argv: [null]
  finds: ["error wrong-value-type: true"]
  fixed: "build:\n  script:\n    - \"true\"\n"

- name: a backslash does not reach the next entry
  input: "build:\n  script:\n    - probe a \\\n    - --all\n"
  finds: ['warning script-entry-boundary: \']
  fixed: "build:\n  script:\n    - |-\n      probe a \\\n      --all\n"

- name: writes one entry
  input: '["probe", "a: b"]'
  writes:
    gitlab-ci: "script:\n  - \"probe 'a: b'\"\n"

- name: a PowerShell job is not read as bash
  input: "build:\n  script:\n    - $env:CACHE = (Resolve-Path cache).Path\n"
  format: gitlab-ci
  argv: [[{unknown: <PowerShell>}]]

- name: the runner's options carry over
  input: "build:\n  script:\n    - probe a\n    - probe b\n"
  writes:
    github-actions: "run: |\n  set -eo pipefail\n  probe a\n  probe b\n"
