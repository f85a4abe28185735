- name: Count ready nodes
  shell: |
    set -o pipefail
    kubectl get nodes | grep -c " Ready"
