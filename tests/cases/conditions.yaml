- name: a `when` on variables and facts is an `if`, and a `count`
  input: |
    - name: Migrate
      command: /bin/probe up
      when:
        - ansible_os_family in ['Debian', 'Suse']
        - not (is_replica | default(false) | bool or workers | int < 2)
  units:
    puppet: |
      if $facts['os']['family'] in ['Debian', 'Suse'] and !(lookup('is_replica', default_value => false) or Integer($workers) < 2) {
        exec { 'Migrate':
          command => '/bin/probe up',
        }
      }
      = Same if `ansible_os_family` is a string, in the letter case that the condition has, and if `is_replica` is true or false, and if `workers` is a whole number
- name: a `when` that reads a result is dropped
  input: |
    - command: /bin/probe up
      when: ready and check.rc == 0
  verdicts:
    puppet: Same argv, but drops `when`
- name: a `when` that differs from turn to turn is dropped
  input: |
    - command: /bin/probe {{ item }}
      loop: [a, b]
      when: item != 'a'
  verdicts:
    puppet: Same argv, but drops `when`
- name: a later branch holds only where the earlier ones do not
  input: |
    define app (Boolean $legacy = false, Optional[String] $token = undef) {
      if $legacy {
        notice('old')
      } elsif $token {
        exec { 'join': command => ['/bin/probe', $token] }
      }
    }
  units:
    ansible: |
      - name: Join
        ansible.builtin.command:
          argv:
            - /bin/probe
            - "{{ token }}"
        when:
          - not legacy | default(false) | bool
          - token is defined
        changed_when: true
      = Same if `legacy` is true or false, and if `token` has a value other than false, or none at all
- name: a variable of no known type is true unless it is false or unset
  input: |
    if $app::source { exec { '/bin/probe': } }
  writes:
    ansible: |
      - name: Run /bin/probe
        ansible.builtin.command: /bin/probe
        when: app_source | default(false) not in [false, none]
        changed_when: true
- name: an argv that is not known has no equivalent
  input: |
    exec { 'a': command => 'Get-Item x', provider => $provider }
  verdicts:
    ansible: "Cannot be written: the text does not say what its tool starts"
- name: Puppet compares a fact in any letter case
  input: |
    case $facts['os']['family'] {
      'RedHat': { notice('other') }
      'debian': { exec { '/bin/probe': } }
    }
  writes:
    ansible: |
      - name: Run /bin/probe
        ansible.builtin.command: /bin/probe
        when: ansible_facts['os_family'] | lower == 'debian'
        changed_when: true
- name: a condition about the catalogue is assumed
  input: |
    if !defined(Package['app']) and $enabled { exec { '/bin/probe': } }
  verdicts:
    ansible: Same if the condition around the resource holds
- name: a loop over a hash
  input: |
    $users.each |$login, $account| {
      exec { "add ${login}": command => ['/bin/probe', $login, $account['shell']] }
    }
  units:
    ansible: |
      - name: Add each item
        ansible.builtin.command:
          argv:
            - /bin/probe
            - "{{ item.key }}"
            - "{{ item.value.shell }}"
        loop: "{{ users | dict2items }}"
        changed_when: true
      = Same if `users` is a mapping
- name: a loop over a mapping
  input: |
    - name: Set
      command:
        argv: [/bin/probe, "{{ item.key }}", "{{ item.value }}"]
      with_dict: "{{ limits }}"
  writes:
    puppet: |
      $limits.each |$key, $value| {
        exec { "Set ${key}":
          command => ['/bin/probe', $key, $value],
        }
      }
- name: two parameters on an array are its index and its item, and no mapping
  input: |
    define app (Array[String] $names) {
      $names.each |$n, $who| { exec { "add ${n}": command => ['/bin/probe', $who] } }
    }
  verdicts:
    ansible: Same argv, but drops `each`
- name: an environment that is empty by default is left for the caller to fill
  input: |
    define app ($variables = []) {
      exec { 'go': command => 'probe', environment => $variables, path => '/opt/bin' }
    }
  writes:
    ansible: |
      - name: Go
        ansible.builtin.command: probe
        environment: "{{ {'PATH': '/opt/bin'} | combine(variables | default({})) }}"
        changed_when: true
- name: a capitalised word in a case is a string
  input: |
    case $kind {
      Darwin: { exec { '/bin/probe a': } }
    }
  verdicts:
    ansible: Same if `kind` is a string, in the letter case that the condition has
- name: a loop that works something out from its item is dropped
  input: |
    - command: /bin/probe {{ item | upper }}
      loop: "{{ names }}"
  verdicts:
    puppet: Same argv, but drops `loop`
    ansible: Same argv, but drops `loop`
- name: a default of false is not the value inside the branch that it would skip
  input: |
    define app::clone ($dir = false, $repo = false) {
      if ($repo and $dir != false) {
        exec { 'clone': command => ['/bin/probe', $repo], cwd => $dir }
      }
      exec { 'log': command => "/bin/probe ${repo}" }
    }
  argv: [[/bin/probe, {unknown: $repo}], [/bin/probe, "false"]]
  finds: []
- name: a test of Puppet's that no other tool can say becomes a variable
  input: |
    if versioncmp($release, '12') > 0 and $facts['os']['family'] == 'Debian' { exec { '/bin/probe': } }
  writes:
    ansible: |
      - name: Run /bin/probe
        ansible.builtin.command: /bin/probe
        when:
          - versioncmp_release_12_over_0 | bool
          - ansible_facts['os_family'] | lower == 'debian'
        changed_when: true
- name: one variable cannot stand for a test of each item
  input: |
    $paths.each |$path| { if $path =~ /^a/ { exec { $path: command => ['/bin/probe', $path] } } }
  verdicts:
    ansible: Same if the condition around the resource holds
