- name: quotes open mid-word, and escapes work within single ones
  input: ExecStart=/bin/probe a"b c"d 'x\ty' \x41\s "" 100%%
  format: systemd
  argv: [[/bin/probe, ab cd, "x\ty", "A ", "", 100%]]
- name: a continuation skips comments and keeps its indentation
  input: "[Service]\nExecStart=/bin/probe \"a\\\n# note\n  b\" \\\n  c\n"
  argv: [[/bin/probe, a   b, c]]
- name: the two spellings of a variable
  input: "[Service]\nEnvironment=\"V=a b\" E=\nExecStart=/bin/probe $V ${V} '$$W' $E ${E} ${V:-d} $OTHER\n"
  argv: [[/bin/probe, a, b, a b, $W, "", "${V:-d}", {unknown: $OTHER}]]
- name: prefixes
  input: "[Service]\nExecStartPre=-:/bin/probe $$ ${X}\nExecStart=@/bin/sh name -c 'probe a'\n"
  labels: [ExecStartPre, ExecStart]
  argv: [[/bin/probe, $$, "${X}"], [name, -c, probe a]]
  probes: [[probe, a]]
- name: a lone semicolon starts another command
  input: "[Service]\nType=oneshot\nExecStart=/bin/find -exec x \\; ; /bin/probe b;\n"
  argv: [[/bin/find, -exec, x, ;], [/bin/probe, b;]]
- name: an empty value clears the list
  input: "[Service]\nExecStart=/bin/probe old\nExecStart=\nExecStart=/bin/probe new\n"
  argv: [[/bin/probe, new]]
- name: specifiers are unknown until the user gives them
  input: "ExecStart=/bin/probe %i %h/x %d/key\n"
  values: {instance: web}
  argv: [[/bin/probe, web, {unknown: "%h/x"}, {unknown: "%d/key"}]]
  finds: []
- name: a date format holds specifiers
  input: "ExecStart=/bin/sh -c 'probe %i $$(date +%Y-%F)'\n"
  argv: [null]
  finds: ["note unquoted-interpolation: %i", "error percent-is-special: %F"]
  fixed: "ExecStart=/bin/sh -c 'probe %i $$(date +%%Y-%%F)'\n"
- name: a script that starts with a variable is dropped
  input: "ExecStart=/bin/sh -c '$CMD x'\n"
  argv: [[/bin/sh, -c]]
  finds: ["error outer-layer-expands: $CMD x"]
  fixed: "ExecStart=/bin/sh -c '$$CMD x'\n"
- name: a script's own variable is taken by systemd
  input: "ExecStart=/bin/sh -c 'for f in a; do probe \"${f}\"; done'\n"
  finds: ["warning outer-layer-expands: ${f}"]
  fixed: "ExecStart=/bin/sh -c 'for f in a; do probe \"$${f}\"; done'\n"
- name: options in braces stay one argument
  input: "Environment=\"OPTS=-a -b\"\nExecStart=/bin/probe ${OPTS}\n"
  finds: ["warning words-in-one-item: ${OPTS}"]
  fixed: "Environment=\"OPTS=-a -b\"\nExecStart=/bin/probe $OPTS\n"
- name: a variable inside a word needs braces
  input: "Environment=PORT=80\nExecStart=/bin/probe --port=$PORT\n"
  finds: ["warning variable-not-expanded: $PORT"]
  fixed: "Environment=PORT=80\nExecStart=/bin/probe --port=${PORT}\n"
- name: a pipe needs a shell
  input: "ExecStart=-/bin/probe 5%% | /bin/probe \"a b\"\n"
  finds: ["warning shell-syntax-without-shell: |"]
  fixed: "ExecStart=-/bin/sh -c \"/bin/probe 5%% | /bin/probe 'a b'\"\n"
- name: a redirection becomes a setting
  input: "ExecStart=/bin/probe >> /var/log/x 2>&1\n"
  finds: ["warning shell-syntax-without-shell: >>"]
  fixed: "ExecStart=/bin/probe\nStandardOutput=append:/var/log/x\n"
- name: the program cannot be a variable or a relative path
  input: "ExecStartPre=-./prepare\nExecStart=${DIR}/run a\n"
  argv: [null, null]
  finds: ["error syntax-error: -./prepare", "error variable-not-expanded: ${DIR}/run"]
  fixed: "ExecStartPre=-/usr/bin/env ./prepare\nExecStart=/usr/bin/env ${DIR}/run a\n"
- name: two start commands need oneshot
  input: "[Unit]\n[Service]\nExecStart=/bin/probe a\nExecStart=/bin/probe b\n"
  finds: ["error syntax-error: ExecStart=/bin/probe b"]
  fixed: "[Unit]\n[Service]\nType=oneshot\nExecStart=/bin/probe a\nExecStart=/bin/probe b\n"
- name: a comment after a command is arguments
  input: "ExecStart=/bin/probe a # the main job\n"
  finds: ["warning comment-is-arguments: # the main job"]
  fixed: "# the main job\nExecStart=/bin/probe a\n"
- name: a blank after the backslash loses the next line
  input: "ExecStart=/bin/probe a \\ \n  --b=c\n"
  finds: ["error syntax-error: --b=c"]
  fixed: "ExecStart=/bin/probe a \\\n  --b=c\n"
- name: an unknown escape, a misspelled key and an unquoted assignment
  input: "[Service]\nEnvironment=A=x y\nExecStrat=/bin/probe 'a\\.b'\n"
  finds: ["warning syntax-error: y", "warning misspelled-key: ExecStrat", "warning host-string-escape: \\."]
  fixed: "[Service]\nEnvironment=\"A=x y\"\nExecStart=/bin/probe 'a\\\\.b'\n"
- name: every special character is written
  input: '["probe", "a b", "$X 5%", "x\ny", "", ";"]'
  writes:
    systemd: "ExecStart=probe \"a b\" \"$$X 5%%\" \"x\\ny\" \"\" \";\"\n"
  verdicts:
    systemd: Same argv

- name: a variable of several words stays a variable in the shell
  input: "[Service]\nEnvironment=\"OPTS=-a -b\"\nExecStart=/bin/probe $OPTS c | /bin/probe d\n"
  finds: ["warning shell-syntax-without-shell: |"]
  fixed: "[Service]\nEnvironment=\"OPTS=-a -b\"\nExecStart=/bin/sh -c \"/bin/probe $$OPTS c | /bin/probe d\"\n"
- name: a name inside a word may be the environment file's
  input: "[Service]\nEnvironmentFile=/etc/default/probe\nExecStart=/bin/probe --port=$PORT\n"
  finds: ["note variable-not-expanded: $PORT"]
