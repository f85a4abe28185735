#cloud-config
runcmd:
  - 'kubeadm init --config /etc/kubeadm.yaml'
  - 'sed -i 's/10.244.0.0/10.8.0.0/' /etc/net.yaml'
