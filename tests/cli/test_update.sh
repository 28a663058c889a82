#!/usr/bin/env bash
# simgraph update.
source "$(dirname "$0")/harness.sh"

test_files_apply_in_order() {
    printf '%s\n' source,target a,b b,c c,d >graph.csv
    printf '%s\n' source,target d,e a,c >new.csv
    printf '%s\n' source,target c,a b,a x,y >gone.csv
    simgraph update graph.csv --add new.csv --remove gone.csv -o - 2>notes | grep -v '^#' |
        expect 'source target' 'b c' 'c d' 'd e' 'a a'
    contains notes 'new.csv: +1 nodes, +2 edges'
    contains notes 'gone.csv: +0 nodes, -2 edges'
    simgraph update graph.csv -q --remove gone.csv --add new.csv -o - | grep -v '^#' |
        expect 'source target' 'a c' 'b c' 'c d' 'd e'
}

test_a_snapshot_is_updated_in_place() {
    random_graph 300 2000 >all.tsv
    head -n 1500 all.tsv >first.tsv
    (head -n 1 all.tsv && tail -n +1501 all.tsv) >rest.tsv
    simgraph convert first.tsv -q --directed -o graph.sgraph
    simgraph update graph.sgraph -q --map --add rest.tsv -o graph.sgraph
    diff <(simgraph similar graph.sgraph -q -m ra) <(simgraph similar all.tsv -q --directed -m ra)
}

test_weights_add_up_or_are_set() {
    printf '%s\n' source,target,weight a,b,1 b,c,2 >graph.csv
    printf '%s\n' source,target,weight b,a,5 >new.csv
    printf '%s\n' source,target a,b >bare.csv
    weight_after() { simgraph update graph.csv -q "$@" -o - | grep '^a' | cut -f 3; }
    equal "$(weight_after --add new.csv)" 6
    equal "$(weight_after --set new.csv)" 5
    equal "$(weight_after --add bare.csv --unweighted)" 2
    refuses 1 'the graph has weights' update graph.csv --add bare.csv -o -
}

test_a_two_mode_graph_lends_its_types() {
    printf '%s\n' user,item,time 1,1,10 1,2,20 2,2,30 >graph.csv
    printf '%s\n' user,item,time 3,1,40 >new.csv
    printf '%s\n' user:2 user:9 >gone.txt
    simgraph convert graph.csv -q --types user,item -o graph.sgraph
    simgraph update graph.sgraph --add new.csv --remove-nodes gone.txt -o graph.csv 2>notes
    contains notes 'left out 1 '
    contains notes 'gone.txt: +0 nodes, -1 edges'
    simgraph similar graph.csv -q -m cn --node user:3 | cut -f 2,3 | expect 'target score' '1 1'
    # A file with types of its own keeps them.
    simgraph convert graph.csv -q -o graph.graphml
    for own in graph.csv graph.graphml; do
        simgraph update graph.sgraph --remove $own -o out.sgraph 2>notes
        contains notes '+0 nodes, -2 edges'
    done
}

test_a_small_file_need_not_say_what_the_graph_has_settled() {
    printf '%s\n' '1 2' '2 3' '3 1' >graph.txt
    for user in $(seq 40); do echo "$user $((user % 12 + 1))"; done >new.txt
    simgraph update graph.txt --add new.txt -o out.sgraph 2>notes
    contains notes '+37 nodes'
    echo source,target >none.csv
    simgraph update graph.txt --add none.csv -o out.sgraph 2>notes
    contains notes '+0 nodes, +0 edges'
}

test_mistakes_leave_the_output_alone() {
    printf '%s\n' source,target a,b >graph.csv
    printf '%s\n' source,target,weight a,b,-1 >bad.csv
    cp graph.csv kept.csv
    refuses 2 'name the edits' update graph.csv -o out.csv
    refuses 2 '-o FILE' update graph.csv --add graph.csv
    refuses 1 'bad.csv' update graph.csv --add bad.csv -o graph.csv
    cmp graph.csv kept.csv
}

run_tests
