# Mistakes in Terraform, and their fixes.

- name: shell expansions of every shape
  input: |
    command = <<-EOT
      probe "${A:-x}" "${#A}" "${A%.*}" "${1}"
    EOT
  argv: [null]
  finds:
    - "error outer-layer-expands: ${A:-x}"
    - "error outer-layer-expands: ${#A}"
    - "error outer-layer-expands: ${A%.*}"
    - "warning outer-layer-expands: ${1}"
  fixed: |
    command = <<-EOT
      probe "$${A:-x}" "$${#A}" "$${A%.*}" "$${1}"
    EOT

- name: a backslash does not escape an interpolation
  input: 'command = "probe \${HOME} \$USER a\.b"'
  finds: ['error host-string-escape: \$', 'error host-string-escape: \$', 'error host-string-escape: \.']
  fixed: 'command = "probe $${HOME} $USER a\\.b"'

- name: curl's format
  input: command = "probe -w '%{http_code}'"
  finds: ["error template-delimiter-clash: %{http_code}"]
  fixed: command = "probe -w '%%{http_code}'"

- name: quotes inside quotes
  input: |
    inline = ["probe '{"a": "b", "c": 1}'", "probe "/x y""]
  finds: ['error syntax-error: "probe ''{"a": "b", "c": 1}''"', 'error syntax-error: "probe "/x y""']
  fixed: |
    inline = ["probe '{\"a\": \"b\", \"c\": 1}'", "probe \"/x y\""]

- name: single quotes and a missing comma
  input: "inline = [\n  'probe a',\n  \"probe b\"\n  \"probe c\"\n]\n"
  finds: ["error syntax-error: 'probe a'", 'error syntax-error: "probe b"']
  fixed: "inline = [\n  \"probe a\",\n  \"probe b\",\n  \"probe c\"\n]\n"

- name: a quoted string of several lines
  input: "command = \"probe \\\"a\\\" \\\n  b\"\n"
  finds: ["error syntax-error: \"probe \\\"a\\\" \\\n  b\""]
  fixed: "command = <<-EOT\n  probe \"a\" \\\n    b\nEOT\n"

- name: a comma after a heredoc's marker
  input: "inline = [<<-EOT\n  probe a\n  EOT,\n]\n"
  finds: ["error syntax-error: EOT"]
  fixed: "inline = [<<-EOT\n  probe a\n  EOT\n  ,\n]\n"

- name: a quoted heredoc marker
  input: "command = <<'EOT'\nprobe a\nEOT\n"
  finds: ["error syntax-error: <<'EOT'"]
  fixed: "command = <<EOT\nprobe a\nEOT\n"

- name: a doubled dollar stays doubled
  input: command = "probe $$HOME /tmp/x.$$ '$$kept'"
  finds: ["warning dollar-doubling: $$"]
  fixed: command = "probe $HOME /tmp/x.$$ '$$kept'"

- name: a misspelled argument and provisioner
  input: |
    provisioner "local-exec" {
      comand = "probe"
    }
    provisioner "local_exec" {
      command = "probe"
    }
  finds: ["warning misspelled-key: comand", "warning misspelled-key: local_exec"]

- name: each provisioner has its own argument
  input: |
    provisioner "local-exec" {
      inline = ["probe a", "probe b"]
    }
    provisioner "remote-exec" {
      command = "probe c"
    }
  argv: [null, null]
  finds: ["error syntax-error: inline", "error syntax-error: command"]
  fixed: |
    provisioner "local-exec" {
      command = <<-EOT
        probe a
        probe b
      EOT
    }
    provisioner "remote-exec" {
      inline = ["probe c"]
    }

- name: local-exec takes no list
  input: |
    provisioner "local-exec" {
      command = ["probe", "a b"]
    }
  finds: ['error wrong-value-type: ["probe", "a b"]']
  fixed: |
    provisioner "local-exec" {
      command = "probe 'a b'"
    }

- name: inline is not an argv
  input: 'inline = ["probe", "-l", "a"]'
  finds: ["warning inline-is-lines: -l"]
  fixed: 'inline = ["probe -l a"]'

- name: inline takes no empty item
  input: 'inline = ["probe a", "", "probe b"]'
  finds: ['error syntax-error: ""']
  fixed: 'inline = ["probe a", "probe b"]'

- name: an interpreter without -c
  input: |
    interpreter = ["bash"]
    command     = "probe a"
  finds: ["error interpreter-without-c: probe a"]
  fixed: |
    interpreter = ["bash", "-c"]
    command     = "probe a"

- name: bash for a block on one line
  input: |
    provisioner "local-exec" { command = "[[ -f a ]] && probe" }
  finds: ["error bashism-under-sh: [["]
  fixed: |
    provisioner "local-exec" {
      interpreter = ["/bin/bash", "-c"]
      command = "[[ -f a ]] && probe"
    }

- name: bash for an inline script
  input: "inline = [\n  \"[[ -f a ]]\",\n]\n"
  finds: ["error bashism-under-sh: [["]
  fixed: "inline = [\n  \"#!/bin/bash\",\n  \"[[ -f a ]]\",\n]\n"

- name: a YAML bar in a list, one item a line
  input: |
    command = [
      "nsenter", "--target", "1", "--mount", "--", "sh", "-c",
      "|",
      "probe ${var.a}",
      "probe b",
    ]
  finds: ["error sh-c-extra-arguments: |\",\n  \"probe ${var.a}\",\n  \"probe b"]
  fixed: |
    command = [
      "nsenter", "--target", "1", "--mount", "--", "sh", "-c",
      <<-EOT
        probe ${var.a}
        probe b
      EOT
    ]

- name: a container's command is a list
  input: |
    container {
      command = "probe a | probe b"
    }
  finds: ['error wrong-value-type: "probe a | probe b"']
  fixed: |
    container {
      command = ["sh", "-c", "probe a | probe b"]
    }

- name: a misspelled probe
  input: |
    container {
      command = ["probe"]
      livenessProbe {
        exec { command = ["probe"] }
      }
    }
  finds: ["warning misspelled-key: livenessProbe"]

- name: a crowded marker lets the heredoc swallow the next
  input: "inline = [\n  <<EOT\nprobe a\nEOT,\n  <<EOT\nprobe b\nEOT\n]\n"
  fixed: "inline = [\n  <<EOT\nprobe a\nEOT\n,\n  <<EOT\nprobe b\nEOT\n]\n"
  finds: ["warning syntax-error: EOT"]

- name: a bar in command, and the lines in args
  input: |
    command = ["sh", "-c", "|"]
    args    = ["probe a", "probe b"]
  finds: ["error sh-c-extra-arguments: |\"]\nargs    = [\"probe a\", \"probe b"]
  fixed: |
    command = ["sh", "-c", <<-EOT
      probe a
      probe b
    EOT
    ]
    args    = []

- name: words in one item of an ECS command
  input: 'container_definitions = jsonencode([{ entryPoint = ["probe -l ${var.x}"] }])'
  finds: ["error words-in-one-item: probe -l ${var.x}"]
  fixed: 'container_definitions = jsonencode([{ entryPoint = ["probe", "-l", "${var.x}"] }])'

- name: a variable that the kubelet does not expand
  input: |
    command = ["probe", "--port=$${PORT}"]
    env {
      name  = "PORT"
      value = 80
    }
  finds: ["warning variable-not-expanded: $${PORT}"]
  fixed: |
    command = ["probe", "--port=$(PORT)"]
    env {
      name  = "PORT"
      value = 80
    }

- name: a YAML block in place of a heredoc
  input: |
    provisioner "local-exec" {
      command = |
        probe a

        probe b
    }
  argv: [null]
  finds: ["error syntax-error: |"]
  fixed: |
    provisioner "local-exec" {
      command = <<-EOT
        probe a

        probe b
      EOT
    }

- name: curly quotes and no-break spaces
  input: "provisioner \"local-exec\" {\n\u00a0\u00a0command = “probe a”\n}\n"
  finds: ["error invisible-characters: \u00a0\u00a0", "error invisible-characters: “probe a”"]
  fixed: "provisioner \"local-exec\" {\n  command = \"probe a\"\n}\n"

- name: a half-typed interpolation is one error
  input: "command = \"probe ${var.\n"
  finds: ["error syntax-error: ${"]

- name: an error that cuts a local short refuses the command that uses it
  input: |
    locals {
      n = ("$${"a"}" )
    }
    provisioner "local-exec" {
      environment = { A = local.n }
      command     = "probe"
    }
  argv: [null]
  finds: ["error syntax-error: a"]
