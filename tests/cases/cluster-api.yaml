# From the bootstrap provider's and clusterctl's documented rules.

- name: the commands around kubeadm share a script
  input: |
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    spec:
      kubeadmConfigSpec:
        postKubeadmCommands: [probe post $A]
        preKubeadmCommands: [A=1]
        bootCommands: [probe boot]
  format: cluster-api
  labels: [bootCommands 1, preKubeadmCommands 1, postKubeadmCommands 1]
  probes: [[probe, boot], [probe, post, "1"]]

- name: metadata comes from Jinja
  input: |
    preKubeadmCommands:
      - probe "{{ ds.meta_data.hostname }}" 'a\b'
  values: {ds_meta_data_hostname: node-1}
  probes: [[probe, node-1, 'a\b']]

- name: a block across commands
  input: |
    preKubeadmCommands:
      - "{% if false %}probe a"
      - probe b
      - "{% endif %}probe c"
  probes: [[probe, c]]

- name: double quotes in a tag are backslashed
  input: |
    preKubeadmCommands:
      - probe {{ ds["id"] }}
  argv: [null]
  fixed: |
    preKubeadmCommands:
      - probe {{ ds['id'] }}
  finds: ['warning syntax-error: {{ ds["']

- name: a length opens a comment, and stops every command
  input: |
    preKubeadmCommands:
      - probe first
      - probe ${#name}
  argv: [null, null]
  finds: ["warning template-delimiter-clash: {#name}"]

- name: Ignition has bash and no Jinja
  input: |
    kind: KubeadmConfig
    spec:
      format: ignition
      preKubeadmCommands:
        - probe '{{ .Id }}' {a,b}
  argv: [[/bin/bash, /etc/kubeadm.sh]]
  probes: [[probe, "{{ .Id }}", a, b]]

- name: Ignition has no bootCommands
  input: |
    format: ignition
    bootCommands: [probe]
  argv: [null]
  finds: ["error syntax-error: bootCommands"]

- name: a template
  input: |
    kind: KubeadmConfigTemplate
    metadata:
      name: ${CLUSTER_NAME}-md
    spec:
      template:
        spec:
          preKubeadmCommands:
            - A=1
            - probe "${VERSION}" ${MODE:=fast} $${A} $A
  probes: [[probe, {unknown: "${VERSION}"}, fast, "1", "1"]]

- name: a template takes the script's variable
  input: |
    kind: KubeadmConfig
    metadata:
      name: ${CLUSTER_NAME}
    spec:
      preKubeadmCommands:
        - ARCH=$(uname -m)
        - probe "${ARCH}"
  finds: ["warning outer-layer-expands: ${ARCH}"]
  fixed: |
    kind: KubeadmConfig
    metadata:
      name: ${CLUSTER_NAME}
    spec:
      preKubeadmCommands:
        - ARCH=$(uname -m)
        - probe "$${ARCH}"

- name: there is no list form
  input: "preKubeadmCommands:\n  - [probe, a]\n"
  argv: [null]
  finds: ["error wrong-value-type: [probe, a]"]

- name: a slip in the key
  input: "kind: KubeadmConfig\nspec:\n  preKubeAdmCommands: [probe]\n"
  finds: ["warning misspelled-key: preKubeAdmCommands"]

- name: workloads in the same stream
  input: |
    apiVersion: v1
    kind: Pod
    spec:
      containers: [{name: a, command: [probe, pod]}]
    ---
    apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
    kind: KubeadmConfig
    spec:
      postKubeadmCommands: [probe node]
  probes: [[probe, pod], [probe, node]]

- name: a Go template is protected
  input: probe --format '{{.Id}}'
  writes:
    cluster-api: "postKubeadmCommands:\n  - probe --format '{% raw %}{{.Id}}{% endraw %}'\n"
