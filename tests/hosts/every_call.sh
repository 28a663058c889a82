#!/bin/bash
# Fails if the headers declare a call that the argument test lacks, or a call that can fail and
# that no fault scenario makes. Run it from the top of the source tree.
set -euo pipefail

calls() { grep -oE '\bsimgraph_[a-z0-9_]+\(' | tr -d '(' | sort -u; }
declarations() { cat include/simgraph/*.h | tr '\n' ' ' | grep -oE "SIMGRAPH_API $1[^(;#]*\("; }

missing=$(
    comm -23 <(declarations '' | calls) <(cat tests/hosts/test_arguments*.c | calls)
    comm -23 <(declarations simgraph_status | calls) <(cat tests/faults/*.c | calls)
)
[ -z "$missing" ] || { echo "untested: $missing"; exit 1; }
