provisioner "local-exec" {
  command = <<-EOT
    for app in api worker; do
      kubectl -n "${var.namespace}" rollout status "deploy/$${app}"
    done
  EOT
}
