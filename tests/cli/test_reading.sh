#!/bin/bash
# Reading options, and tables with two kinds of node that name no types.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

shop() { printf '%s\n' user,item ann,cup ann,jar bob,cup bob,pan cy,jar cy,pan cy,pot di,pot di,cup >shop.csv; }

test_options_for_weights_and_separators() {
    printf '%s\n' a::x a::x a::x a::y b::x b::y >clicks.dat
    simgraph score clicks.dat -q --separator :: --count-repeats -m cn:weights=product a b |
        expect 'source target score' 'a b 4'
    simgraph info clicks.dat --count-repeats --min-weight 2 2>note >facts
    contains note '4 nodes, 1 edge'
    printf '%s\n' 1,2,5 2,3,-4 1,3,2 >trust.csv
    refuses 1 '--min-weight 0' info trust.csv
    simgraph info trust.csv --min-weight 0 2>note >facts
    contains note '3 nodes, 2 edges, undirected, unweighted'
}

test_two_sides_are_not_mixed() {
    shop
    simgraph predict shop.csv -q --node ann | cut -f 2 | sort | expect pan pot target
    simgraph project shop.csv -q | cut -f 1 | sort -u | expect ann bob cy source
    refuses 1 --types evaluate shop.csv
    refuses 1 --types predict shop.csv -m ra
    refuses 1 --types predict shop.csv -m katz --node ann
    echo pot >offers.txt
    simgraph predict shop.csv -q -m katz --node ann --targets offers.txt | cut -f 2 | expect target pot
    printf '%s\n' ann,NA NA,cup >>shop.csv
    refuses 1 --types predict shop.csv
    refuses 1 --types predict shop.csv -m rp3
    refuses 1 --types project shop.csv
}

# Only popularity tells these links, so the race favours pa, which scores any two nodes.
test_predictions_cross_the_sides() {
    awk 'BEGIN { for (x = u = 1; u <= 300; u++) for (i = 0; i < 8; i++) {
        x = x * 16807 % 2147483647; print "u" u ",m" int((x / 2147483647) ^ -1.7) % 80 } }' >likes.csv
    for options in '-m auto' '-m learned:effort=0.1' '-m learned:effort=0.1 --linked-to m1' '--types u,m --from u'; do
        # shellcheck disable=SC2086 # several words
        simgraph predict likes.csv -q -k 100 $options >links
        awk 'NR > 1 { print ($1 ~ /^m/) != ($2 ~ /^m/) }' links | sort -u | expect 1
    done
}

test_a_file_keeps_its_own_types() {
    shop
    for file in typed.{csv,graphml,mtx,sgraph}; do
        simgraph convert shop.csv -q --types user,item -o "$file"
        refuses 2 'own types' info "$file" --types node
    done
    for file in typed.{csv,sgraph}; do
        simgraph predict "$file" -q --types item,user --node ann | cut -f 5 | sort -u | expect item target_type
    done
}

test_a_pair_of_one_type_is_listed_once() {
    printf '%s\n' doc,token a,x a,y b,x b,y >docs.csv
    simgraph similar docs.csv -q --types doc,token --from doc -m jaccard --cutoff 0.9 |
        cut -f 1-3 | expect 'source target score' 'a b 1'
}

test_guarded_labels_read_back() {
    printf '%s\n' user,tag @ann,x @bob,x =cy,x =cy,y @di,y >tags.csv
    simgraph project tags.csv -q -o people.csv
    contains people.csv "\"'@ann\""
    simgraph score people.csv -q -m cn @ann @di | expect 'source target score' '@ann @di 1'
    simgraph predict people.csv -q -m cn --node @di -o new.csv
    simgraph score people.csv -q -m cn --pairs new.csv |
        expect 'source target score' '@di @ann 1' '@di @bob 1'
}

test_test_edges_are_read_like_the_graph() {
    printf '%s\n' '0 0 1' '1 0 1 2' '2 2 3' >train.txt
    printf '%s\n' '0 2' '2 0 1' >test.txt
    printf '%s\n' user,item 0,2 2,0 2,1 >test.csv
    local run=(evaluate train.txt -q --input-format adjlist --types 'user,item' -m rp3 --metric auc)
    simgraph "${run[@]}" --test test.txt | cut -f 1-3 >lists
    simgraph "${run[@]}" --test test.csv --input-format table | cut -f 1-3 | diff lists -
    contains lists rp3
}

test_a_newcomer_has_weights() {
    printf '%s\n' from,to,weight a,x,1 b,y,1 >rated.csv
    printf '%s\n' item,weight x,3 y,4 >new.csv
    simgraph similar rated.csv -q -m cosine --newcomer new.csv | cut -f 2,3 |
        expect 'target score' 'b 0.8' 'a 0.6'
}

run_tests
