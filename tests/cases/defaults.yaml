# A default stays a variable's, or else the verdict says that it was written in.
- name: Puppet's empty default
  input: |
    class app ($mode = '') { exec { 'run': command => ['/bin/probe', "--mode=${mode}"] } }
  units:
    ansible: |
      - name: Run
        ansible.builtin.command:
          argv:
            - /bin/probe
            - --mode={{ mode | default('') }}
        changed_when: true
      = Same argv
    argv: |
      ["/bin/probe", "--mode="]
      = Same if `mode` keeps its default
- name: Terraform's empty default, as a word that vanishes
  input: |
    variable "flags" { default = "" }
    resource "terraform_data" "run" {
      provisioner "local-exec" { command = "/bin/probe ${var.flags} a" }
    }
  units:
    ansible: |
      - name: Run
        ansible.builtin.shell: /bin/probe {{ flags | default('') }} a
        changed_when: true
      = Same argv
- name: Ansible's empty default, in the environment
  input: |
    - name: Run
      command: /bin/probe
      environment: {MODE: "{{ mode | default('') }}"}
  units:
    puppet: |
      $mode = lookup('mode', default_value => '')

      exec { 'Run':
        command     => '/bin/probe',
        environment => ["MODE=${mode}"],
      }
      = Same argv
- name: Compose's empty default
  input: |
    services:
      app:
        command: [probe, "--mode=${MODE:-}"]
  verdicts:
    terraform-kubernetes: Same argv
    argv: Same if `MODE` keeps its default
- name: a default that decides a branch
  input: |
    - command: /bin/probe {% if force | default(false) %}--force{% endif %}
  verdicts:
    puppet: Same if `force` keeps its default
- name: a default that stays, and is also worked into an expression
  input: |
    variable "tier" { default = "web" }
    resource "terraform_data" "run" {
      provisioner "local-exec" { command = "/bin/probe ${var.tier} ${upper(var.tier)} | cat" }
    }
  verdicts:
    ansible: Same if `tier` keeps its default
- name: the default of a host's variable goes into a Secret, and not into the file
  input: |
    services:
      db:
        image: db:${TAG:-1}
        command: [probe]
        environment: {PASSWORD: "${PW:-secret}"}
  units:
    kubernetes: |
      image: db:1
      args: ["probe"]
      env:
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              name: db-env
              key: PW
      = Same if `TAG` keeps its default, and if the Secret `db-env` holds the source's `PW`
      = For the source's defaults, run `kubectl create secret generic db-env --from-literal=PW=secret`.
