# Equivalents in Terraform.

- name: an argv in every variant
  input: '["probe", "a b", "${x}", "%{y}"]'
  writes:
    terraform: |
      provisioner "local-exec" {
        command = <<-EOT
          probe 'a b' '$${x}' '%%{y}'
        EOT
      }
    terraform/quoted: |
      provisioner "local-exec" {
        command = "probe 'a b' '$${x}' '%%{y}'"
      }
    terraform/remote-exec: |
      provisioner "remote-exec" {
        inline = ["probe 'a b' '$${x}' '%%{y}'"]
      }
    terraform-kubernetes: |
      command = ["probe", "a b", "$${x}", "%%{y}"]

- name: a script that holds the marker
  input: "#!/bin/sh\nprobe <<EOT\n$$\nEOT\n"
  writes:
    terraform-kubernetes: |
      command = ["/bin/sh", "-c", <<-EOT2
        probe <<EOT
        $$$$
        EOT
      EOT2
      ]

- name: bash, the environment and the directory carry over
  input: |
    interpreter = ["/bin/bash", "-c"]
    command     = "probe ${var.tag} <<< a"
    working_dir = path.module
    environment = { A = "1", LONG = "2" }
  writes:
    terraform: |
      provisioner "local-exec" {
        interpreter = ["/bin/bash", "-c"]
        working_dir = path.module
        command     = <<-EOT
          probe ${var.tag} <<< a
        EOT

        environment = {
          A    = "1"
          LONG = "2"
        }
      }

- name: a value that is quoted for the shell stays so
  input: "- ansible.builtin.shell: probe {{ title | quote }} | probe\n"
  writes:
    terraform: |
      provisioner "local-exec" {
        command = <<-EOT
          probe '${replace(var.title, "'", "'\\''")}' | probe
        EOT
      }

- name: text that is not in NFC cannot be written
  input: '["probe", "e\u0301"]'
  verdicts:
    terraform: "Cannot be written: Terraform normalises every string to Unicode NFC, which changes this text"

- name: a name that Terraform reserves
  input: "- ansible.builtin.command:\n    argv: [probe, '{{ version }}']\n"
  writes:
    terraform-kubernetes: |
      command = ["probe", var.version_]
  verdicts:
    terraform-kubernetes: Same argv
