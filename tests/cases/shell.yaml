- name: a shebang says that it is a script
  input: "#!/bin/sh\nprobe a\n"
  format: shell
