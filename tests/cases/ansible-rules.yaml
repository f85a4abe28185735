- name: operators make it a shell task
  input: "- ansible.builtin.command: probe a | probe b chdir=/srv # count\n"
  fixed: "- ansible.builtin.shell: probe a | probe b chdir=/srv # count\n"
  finds: ["warning shell-syntax-without-shell: |"]

- name: pipefail needs bash
  input: "- shell:\n    cmd: set -o pipefail; probe a | probe b\n"
  finds: ["error bashism-under-sh: pipefail"]
  fixed: "- shell:\n    cmd: set -o pipefail; probe a | probe b\n    executable: /bin/bash\n"

- name: words in one item
  input: "- command:\n    argv: [probe --all, b]\n"
  finds: ["error words-in-one-item: probe --all"]
  fixed: "- command:\n    argv: [probe, --all, b]\n"

- name: a password between quotes
  input: "- shell: probe --password '{{ db_password }}'\n"
  finds: ["warning unquoted-interpolation: {{ db_password }}"]
  fixed: "- shell: probe --password {{ db_password | quote }}\n"

- name: writes a plain argv in free form
  input: '["probe", "a b", "-x"]'
  writes:
    ansible: "- name: Run probe\n  ansible.builtin.command: probe 'a b' -x\n"
    ansible/argv: "- name: Run probe\n  ansible.builtin.command:\n    argv:\n      - probe\n      - a b\n      - -x\n"
    ansible/shell: "- name: Run probe\n  ansible.builtin.shell: probe 'a b' -x\n"

- name: keeps a dollar and an option's name from the module
  input: '["probe", "$HOME", "chdir=x"]'
  writes:
    ansible: "- name: Run probe\n  ansible.builtin.command:\n    cmd: probe '$HOME' chdir=x\n    expand_argument_vars: false\n"

- name: keeps a Go template from Jinja
  input: '["probe", "{{ .Id }}"]'
  writes:
    ansible: "- name: Run probe\n  ansible.builtin.command: probe '{% raw %}{{ .Id }}{% endraw %}'\n"

- name: a carriage return beside a delimiter needs unsafe
  input: '["probe", "{{\r"]'
  writes:
    ansible: "- name: Run probe\n  ansible.builtin.command:\n    argv:\n      - probe\n      - !unsafe \"{{\\r\"\n"

- name: a bash script names bash
  input: "set -o pipefail\nprobe a | probe b\n"
  writes:
    ansible: |
      - name: Run the script
        ansible.builtin.shell:
          cmd: |
            set -o pipefail
            probe a | probe b
          executable: /bin/bash
