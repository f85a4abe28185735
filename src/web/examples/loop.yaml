- name: Label the workers
  command: kubectl label node {{ item }} "zone={{ zone }}"
  loop: [worker-0, worker-1]
