# From the source of puppetlabs-powershell, ruby-pwsh, Puppet's `windows` provider and ansible.windows.
- name: a PowerShell script and its guard, with a status that PowerShell would turn into 1
  input: |
    exec { 'web':
      command  => 'dism.exe /Online /Enable-Feature',
      unless   => 'if (Get-Service w3svc) { exit 0 } else { exit 1 }',
      returns  => [0, 3010],
      path     => 'C:\ignored',
      provider => powershell,
    }
  units:
    ansible: |
      - name: "Check for: Web"
        ansible.windows.win_shell: if (Get-Service w3svc) { exit 0 } else { exit 1 }
        args:
          no_profile: true
        register: web_check
        changed_when: false
        failed_when: false
        check_mode: false

      - name: Web
        ansible.windows.win_shell: |-
          dism.exe /Online /Enable-Feature
          exit $LASTEXITCODE
        args:
          no_profile: true
        when: web_check.rc != 0
        register: web_result
        failed_when: web_result.rc not in [0, 3010]
        changed_when: true
      = Same if the node runs Windows, and Ansible's account there may do what the agent's does, and if a script's last command is no cmdlet that fails, and no program fails before it
      = `win_shell` takes its status from a script's last command, and Puppet from its last program.
      = This rests on the source code of the provider and of the module, not on a run.
- name: with no provider, a program's name or a path shows that it is for Windows
  input: |
    exec { 'setup': command => 'setup.exe /S', path => ['C:\a', 'C:\b'], creates => 'C:\app' }
  units:
    ansible: |
      - name: Setup
        ansible.windows.win_command:
          cmd: setup.exe /S
          creates: C:\app
        environment:
          PATH: C:\a;C:\b
      = Same if the node runs Windows, and Ansible's account there may do what the agent's does
      = This rests on the source code of the provider and of the module, not on a run.
  verdicts:
    shell: "Cannot be written: its line is for Windows, and is carried only to Ansible"
- name: Puppet cannot change the user on Windows
  input: |
    exec { 'a': command => 'Get-Item x', user => 'bob', provider => powershell }
  verdicts:
    ansible: "Cannot be written: the text does not say what its tool starts"
- name: Ansible has other names for Windows and macOS, and the same for their families
  input: |
    if $facts['os']['name'] == 'Darwin' { exec { '/bin/probe': } }
  writes:
    ansible: |
      - name: Run /bin/probe
        ansible.builtin.command: /bin/probe
        when: ansible_facts['os_family'] | lower == 'darwin'
        changed_when: true
