# Containers, and documents inside Terraform. The providers cannot run offline, so these follow
# their source.

- name: scalars become strings
  input: 'command = ["probe", 0755, 1.10, 1e3, true, ""]'
  format: terraform
  argv: [[probe, "755", "1.1", "1000", "true", ""]]

- name: null is refused
  input: 'command = ["probe", null]'
  argv: [null]
  finds: ["error wrong-value-type: null"]
  fixed: 'command = ["probe"]'

- name: a cron job's containers, probes and hooks
  input: |
    resource "kubernetes_cron_job_v1" "it" {
      spec {
        job_template {
          spec {
            template {
              spec {
                init_container {
                  name = "first"
                  args = ["a"]
                }
                container {
                  name    = "app"
                  command = ["probe", "$(B)", "$$(B)"]
                  env {
                    name  = "A"
                    value = 1
                  }
                  env {
                    name  = "B"
                    value = "$(A)"
                  }
                  liveness_probe {
                    exec { command = ["probe", "$(B)"] }
                  }
                  lifecycle {
                    pre_stop {
                      exec { command = ["probe", "$$"] }
                    }
                  }
                }
              }
            }
          }
        }
      }
    }
  labels:
    - kubernetes_cron_job_v1.it › first
    - kubernetes_cron_job_v1.it › app
    - kubernetes_cron_job_v1.it › app › liveness_probe
    - kubernetes_cron_job_v1.it › app › pre_stop
  argv: [[{unknown: <image ENTRYPOINT>}, a], [probe, "1", $(B)], [probe, $(A)], [probe, $$]]

- name: dynamic blocks over known values are unrolled
  input: |
    dynamic "container" {
      for_each = ["a", "b"]
      iterator = job
      content {
        name    = job.value
        command = ["probe", job.key, "$(N)"]
        dynamic "env" {
          for_each = { N = job.value }
          content {
            name  = env.key
            value = env.value
          }
        }
      }
    }
  argv: [[probe, "0", a], [probe, "1", b]]

- name: a dynamic env over unknown values may set any name
  input: |
    container {
      command = concat(["probe", "$(N)"], var.more)
      dynamic "env" {
        for_each = var.env
        content {
          name  = env.key
          value = env.value
        }
      }
    }
  argv: [[probe, {unknown: $(N)}, {unknown: var.more}]]

- name: a manifest drops nulls and keeps ten digits
  input: |
    resource "kubernetes_manifest" "it" {
      manifest = {
        "kind" = "Pod"
        "spec" = {
          containers = [{ name = "app", command = ["probe", null, 12345678901, 1234567890, 0.00001, 1.10, 0] }]
        }
      }
    }
  argv: [[probe, "1.23456789e+10", "1234567890", "1e-05", "1.1", "0"]]

- name: a manifest in a YAML heredoc
  input: |
    resource "kubectl_manifest" "it" {
      yaml_body = <<-YAML
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: app
              command: [sleep, 60, "$${A}"]
      YAML
    }
  finds: ["error wrong-value-type: 60", "note variable-not-expanded: $${A}"]
  fixed: |
    resource "kubectl_manifest" "it" {
      yaml_body = <<-YAML
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: app
              command: [sleep, "60", "$${A}"]
      YAML
    }

- name: cloud-config and a script in user data
  input: |
    locals {
      boot = <<-EOT
        #!/bin/bash
        probe {a,b}
      EOT
    }
    resource "aws_instance" "one" {
      user_data = <<-EOT
        #cloud-config
        runcmd:
          - [probe, "${var.name}"]
      EOT
    }
    resource "aws_launch_template" "two" {
      user_data = base64encode(local.boot)
    }
  probes: [[probe, {unknown: "${var.name}"}], [probe, a, b]]

- name: docker_container
  input: |
    resource "docker_container" "it" {
      entrypoint = ["sh", "-c"]
      command    = ["probe $A"]
      env        = ["A=x y"]
      healthcheck {
        test = ["CMD-SHELL", "probe ok"]
      }
    }
  argv: [[sh, -c, probe $A], [/bin/sh, -c, probe ok]]
  probes: [[probe, x, y], [probe, ok]]

- name: ECS through jsonencode
  input: |
    resource "aws_ecs_task_definition" "it" {
      container_definitions = jsonencode([{
        name        = "app"
        image       = var.image
        command     = ["serve", "$$(A)"]
        healthCheck = { command = ["CMD", "probe", "ok"] }
      }])
    }
  labels: [aws_ecs_task_definition.it › app, aws_ecs_task_definition.it › app › health check]
  argv: [[{unknown: <image ENTRYPOINT>}, serve, $$(A)], [probe, ok]]

- name: ECS in a JSON heredoc
  input: |
    container_definitions = <<JSON
    [{"name": "app", "entryPoint": ["probe", "a\tb", "${var.x}"], "command": ${jsonencode(var.args)}}]
    JSON
  argv: [[probe, "a\tb", {unknown: "${var.x}"}, {unknown: "${jsonencode(var.args)}"}]]

- name: ECS takes no number
  input: 'container_definitions = jsonencode([{ entryPoint = ["sleep", 60] }])'
  argv: [null]
  finds: ["error wrong-value-type: 60"]
  fixed: 'container_definitions = jsonencode([{ entryPoint = ["sleep", "60"] }])'

- name: a swarm service's command is its entrypoint
  input: |
    resource "docker_service" "it" {
      task_spec {
        container_spec {
          command = ["sh", "-c"]
          args    = ["probe $A"]
          env     = { A = "1" }
        }
      }
    }
  probes: [[probe, "1"]]

- name: a unit file that is uploaded
  input: |
    provisioner "file" {
      content = <<-EOT
        [Service]
        ExecStart=/bin/probe 'a b'
      EOT
    }
  argv: [[/bin/probe, a b]]

- name: a schema that speaks of containers has none
  input: 'manifest = { spec = { description = "Lists containers" } }'
  argv: []
  finds: []

- name: directives that decide a document's structure give unknown items
  input: |
    resource "kubectl_manifest" "it" {
      yaml_body = <<-YAML
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: one
              command:
                %{~ for word in var.words ~}
                - ${word}
                %{~ endfor ~}
            - name: two
              command: ${jsonencode(var.words)}
            - name: three
              command:
                - probe
                %{ if var.verbose }
                - -v
                %{ endif }
                - last
      YAML
    }
  argv:
    - [{unknown: "%{~ for word in var.words ~}\n            - ${word}\n            %{~ endfor ~}"}]
    - [{unknown: "${jsonencode(var.words)}"}]
    - [probe, {unknown: "%{ if var.verbose }\n            - -v\n            %{ endif }"}, last]

- name: a document whose structure is not known is not guessed at
  input: |
    yaml_body = <<EOT
    apiVersion: v1
    kind: Pod
    spec:
      containers:
        - command: [probe]
    ${var.more}
          name: app
    EOT
  from: terraform
  argv: []

- name: a lone list with a heredoc
  input: "[\"sh\", \"-c\", <<EOT\nprobe a\nEOT\n]"
  from: terraform
  argv: [[sh, -c, "probe a\n"]]
