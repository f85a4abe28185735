# Values that depend on what happens at run time are unknown, and all others stay known.

- name: a variable set midway through a chain
  input: cd /srv && v=1 && probe "$v"; probe "$v"
  probes: [[probe, "1"], [probe, {unknown: $v}]]
- name: branches that agree, and branches that do not
  input: if probe; then a=1 b=1; else a=1 b=2; fi; probe "$a" "$b"
  probes: [[probe], [probe, "1", {unknown: $b}]]
- name: a guard that exits leaves the main line known
  input: v=1; probe || { v=2; exit; }; probe "$v"
  probes: [[probe], [probe, "1"]]
- name: a return that may be taken
  input: v=1; f() { v=2; probe && return; v=1; }; f; probe "$v"
  probes: [[probe], [probe, {unknown: $v}]]
- name: a value that one turn of a loop leaves for the next
  input: a=1 b=1; while probe; do probe "$b"; b=$a; a=2; done
  probes: [[probe], [probe, {unknown: $b}]]
- name: a loop that the text decides is unrolled
  input: i=0; while [ $i -lt 2 ]; do probe $i; i=$((i + 1)); done
  probes: [[probe, "0"], [probe, "1"]]
- name: a subshell and a pipeline change nothing
  input: v=1; (v=2); echo 3 | read -r v; probe "$v"
  probes: [[probe, "1"]]
- name: read and getopts
  input: a=1 b=1 c=1; read -r a; getopts c b; probe "$a" "$b" "$c"
  probes: [[probe, {unknown: $a}, {unknown: $b}, "1"]]
- name: a sourced file may set anything, even for a child
  input: v=1; . ./env; probe "$v"; sh -c 'probe "${X:-d}"'
  probes: [[probe, {unknown: $v}], [probe, {unknown: "${X:-d}"}]]
- name: a trap may change its variable at any time
  input: trap 'v=2' USR1; v=1 w=1; probe "$v" "$w"
  probes: [[probe, {unknown: $v}, "1"]]
- name: a local that only one path declares
  input: v=1; f() { probe && local v; v=2; }; f; probe "$v"
  probes: [[probe], [probe, {unknown: $v}]]
- name: each definition of a function is followed
  input: if probe; then f() { probe a; }; else f() { probe b; }; fi; f
  probes: [[probe], [probe, a], [probe, b]]
- name: recursion that the text does not end is followed once
  input: f() { if probe; then f; fi; }; f
  probes: [[probe]]
  finds: []
- name: an unknown value may complete the syntax of an eval
  input: eval "$name=( a b )"

- name: a trap may call a function that is defined after it
  input: "trap 'cleanup now' EXIT\ncleanup() { probe a; }\n"
  runs: [[{unknown: cleanup}, now]]
