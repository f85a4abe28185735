- name: a pasted guard is read without its resource
  input: "onlyif => 'probe a b',\n}\n"
  format: puppet
  labels: [onlyif]
  argv: [[probe, a, b]]
  finds: []
- name: guards come before the command, and refresh after it
  input: |
    exec { 'job':
      refresh => '/bin/probe again',
      command => '/bin/probe main',
      unless  => ['/bin/probe a', ['/bin/probe', 'b c']],
    }
  labels: [job › unless 1, job › unless 2, job, job › refresh]
  argv: [[/bin/probe, a], [/bin/probe, b c], [/bin/probe, main], [/bin/probe, again]]
- name: Ruby adds no shell for a percent sign, a bang or a later equals sign
  input: "exec { '/bin/probe a=b 5% !x': }"
  argv: [[/bin/probe, a=b, 5%, "!x"]]
- name: a hash sign brings a shell
  input: "exec { '/bin/probe a#b': }"
  argv: [[sh, -c, "/bin/probe a#b"]]
- name: array titles, several bodies and a default body
  input: |
    exec {
      default: path => '/bin', provider => shell;
      ['probe a', 'probe b']: ;
      'third': command => 'probe c', provider => posix;
    }
  argv: [[/bin/sh, -c, probe a], [probe, c]]
  probes: [[probe, a], [probe, b], [probe, c]]
- name: only defaults that come first apply
  input: |
    Exec { path => '/bin' }
    exec { 'probe a': }
    Exec { provider => shell }
    exec { 'probe b': }
  argv: [[probe, a], [/bin/sh, -c, probe b]]
  finds: []
- name: a parameter is its default, or unknown
  input: |
    class app (String $port = '80', Optional[String] $user = undef, Stdlib::Path $dir) {
      exec { 'job': command => ['/bin/probe', $port, $user, "${dir}/x"] }
    }
  argv: [[/bin/probe, "80", {unknown: $user}, {unknown: "${dir}/x"}]]
- name: the user's values replace defaults and unknowns
  input: "class app ($port = '80') {\n  exec { \"/bin/probe ${port} ${facts['fqdn']}\": }\n}\n"
  values: {port: "443", facts_fqdn: web1}
  argv: [[/bin/probe, "443", web1]]
- name: each instance of a defined type runs
  input: |
    define greet ($word = 'hi') {
      exec { "greet ${title}": command => "probe ${word} ${name}", path => '/bin' }
    }
    greet { 'ann': ; 'bob': word => 'yo' }
  probes: [[probe, hi, ann], [probe, yo, bob]]
- name: a variable that depends on a branch is unknown after it
  input: |
    $flag = '-q'
    class app {
      if $facts['debug'] {
        $flag = '-v'
        exec { 'inside': command => ['/bin/probe', $flag] }
      }
      exec { 'after': command => ['/bin/probe', $flag, $::flag] }
    }
  argv: [[/bin/probe, -v], [/bin/probe, {unknown: $flag}, -q]]
- name: a condition that the paste decides picks its branch
  input: |
    $mode = 'Fast'
    if $mode == 'fast' { $flag = '-f' } else { $flag = '-s' exec { '/bin/probe never': } }
    exec { "/bin/probe ${flag}": }
  argv: [null, [/bin/probe, -f]]
- name: a default decides no condition
  input: |
    class app ($on = true) {
      if $on { exec { '/bin/probe on': } } else { exec { '/bin/probe off': } }
    }
  argv: [[/bin/probe, "on"], [/bin/probe, "off"]]
- name: loops over known items are unrolled
  input: |
    {'a' => 1, 'b' => 2}.each |$key, $n| { exec { "probe ${key} ${n}": path => '/bin' } }
    $hosts.each |String $host| { exec { "probe ${host}": path => '/bin' } }
  probes: [[probe, a, "1"], [probe, b, "2"], [probe, {unknown: "${host}"}]]
- name: functions that build commands
  input: |
    $words = ['a b', "it's"]
    exec { 'job':
      command => "probe ${shellquote($words)} ${stdlib::shell_escape('x;y')} ${['p', 'q'].join(',')}",
      path    => '/bin',
    }
  probes: [[probe, a b, it's, x;y, "p,q"]]
- name: attributes from a hash, an override and a function
  input: |
    exec { 'one': * => { 'command' => '/bin/probe a' } }
    Exec['one'] { unless => '/bin/probe b' }
    ensure_resource('exec', 'two', { command => '/bin/probe c' })
    exec { 'three': * => $settings }
  argv: [[/bin/probe, b], [/bin/probe, a], [/bin/probe, c], [{unknown: $settings}]]
- name: quotes in comments and regular expressions open no string
  input: |
    # it's
    node /^web\d'/ { /* " */
      if $a =~ /#(.*)'/ and $b / 2 > 1 { exec { "/bin/probe $1": } }
    }
  argv: [[/bin/probe, {unknown: $1}]]
- name: any line that ends with the tag ends a heredoc
  input: "exec { 'job': command => ['/bin/probe', @(A/L), @(\"B\")] }\n  x\\\n  y\n  |- A\n${'z'}\nlost B\n"
  argv: [[/bin/probe, xy, "z\n"]]
- name: a comma may follow a title
  input: "exec { '/bin/probe a':,\n  cwd => '/srv',\n}\n"
  argv: [[/bin/probe, a]]
- name: a collector may query tags
  input: "Service <| tag != 'web' |> { enable => true }\nexec { '/bin/probe a': }\n"
  argv: [[/bin/probe, a]]
- name: another provider is not guessed at
  input: "exec { 'job': command => 'Get-Item x', provider => powershell }"
  argv: [[{unknown: "'Get-Item x'"}]]
  finds: ["note not-modelled: powershell"]
- name: a broken resource leaves the others readable
  input: "exec { 'one':\n  command => ,\n}\nexec { '/bin/probe b': }\n"
  argv: [null, [/bin/probe, b]]
  finds: ["error syntax-error: ,"]

- name: a flat guard that holds a pipe is joined
  input: "unless => ['probe', 'a b', '|', 'probe'],\n"
  fixed: "unless => \"probe 'a b' | probe\",\n"
  finds: ["warning array-is-several-commands: ['probe', 'a b', '|', 'probe']"]
- name: a list of real commands is left alone
  input: "onlyif => ['/usr/bin/check-a', '/usr/sbin/check-b', 'test -f x'],\n"
  finds: []
- name: cd needs the shell provider
  input: "exec { 'job':\n  command => 'cd /srv && probe',\n  path    => '/bin'\n}\n"
  argv: [null]
  finds: ["warning builtin-without-shell: cd"]
  fixed: "exec { 'job':\n  command => 'cd /srv && probe',\n  path    => '/bin',\n  provider => shell\n}\n"
- name: the shell provider would break an array beside it
  input: "exec { 'job': command => ['/bin/probe', 'a'], unless => '! /bin/probe b' }"
  finds: ["error builtin-without-shell: !"]
  fixed: "exec { 'job': command => ['/bin/probe', 'a'], unless => [['/bin/sh', '-c', '! /bin/probe b']] }"
- name: a semicolon becomes part of the program's name
  input: "exec { '/bin/probe; /bin/probe': }"
  finds: ["error first-word-not-a-program: /bin/probe;"]
  fixed: "exec { '/bin/probe; /bin/probe': provider => shell, }"
- name: a relative program is looked for along path
  input: "exec { './configure': cwd => '/src', path => '/bin' }"
  finds: ["warning first-word-not-a-program: ./configure"]
- name: awk's field is taken for a match variable
  input: "exec { \"/bin/awk '{print $1}' f\": }"
  finds: ["error outer-layer-expands: $1"]
  fixed: "exec { \"/bin/awk '{print \\$1}' f\": }"
- name: shell variables in a heredoc gain the flag that escapes them
  input: "command => @(\"E\"),\n  probe $HOME ${f%.*}\n  | E\n"
  finds: ["error outer-layer-expands: $HOME", "error outer-layer-expands: ${f%"]
  fixed: "command => @(\"E\"/$),\n  probe \\$HOME \\${f%.*}\n  | E\n"
- name: a loop variable of the shell is taken by Puppet
  input: "command => \"for f in a b; do probe $f; done\",\nprovider => shell,\n"
  finds: ["warning outer-layer-expands: $f"]
  fixed: "command => \"for f in a b; do probe \\$f; done\",\nprovider => shell,\n"
- name: single quotes do not expand Puppet's variable
  input: "$dir = '/srv'\nexec { '/bin/probe ${dir} \"$HOME\"': }"
  finds: ["warning variable-not-expanded: ${dir}"]
  fixed: "$dir = '/srv'\nexec { \"/bin/probe ${dir} \\\"\\$HOME\\\"\": }"
- name: a variable that environment sets is the shell's
  input: "$dir = '/srv'\nexec { '/bin/probe \"$dir\"': environment => \"dir=${dir}\" }"
  finds: []
- name: an unknown escape
  input: "command => \"probe 'a\\.b'\",\n"
  finds: ["warning host-string-escape: \\."]
  fixed: "command => \"probe 'a\\\\.b'\",\n"
- name: quotes inside the same quotes
  input: "exec { 'job':\n  command => '/bin/probe '{print $1}' f',\n}\n"
  argv: [null]
  finds: ["error syntax-error: '{print $1}'"]
  fixed: "exec { 'job':\n  command => '/bin/probe \\'{print $1}\\' f',\n}\n"
- name: a missing comma, a misspelled key and curly quotes
  input: "exec { 'job':\n  command => '/bin/probe a'\n  onlyIf => ‘/bin/probe b’,\n}\n"
  finds: ["error syntax-error: '/bin/probe a'", "error misspelled-key: onlyIf", "error invisible-characters: ‘/bin/probe b’"]
  fixed: "exec { 'job':\n  command => '/bin/probe a',\n  onlyif => '/bin/probe b',\n}\n"
- name: an octal number, a spliced array and a sensitive value
  input: "$l = ['a']\n$s = Sensitive('x')\nexec { 'job': command => ['/bin/probe', 0755, \"$l\", \"${s}\"] }"
  argv: [[/bin/probe, "493", "[a]", "Sensitive [value redacted]"]]
  finds: ["warning wrong-value-type: 0755", "warning wrong-value-type: $l", "warning wrong-value-type: ${s}"]
  fixed: "$l = ['a']\n$s = Sensitive('x')\nexec { 'job': command => ['/bin/probe', '0755', \"${l.join(' ')}\", \"${s.unwrap}\"] }"
- name: an array under the shell provider becomes one script
  input: "exec { 'job': command => ['probe', 'a'], provider => shell }"
  finds: ["warning sh-c-extra-arguments: a"]
  fixed: "exec { 'job': command => 'probe a', provider => shell }"
- name: bash is named around the string
  input: "exec { 'job': command => '/bin/probe <(/bin/probe)' }"
  finds: ["error bashism-under-sh: <("]
  fixed: "exec { 'job': command => ['/bin/bash', '-c', '/bin/probe <(/bin/probe)'] }"

- name: plain words are written as a string
  input: probe a --b=c
  writes:
    puppet: |
      exec { 'Run probe':
        command => 'probe a --b=c',
        path    => '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
      }
- name: an argv with a space is an array, nested in a guard
  input: '["probe", "a b", "it''s"]'
  writes:
    puppet/guard: |
      exec { 'Run probe':
        command => '/bin/true',
        onlyif  => [['probe', 'a b', "it's"]],
        path    => '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
      }
- name: a script of several lines is a heredoc
  input: "#!/bin/sh\ncd /srv\nprobe \"$HOME\" | probe END\n"
  writes:
    puppet: |
      exec { 'Run probe':
        command  => @(SCRIPT),
          cd /srv
          probe "$HOME" | probe END
          | SCRIPT
        provider => shell,
        path     => '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
      }
