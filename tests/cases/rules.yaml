# The rules that any tool can raise: what each finds, its fix, and working code that it leaves alone.
- name: a command line in one item is split
  input: 'command: ["probe --port 80"]'
  from: kubernetes
  finds: ["error words-in-one-item: probe --port 80"]
  fixed: 'command: ["probe", "--port", "80"]'
- name: a pipeline in one item gets a shell
  input: '["probe a | probe b"]'
  finds: ["error words-in-one-item: probe a | probe b"]
  fixed: '["sh", "-c", "probe a | probe b"]'
- name: an option and its value in one item
  input: '["probe", "--port 80"]'
  finds: ["warning words-in-one-item: --port 80"]
  fixed: '["probe", "--port", "80"]'
- name: spaces that belong in an item
  input: '["/opt/My App/run", "--title=a b", "--extra-args", "--port 80", "some text"]'
  finds: []
- name: operators behind a wrapper are run by a shell behind it too
  input: '["sudo", "probe", "a b", ">", "/etc/out"]'
  finds: ["warning shell-syntax-without-shell: >"]
  fixed: '["sudo", "sh", "-c", "probe ''a b'' > /etc/out"]'
- name: operands that look like operators
  input: '["find", ".", "-exec", "cut", "-d", "|", "-f1", "{}", ";"]'
  finds: []
- name: an operator that was quoted for the tool's splitter is meant
  input: "- command: grep '|' file\n"
  finds: []
- name: an assignment is no program
  input: '["MODE=a", "probe"]'
  finds: ["error builtin-without-shell: MODE=a"]
  fixed: '["sh", "-c", "MODE=a probe"]'
- name: sudo cannot start a builtin
  input: sudo cd /root
  finds: ["error builtin-without-shell: cd"]
- name: words after the script are joined to it
  input: '["sh", "-c", "probe", "a b", "&&", "probe c"]'
  finds: ['warning sh-c-extra-arguments: a b", "&&", "probe c']
  fixed: '["sh", "-c", "probe ''a b'' && probe c"]'
- name: a script that uses its arguments needs a name first
  input: sh -c 'probe "$@"' one two
  finds: ["warning sh-c-extra-arguments: one"]
  fixed: sh -c 'probe "$@"' sh one two
- name: the placeholder idiom
  input: sh -c 'probe "$1"' _ one; sh -c -e 'probe "$0"' zero
  finds: []
- name: an empty word is a placeholder too
  input: sh -c 'probe a' ''
  finds: []
- name: a bar before -c is a file's name
  input: "command: [sh, '|', -c, probe a, probe b]"
  from: kubernetes
  finds: ["error interpreter-without-c: |"]
  fixed: 'command: [sh, ''-c'', "probe a\nprobe b\n"]'
- name: a command line with no -c
  input: bash 'probe a'
  finds: ["error interpreter-without-c: probe a"]
  fixed: bash -c 'probe a'
- name: quotes round a whole script
  input: '["sh", "-c", "''probe a''"]'
  finds: ["warning literal-quotes: 'probe a'"]
  fixed: '["sh", "-c", "probe a"]'
- name: quotes across items
  input: '["probe", "--name=''a", "b''"]'
  finds: ["warning literal-quotes: --name='a\", \"b'"]
  fixed: '["probe", "--name=a b"]'
- name: quotes in JSON and SQL are meant
  input: '["probe", "--data={\"a\": \"b\"}", "select ''a''"]'
  finds: []
- name: a bashism in a nested sh names bash there
  input: sudo sh -c '[[ -f x ]] && probe'
  finds: ["warning bashism-under-sh: [["]
  fixed: sudo bash -c '[[ -f x ]] && probe'
- name: the POSIX spelling is the smaller fix
  input: sh -c 'source ./env; [ "$A" == b ]'
  finds: ["warning bashism-under-sh: source", "warning bashism-under-sh: =="]
  fixed: sh -c '. ./env; [ "$A" = b ]'
- name: BusyBox has pipefail
  input: sh -c 'set -o pipefail; probe | probe'
  sh: busybox
  finds: []
- name: bashisms in quotes and heredocs are text
  input: "#!/bin/sh\nprobe '[[ a == b ]]' <<'END'\nsource x\nEND\n"
  finds: []
- name: a script that tries pipefail first is only noted
  input: "#!/bin/sh\n(set -o pipefail) 2>/dev/null && set -o pipefail\nprobe\n"
- name: curly quotes are replaced in pairs
  input: probe “a b” 'it’s'
  finds: ["warning invisible-characters: “"]
  fixed: probe "a b" 'it’s'
- name: a no-break space and a long dash
  input: "probe\u00a0a \u2013force"
  finds: ["warning invisible-characters: \u00a0", "warning invisible-characters: \u2013"]
  fixed: probe a --force
- name: Windows line ends are the cause, not the syntax error they lead to
  input: "#!/bin/sh\r\nif true; then\r\n  probe\r\nfi\r\n"
  finds: ["error invisible-characters: \r"]
  fixed: "#!/bin/sh\nif true; then\n  probe\nfi\n"
- name: a redirection outside sudo goes through tee
  input: sudo probe >>/etc/app.conf
  finds: ["warning operator-in-outer-shell: >>/etc/app.conf"]
  fixed: sudo probe | sudo tee -a /etc/app.conf > /dev/null
- name: redirections that are meant for the caller
  input: sudo probe > /dev/null; sudo -u app probe > /etc/x; docker exec db probe > dump.sql
  finds: []
- name: ssh loses a word's quotes
  input: ssh host probe 'a b'
  finds: ["warning remote-reparse: probe 'a b"]
  fixed: ssh host "probe 'a b'"
- name: ssh with one string, or with plain words
  input: ssh host 'probe "a b"'; ssh host probe a b; ssh host sudo 'probe a'
  finds: []
- name: an unclosed quote is located, and earlier lines still run
  input: "probe a\nprobe 'b\n"
  probes: [[probe, a]]
  finds: ["error syntax-error: '"]
- name: variables and wildcards are left for the shell that a fix adds
  input: '["probe", "/logs/*.gz", "--to=$DIR/a b", "|", "awk", "{print $NF}"]'
  finds: ["note variable-not-expanded: $DIR", "warning shell-syntax-without-shell: |"]
  fixed: '["sh", "-c", "probe /logs/*.gz \"--to=$DIR/a b\" | awk ''{print $NF}''"]'
- name: a variable that the paste does not set is only noted
  input: '["probe", "$HOME/x"]'
  finds: ["note variable-not-expanded: $HOME"]
- name: a fix inside JSON stays JSON
  input: '["probe", "$HOME/x", "&&", "probe"]'
  finds: ["note variable-not-expanded: $HOME", "warning shell-syntax-without-shell: &&"]
  fixed: '["sh", "-c", "probe \"$HOME/x\" && probe"]'
- name: a list that ends in a heredoc is HCL
  input: "[\"sh\", \"-c\", <<EOT\nprobe a\nEOT\n]"
  format: terraform
  probes: [[probe, a]]
- name: a script file may be for BusyBox, unless it needs more than BusyBox has
  input: "#!/bin/sh\n[[ -f x ]]\nprobe {a,b}\n"
  finds: ["note bashism-under-sh: [[", "warning bashism-under-sh: {a,b}"]
