# A task that asks about an earlier one. The real tools judge the same in tests/conformance/units.
- name: a check of the status is a guard, which may find its program missing
  input: |
    - command: /bin/probe --version
      register: found
      failed_when: false
      changed_when: false
    - name: Install
      command: /bin/probe install
      when: found.rc != 0
  units:
    puppet: |
      exec { 'Install':
        command  => '/bin/probe install',
        unless   => '/bin/probe --version || exit 1',
        provider => shell,
      }
      = Same programs, through a shell
      = `|| exit 1` keeps a missing program from failing the resource.
    shell: |
      if ! /bin/probe --version; then
        /bin/probe install
      fi
      = Same programs, through a shell
- name: a check that is converted alone keeps its own keywords
  input: |
    - name: Look
      command: /bin/probe look
      register: found
      ignore_errors: true
    - command: /bin/probe install
      become: true
      when: found is failed
  writes:
    shell: |
      /bin/probe look || true
- name: a search of the output is grep, and a check that may fail is assumed not to
  input: |
    - command: /bin/probe list
      register: users
      changed_when: false
    - command: /bin/probe add
      when: "'app user' not in users.stdout"
  units:
    shell: |
      if ! /bin/probe list | grep -qF 'app user'; then
        /bin/probe add
      fi
      = Same if the check `users` does not fail, which stops the source
- name: any other status than 0 is tested by itself
  input: |
    - shell: /bin/probe diff
      register: plan
      failed_when: false
      changed_when: false
    - command: /bin/probe apply
      when: plan.rc == 2
  units:
    shell: |
      if (/bin/probe diff; [ $? -eq 2 ]); then
        /bin/probe apply
      fi
      = Same programs, through a shell
- name: a task in between may change what was found
  input: |
    - stat: path=/opt/app
      register: app
    - get_url: {url: "https://example.com/a", dest: /tmp/a}
    - name: Unpack
      command: /bin/probe
      when: not app.stat.exists
  units:
    puppet: |
      exec { 'Unpack':
        command => '/bin/probe',
        creates => '/opt/app',
      }
      = Same if no task since `app` was registered changes what it found
- name: a result that a second task reads is no guard
  input: |
    - command: /bin/probe look
      register: found
      failed_when: false
    - command: /bin/probe install
      when: found.rc != 0
    - debug: var=found
  units:
    shell: |
      /bin/probe look || true
      = Same programs, but drops `register`
      = Without `register`, nothing later can read its result.
- name: a task that may change something is no guard
  input: |
    - command: /bin/probe pull
      register: pulled
      changed_when: "'new' in pulled.stdout"
    - command: /bin/probe restart
      when: "'new' in pulled.stdout"
  units:
    shell: |
      /bin/probe pull
      = Same argv, but drops `register` and `changed_when`
      = Without `register`, nothing later can read its result.
      = Without `changed_when`, each run counts as a change.
- name: a name that each task registers for itself is read by no other
  input: |
    - command: /bin/probe a
      register: result
      failed_when: result.rc not in [0, 2]
    - command: /bin/probe b
      register: result
      until: result is succeeded
  verdicts:
    puppet: Same argv
- name: a handler that restarts a service is that service
  input: |
    - hosts: all
      tasks:
        - name: Enable
          command: /bin/probe
          notify: restart web
          async: 60
          tags: web
      handlers:
        - name: restart web
          service: name=nginx state=restarted
  units:
    puppet: |
      exec { 'Enable':
        command => '/bin/probe',
        timeout => 60,
        notify  => Service['nginx'],
        tag     => 'web',
      }
      = Same if the catalogue has the service `nginx`
- name: a handler is not notified of a run that a shell has skipped
  input: |
    - command: /bin/probe creates=/done
      failed_when: false
      notify: reload
  verdicts:
    puppet: Same programs, but drops `notify`
- name: a clause that no other tool can say becomes a variable
  input: |
    - name: Join
      command: /bin/probe
      when: inventory_hostname in groups.web
  units:
    puppet: |
      if $inventory_hostname_in_groups_web {
        exec { 'Join':
          command => '/bin/probe',
        }
      }
      = Same if you set `inventory_hostname_in_groups_web` to what the source works out, and if `inventory_hostname_in_groups_web` is true or false
- name: a clause about the item is not one for the whole task
  input: |
    - command: /bin/probe {{ item }}
      loop: [a, b]
      when: item in wanted
  verdicts:
    puppet: Same argv, but drops `when`
- name: a user with no become is carried, if the play has it
  input: |
    - command: /bin/probe
      become_user: app
  verdicts:
    puppet: Same if the source gets `become` from elsewhere, without which `become_user` does nothing
- name: a name that the command module would expand
  input: |
    - command: /bin/probe $RELEASE
  verdicts:
    puppet: Same if the node's environment has no `RELEASE` for Ansible to expand
- name: a result in the argv is no plain variable
  input: |
    - slurp: src=/etc/id
      register: id
    - command: {argv: [/bin/probe, "{{ id.content }}"]}
  verdicts:
    puppet: Same if what it reads of the result `id` is known beforehand
- name: Puppet would look for a loop's relative program along its path
  input: |
    - name: Build
      command: "{{ item }}"
      loop: [./configure, make]
  writes:
    puppet: |
      ['./configure', 'make'].each |$item| {
        exec { "Build ${item}":
          command  => $item,
          provider => shell,
          path     => '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
        }
      }
- name: a guard that is undef by default may be none
  input: |
    define run ($check = undef) { exec { '/bin/probe': unless => $check } }
  units:
    shell: |
      if ! (${check}); then
        /bin/probe
      fi
      = Same if `check` holds no shell syntax, and if `check` is always given a value
