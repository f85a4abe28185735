container {
  name  = "trust-registry"
  image = "debian:12"
  command = [
    "nsenter", "--target", "1", "--mount", "--", "sh", "-c", "|",
    "update-ca-certificates",
    "systemctl restart containerd",
  ]
}
