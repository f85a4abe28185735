apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfig
metadata:
  name: control-plane
spec:
  postKubeadmCommands:
    - sed -i 's/{{ .Subnet }}/10.8.0.0/' /etc/net.yaml
    - kubectl apply -f /etc/net.yaml
