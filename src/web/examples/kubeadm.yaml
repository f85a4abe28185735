apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfig
metadata:
  name: worker
spec:
  preKubeadmCommands:
    - hostnamectl set-hostname "{{ ds.meta_data.hostname }}"
