- name: every spelling
  input: |
    - hosts: localhost
      gather_facts: false
      tasks:
        - command: probe 1
        - ansible.builtin.command: {cmd: probe 2}
        - ansible.legacy.command: {argv: [probe, '3']}
        - command:
          args: {cmd: probe 4}
        - action: shell probe 5
        - local_action: {module: command probe 6}
        - block:
            - shell: probe 7
          rescue: []
          always:
            - raw: probe 8
      handlers:
        - {name: last, shell: probe 9}
  format: ansible
  probes: [[probe, '1'], [probe, '2'], [probe, '3'], [probe, '4'], [probe, '5'], [probe, '6'], [probe, '7'], [probe, '8'], [probe, '9']]

- name: a task without its dash
  input: |
    name: Count
    shell: probe a | probe b
    register: count
  format: ansible
  labels: [Count]
  argv: [[/bin/sh, -c, probe a | probe b]]

- name: another module's shell and command are not tasks
  input: |
    - user: {name: deploy, shell: /bin/bash}
      become: true
    - community.docker.docker_container: {name: web, command: serve --all}
  format: ansible
  argv: []

- name: the innermost vars win, and are rendered where they are used
  input: |
    - hosts: localhost
      vars: {a: play, b: play, c: "{{ a }}-{{ b }}"}
      tasks:
        - vars: {a: block}
          block:
            - command: probe {{ a }} {{ c }}
              vars: {b: task}
        - command: probe {{ c }}
  probes: [[probe, block, block-task], [probe, play-play]]

- name: a registered name or a conditional fact outranks vars
  input: |
    - command: probe 1
      register: a
    - set_fact: {b: fact}
      when: wanted
    - set_fact: {c: fact}
    - command: probe {{ a | quote }} {{ b | quote }} {{ c }}
      vars: {a: x, b: x, c: x}
  argv: [[probe, '1'], [probe, {unknown: '{{ a | quote }}'}, {unknown: '{{ b | quote }}'}, fact]]

- name: the user's value passes through filters
  input: "- command: probe {{ name | upper | quote }} {{ port | default(80) }} {{ other }}\n"
  values: {name: a b}
  argv: [[probe, A B, '80', {unknown: '{{ other }}'}]]

- name: a variable that refers to itself is unknown
  input: |
    - command: probe {{ a }}
      vars: {a: "{{ a }}"}
  argv: [[probe, {unknown: '{{ a }}'}]]

- name: a condition that is not known is one hole
  input: |
    - shell: |
        {% if fast %}
        probe quick
        {% endif %}
        probe after
  probes: [[probe, after]]

- name: loops
  input: |
    - command: probe {{ i }} {{ pair.key }} {{ pair.value }}
      with_dict: {a: 1, b: 2}
      loop_control: {loop_var: pair, index_var: i}
    - command: probe {{ item }}
      with_items: [[x, y], z]
  probes: [[probe, '0', a, '1'], [probe, '1', b, '2'], [probe, x], [probe, y], [probe, z]]

- name: a loop over what is not known takes one turn
  input: |
    - command: {argv: [probe, "{{ item }}"]}
      loop: "{{ packages }}"
  argv: [[probe, {unknown: '{{ item }}'}]]

- name: omit drops an item
  input: |
    - command: {argv: [probe, "{{ flag | default(omit) }}", b]}
  probes: [[probe, b]]

- name: module defaults choose the shell
  input: |
    - module_defaults:
        ansible.builtin.shell: {executable: /bin/bash}
      block:
        - shell: set -o pipefail; probe a
  argv: [[/bin/bash, -c, set -o pipefail; probe a]]

- name: the module expands a tilde and the login's variables
  input: "- command: probe ~/x a~ $HOME/y $UNSET_HERE\n"
  argv: [[probe, {unknown: ~/x}, a~, {unknown: $HOME/y}, $UNSET_HERE]]

- name: an apostrophe in a comment
  input: |
    - name: Sync
      shell: |
        # don't skip
        probe 'a'
      register: out
  argv: [null]
  finds: ["error ansible-splitter: '"]
  fixed: |
    - name: Sync
      shell:
        cmd: |
          # don't skip
          probe 'a'
      register: out

- name: an assignment that the splitter takes
  input: |
    - shell: |
        creates=3
        probe "$creates"
  finds: ["warning ansible-splitter: creates=3"]
  fixed: |
    - shell:
        cmd: |
          creates=3
          probe "$creates"

- name: an escaped space that the splitter drops
  input: "- shell: probe -d \\  -f 1\n"
  probes: [[probe, -d, -f, '1']]
  finds: ['warning ansible-splitter: \']
  fixed: "- shell:\n    cmd: probe -d \\  -f 1\n"

- name: Go actions that Jinja could read go into the raw block too
  input: |
    - command: probe -f '{{range .Mounts}}{{.Source}} {{end}}' {{ n }}
      vars: {n: 1}
  finds: ["error template-delimiter-clash: {{range .Mounts}}{{.Source}} {{end}}"]
  fixed: |
    - command: probe -f '{% raw %}{{range .Mounts}}{{.Source}} {{end}}{% endraw %}' {{ n }}
      vars: {n: 1}

- name: a raw block at the end of a line keeps the newline
  input: |
    - shell: |
        probe -f {{.Id}}
        probe b
  finds: ["error template-delimiter-clash: {{.Id}}"]
  fixed: |
    - shell: |
        probe -f {% raw %}{{.Id}}{% endraw +%}
        probe b

- name: an array's length fails the splitter and then Jinja
  input: "- shell: a=xy; probe ${#a}\n"
  finds: ["error template-delimiter-clash: {#a}"]
  fixed: "- shell:\n    cmd: a=xy; probe ${% raw %}{#a}{% endraw %}\n"

- name: a slip in Jinja is no clash
  input: "- command: {cmd: 'probe {{ name | }}'}\n"
  finds: ["error syntax-error: {{ name | }}"]

- name: an unclosed quote for shlex
  input: "- command: {cmd: probe it's}\n"
  argv: [null]
  finds: ["error syntax-error: '"]

- name: values that YAML retypes
  input: "- command: {argv: [probe, 0755, 80, yes]}\n"
  finds: ["warning wrong-value-type: 0755", "warning wrong-value-type: yes"]
  fixed: "- command: {argv: [probe, \"0755\", 80, \"yes\"]}\n"

- name: a boolean as the command
  input: "- name: Nothing\n  command: true\n"
  finds: ["error wrong-value-type: true"]
  fixed: "- name: Nothing\n  command: \"true\"\n"

- name: a list as the command
  input: "- ansible.builtin.command:\n    - probe\n    - a\n"
  finds: ["error wrong-value-type: - probe\n    - a"]
  fixed: "- ansible.builtin.command:\n    argv:\n      - probe\n      - a\n"

- name: an option beside the module
  input: "- command: probe a\n  chdir: /srv\n"
  finds: ["error syntax-error: chdir"]
  fixed: "- command: probe a\n  args:\n    chdir: /srv\n"

- name: warn is gone
  input: "- command: probe a\n  args:\n    warn: false\n- shell: probe b warn=no\n"
  finds: ["error syntax-error: warn", "error syntax-error: warn"]
  fixed: "- command: probe a\n- shell: probe b\n"

- name: misspelled keys
  input: "- ansible.builtin.comand: probe a\n- shell: {cmd: probe b, chdr: /srv}\n"
  finds: ["warning misspelled-key: ansible.builtin.comand", "error misspelled-key: chdr"]
  fixed: "- ansible.builtin.command: probe a\n- shell: {cmd: probe b, chdir: /srv}\n"

- name: the module expands a variable before the script sets it
  input: |
    - command: sh -c 'MODE=new; probe $MODE'
      environment: {MODE: old}
  probes: [[probe, old]]
  finds: ["warning outer-layer-expands: $MODE"]
  fixed: |
    - command: sh -c 'MODE=new; probe $MODE'
      environment: {MODE: old}
      args:
        expand_argument_vars: false
