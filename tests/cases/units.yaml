# Whole units as equivalents. The real tools judge the same behaviour in tests/conformance/units.
- name: a guard is a check task, under the same file test and user
  input: "exec { 'init': command => '/bin/probe init', unless => '/bin/probe ok', creates => '/done', user => 'app' }"
  units:
    ansible: |
      - name: "Check for: Init"
        ansible.builtin.command:
          cmd: /bin/probe ok
          creates: /done
        become: true
        become_user: app
        register: init_check
        changed_when: false
        failed_when: false
        check_mode: false

      - name: Init
        ansible.builtin.command:
          cmd: /bin/probe init
          creates: /done
        become: true
        become_user: app
        when: init_check.rc != 0
      = Same argv
    cloud-init: |
      runcmd:
        - |-
          if [ ! -e /done ] && ! runuser -u app -- /bin/probe ok; then
            runuser -u app -- /bin/probe init
          fi
      = Same programs, through a shell
- name: the search path, the statuses and the tries
  input: "exec { 'gems': command => 'probe install', path => ['/opt/shims'], returns => [0, 2], tries => 3 }"
  units:
    ansible: |
      - name: Gems
        ansible.builtin.command: probe install
        environment:
          PATH: /opt/shims
        register: gems_result
        failed_when: gems_result.rc not in [0, 2]
        until: gems_result is succeeded
        retries: 2
        delay: 0
        changed_when: true
      = Same argv
- name: two retries are three tries
  input: |
    - name: Wait
      command: /bin/probe
      register: r
      until: r.rc == 0
      retries: 2
  units:
    puppet: |
      exec { 'Wait':
        command   => '/bin/probe',
        tries     => 3,
        try_sleep => 5,
      }
      = Same argv
- name: a condition on the output is dropped, not taken for tries
  input: |
    - command: /bin/probe
      register: r
      until: "'up' in r.stdout"
  units:
    argv: |
      ["/bin/probe"]
      = Same argv, but drops `until`
      = Without `until`, it is not repeated until that holds.
- name: refreshonly is a handler, and order is named
  input: "exec { 'reload': command => '/bin/probe', refreshonly => true, subscribe => File['/a'] }"
  units:
    ansible: |
      # Under `handlers:`, or in a role's handlers/main.yml.
      - name: Reload
        ansible.builtin.command: /bin/probe
        changed_when: true
        listen: Reload
      = Same argv, but drops `subscribe`
      = Without `subscribe`, nothing orders it among the others, or passes changes between them.
      = The rest is the same if what it waited for now has `notify: Reload`.
- name: each turn has its own directory, and a failed turn fails the whole
  input: |
    - name: Pull
      command: /bin/probe pull
      args: {chdir: "/srv/{{ item }}"}
      loop: [api, web]
  units:
    shell: |
      status=0
      for item in api web; do
        (cd "/srv/$item" && /bin/probe pull) || status=1
      done
      [ "$status" -eq 0 ]
      = Same programs, through a shell
    puppet: |
      ['api', 'web'].each |$item| {
        exec { "Pull ${item}":
          command => '/bin/probe pull',
          cwd     => "/srv/${item}",
        }
      }
      = Same argv
- name: a list that is not known is the target's own loop
  input: |
    - name: Remove
      command: {argv: [/bin/probe, "{{ item }}"]}
      loop: "{{ files }}"
  units:
    puppet: |
      $files.each |$index, $item| {
        exec { "Remove ${index}":
          command => ['/bin/probe', $item],
        }
      }
      = Same argv
      = An array `command` needs Puppet 6.24, or 7.9 or later.
- name: every dropped key is named
  input: |
    - command: probe
      run_once: true
      register: out
      delegate_to: db1
      async: 60
      poll: 0
      when: ready
  units:
    argv: |
      ["probe"]
      = Same argv, but drops `run_once`, `register`, `delegate_to`, `async`, `poll` and `when`
      = Without `run_once`, it runs on every host.
      = Without `register`, nothing later can read its result.
      = Without `delegate_to`, it runs where the target runs it, not on that host.
      = Without `async` and `poll`, it runs in the foreground, with no limit on its time.
      = Without `when`, it runs whether or not that condition holds.
- name: a list stays a list
  input: "exec { 'run': command => \"/bin/probe ${shell_join($files)}\" }"
  units:
    ansible: |
      - name: Run
        ansible.builtin.command: /bin/probe {{ files | map('quote') | join(' ') }}
        changed_when: true
      = Same argv
- name: a variable that is the whole command line keeps its shell
  input: "exec { 'run': command => $cmd, path => $facts['path'] }"
  units:
    ansible: |
      - name: Run
        ansible.builtin.shell: "{{ cmd }}"
        changed_when: true
      = Same programs, through a shell
- name: a reserved name is changed, and a fact is the target's own
  input: "exec { \"stop ${title}\": command => ['/bin/probe', $environment, $facts['networking']['fqdn']] }"
  units:
    ansible: |
      - name: Stop {{ title }}
        ansible.builtin.command:
          argv:
            - /bin/probe
            - "{{ environment_value }}"
            - "{{ ansible_facts['fqdn'] }}"
        changed_when: true
      = Same argv
      = `environment` means something else here, so it becomes `environment_value`.
- name: a default stays a default
  input: |
    class app ($dir = '/opt/app') {
      exec { 'make': command => '/bin/probe', cwd => $dir }
    }
  units:
    ansible: |
      - name: Make
        ansible.builtin.command:
          cmd: /bin/probe
          chdir: "{{ dir | default('/opt/app') }}"
        changed_when: true
      = Same argv
- name: dash's echo stays under dash
  input: "- shell: echo \"a\\nb\" > f\n"
  units:
    github-actions: |
      run: echo "a\nb" > f
      shell: sh
      = Same programs, through a shell
- name: a secret is never something to type in
  input: |
    steps:
      - run: probe
        env:
          TOKEN: ${{ secrets.DEPLOY }}
  units:
    cloud-init: |
      runcmd:
        - probe
      = Same if its environment has the secret `TOKEN`
