# Strings, values and provisioners.

- name: a bare command is a local-exec
  input: 'command = "probe \"a b\""'
  format: terraform
  argv: [[/bin/sh, -c, 'probe "a b"']]

- name: a lone heredoc needs no last line break
  input: "<<-EOT\n  probe a\n    probe b\n  EOT"
  format: terraform
  argv: [[/bin/sh, -c, "probe a\n  probe b\n"]]

- name: a stripped line end keeps the next line's indentation
  input: "command = <<-E\n  a\n  %{ if true ~}\n  b\n  %{ endif ~}\n  E\n"
  argv: [[/bin/sh, -c, "a\n  b\n"]]

- name: only the sign before a brace is undoubled
  input: |
    interpreter = ["probe"]
    command     = "$$ $${x} $$${x} %%{x} ${"$"}${1 + 1} e\u0301"
  argv: [[probe, "$$ ${x} $${x} %{x} $2 é"]]

- name: an unknown value stays as written, and the user can give it
  input: |
    interpreter = ["probe", var.flag, upper(var.mode)]
    command     = "${aws_instance.web.id}"
  values: {mode: fast}
  argv: [[probe, {unknown: var.flag}, FAST, {unknown: "${aws_instance.web.id}"}]]

- name: a variable's type orders and converts its default
  input: |
    variable "hosts" {
      type    = set(string)
      default = ["b", "a", "b"]
    }
    variable "job" {
      type    = object({ name = string, tries = optional(number, 3) })
      default = { name = "x" }
    }
    resource "terraform_data" "job" {
      provisioner "local-exec" {
        command = "probe %{ for host in var.hosts }${host} %{ endfor }${var.job.tries}"
      }
    }
  labels: [terraform_data.job › local-exec]
  probes: [[probe, a, b, "3"]]

- name: a null default is no error, since the caller may set the variable
  input: |
    variable "tag" { default = null }
    provisioner "local-exec" { command = "probe '${var.tag}'" }
  probes: [[probe, {unknown: "${var.tag}"}]]

- name: a list in a string is refused
  input: |
    locals { all = ["a"] }
    provisioner "local-exec" { command = "probe ${local.all}" }
  argv: [null]
  finds: ["error wrong-value-type: local.all"]

- name: for_each and self are followed
  input: |
    resource "null_resource" "job" {
      for_each = { b = 2, a = 1 }
      triggers = { n = each.value }
      provisioner "local-exec" {
        command = "probe ${each.key} ${self.triggers.n}"
      }
    }
  probes: [[probe, a, "1"], [probe, b, "2"]]

- name: a cycle of locals is refused
  input: |
    locals {
      a = local.b
      b = local.a
    }
    provisioner "local-exec" { command = local.a }
  argv: [null]
  finds: ["error syntax-error: local.a"]

- name: an undecided directive leaves the lines after it readable
  input: |
    command = <<EOT
    if probe a; then
    %{ if var.more ~}
      probe b
    %{ endif ~}
    fi
    probe c
    EOT
  probes: [[probe, a], [probe, c]]

- name: inline items are one script
  input: 'inline = ["n=1", "probe $n"]'
  format: terraform
  argv: [[/bin/sh, {unknown: "/tmp/terraform_<random>.sh"}]]
  probes: [[probe, "1"]]

- name: an inline shebang picks the shell
  input: 'inline = concat(["#!/bin/bash"], ["probe {a,b}"])'
  probes: [[probe, a, b]]

- name: an error in one provisioner leaves the other
  input: |
    provisioner "local-exec" {
      command = "probe a
    }
    provisioner "local-exec" {
      command = "probe b"
    }
  argv: [null, [/bin/sh, -c, probe b]]
  finds: ['error syntax-error: "probe a']
  fixed: |
    provisioner "local-exec" {
      command = "probe a"
    }
    provisioner "local-exec" {
      command = "probe b"
    }

- name: an excerpt may be cut off
  input: "  provisioner \"local-exec\" {\n    command = \"probe a\"\n  }\n}\n"
  probes: [[probe, a]]
  finds: ["note syntax-error: }"]

- name: a script that writes Terraform is a script
  input: "cat > main.tf <<EOF\nresource \"a\" \"b\" {\n}\nEOF\n"
  format: shell

- name: a provider's credential plugin and an external program
  input: |
    provider "kubernetes" {
      exec {
        command = "probe"
        args    = ["token", 1]
      }
    }
    data "external" "it" {
      program = ["probe", "a b"]
    }
  argv: [[probe, token, "1"], [probe, a b]]

- name: another resource's command is not passed over in silence
  input: |
    resource "some_job" "it" {
      command = ["probe"]
    }
  argv: []
  finds: ["note not-modelled: command"]

- name: each command of an ssh_resource has its own shell
  input: |
    resource "ssh_resource" "it" {
      commands = ["n=1; probe $n", "probe b"]
    }
  argv: [[/bin/sh, -c, n=1; probe $n], [/bin/sh, -c, probe b]]

- name: an error in what self refers to refuses the command
  input: |
    resource "terraform_data" "it" {
      input = "a\.b"
      provisioner "local-exec" { command = "probe ${self.input}" }
    }
  argv: [null]
  finds: ['error host-string-escape: \.']

- name: loops that multiply end in an unknown
  input: |
    command = join("", flatten([for a in range(200) : [for b in range(200) : [for c in range(200) : "x"]]]))
  argv: [[/bin/sh, -c, {unknown: 'join("", flatten([for a in range(200) : [for b in range(200) : [for c in range(200) : "x"]]]))'}]]

- name: a value goes into the environment
  input: |
    locals { password = "a b" }
    provisioner "local-exec" {
      command = "probe --password=${local.password}"
      environment = {
        A = "1"
      }
    }
  finds: ["warning unquoted-interpolation: ${local.password}"]
  fixed: |
    locals { password = "a b" }
    provisioner "local-exec" {
      command = "probe --password=\"$PASSWORD\""
      environment = {
        PASSWORD = local.password
        A = "1"
      }
    }

- name: with no environment a value is quoted
  input: |
    locals { password = "a b" }
    inline = ["probe --password=${local.password}"]
  finds: ["warning unquoted-interpolation: ${local.password}"]
  fixed: |
    locals { password = "a b" }
    inline = ["probe --password='${replace(local.password, "'", "'\\''")}'"]
- name: expressions that begin alike stay two variables
  input: command = "probe '${f(a.b.c.d.x)}' '${f(a.b.c.d.y)}'"
  writes: {argv: "[\"probe\", \"__F_A_B_C_D_X__\", \"__F_A_B_C_D_Y__\"]\n"}
