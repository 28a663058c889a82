#!/bin/bash
# The commands that score and rank, on graphs small enough to work out on paper.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_measures() {
    simgraph measures >list
    equal "$(awk '$1 == "euclidean" { print $2, $3 }' list)" 'distance local'
    simgraph measures -q ra1 >parameters
    contains parameters "$(rows 'tail 0.1')"
    refuses 2 cosine measures cosin
}

test_info() {
    rows 'a b' 'b a' 'b c' 'd d' | simgraph info - --no-header >facts 2>notes
    head -n 6 facts | expect 'property value' 'nodes 4' 'edges 2' 'directed no' 'weighted no' 'components 2'
    contains facts "$(rows 'loops_dropped 1')"
    equal "$(wc -l <notes)" 1
    kite
    simgraph info kite.tsv --threshold 3 --quiet >facts 2>notes
    contains facts "$(rows 'high_degree_nodes 1')"
    equal "$(cat notes)" ''
}

test_score() {
    kite
    simgraph score kite.tsv -q -m jaccard a d | expect 'source target score' 'a d 0.666666666667'
    rows 'source target' 'e b' 'a e' 'e b' >pairs.tsv
    simgraph score kite.tsv -q -m cn --pairs pairs.tsv |
        expect 'source target score' 'e b 1' 'a e 0' 'e b 1'
    refuses 1 nobody score kite.tsv -m cn a nobody
    rows 'source target' 'a b' 'a nobody' >pairs.tsv
    refuses 1 pairs.tsv score kite.tsv -m cn --pairs pairs.tsv
    refuses 1 missing.csv score missing.csv a b
}

test_infinity() {
    rows 'source target' 'a b' 'c d' >apart.tsv
    simgraph score apart.tsv -q -m commute a c | expect 'source target score' 'a c inf'
    equal "$(simgraph score apart.tsv -q -m commute a c --format jsonl)" \
        '{"source":"a","target":"c","score":"inf"}'
}

test_rankings() {
    kite
    simgraph predict kite.tsv -q -m cn -k 1 |
        expect 'source target score' 'a d 2' 'b c 2' 'c b 2' 'd a 2' 'e b 1'
    simgraph predict kite.tsv -q -m cn --best 3 | expect 'source target score' 'a d 2' 'b c 2' 'b e 1'
    simgraph predict kite.tsv -q -m cn --cutoff 2 | expect 'source target score' 'a d 2' 'b c 2'
    simgraph predict kite.tsv -q -m cn --node b --worst -k 1 | expect 'source target score' 'b e 1'
    rows c a >nodes.txt
    simgraph similar kite.tsv -q -m cn -k 1 --node e --nodes nodes.txt |
        expect 'source target score' 'e b 1' 'c b 2' 'a d 2'
    simgraph similar kite.tsv -q -m cn --linked-to b --linked-to e -k 2 |
        expect 'source target score' 'newcomer d 2' 'newcomer a 1'
}

test_predict_leaves_out_links() {
    rows 'source target' 'a b' 'b c' 'c a' >triangle.tsv
    equal "$(simgraph similar triangle.tsv -q -m cn | wc -l)" 7
    simgraph predict triangle.tsv -m cn 2>notes | expect 'source target score'
    contains notes 'finds no pair'
}

test_targets_exclusions_and_unknown_nodes() {
    rows 'source target' 'a x' 'a y' 'a z' 'b x' 'b y' 'c x' 'x y' >graph.tsv
    rows b >excluded.txt
    rows c b nobody >targets.txt
    local similar=(simgraph similar graph.tsv -q -m cn --node a)
    "${similar[@]}" -k 3 --cutoff 2 | expect 'source target score' 'a b 2'
    "${similar[@]}" -k 1 --exclude excluded.txt | expect 'source target score' 'a x 1'
    refuses 1 nobody "${similar[@]:1}" --targets targets.txt
    "${similar[@]}" --node zed --targets targets.txt --exclude excluded.txt --skip-unknown 2>notes |
        expect 'source target score' 'a c 1'
    contains notes 'left out 1 of the listed rows'
}

test_auto_names_a_measure_that_repeats_it() {
    awk 'BEGIN { for (i = 0; i < 400; i++) for (j = i + 1; j < i - i % 10 + 10; j++)
        if ((i * 7 + j * j) % 4) print "n" i, "n" j }' >clubs.txt
    simgraph predict clubs.txt --best 20 >chosen 2>notes
    contains notes 'hidden edges'
    local measure
    measure=$(sed -n 's/.*auto chose \(.*\), which.*/\1/p' notes)
    simgraph predict clubs.txt --best 20 -q -m "$measure" | cmp - chosen
    simgraph explain clubs.txt -q -m learned n0 n2 >signals
    contains signals 'both are linked to n'
}

test_defaults() {
    simgraph predict "$lesmis" --node Valjean >chosen 2>notes
    contains notes 'auto chose ra by a fixed rule'
    simgraph predict "$lesmis" -q --node Valjean -m ra -k 10 | cmp - chosen
    equal "$(wc -l <chosen)" 11
}

test_empty_inputs() {
    kite
    : >empty.txt
    simgraph similar kite.tsv -q --nodes empty.txt | expect 'source target score'
    simgraph score kite.tsv -q --pairs empty.txt | expect 'source target score'
    simgraph predict empty.txt -q | expect 'source target score'
    simgraph matrix empty.txt -q --plot empty.svg | expect node
    simgraph cluster empty.txt -q | expect 'node cluster'
}

test_explain() {
    kite
    simgraph explain kite.tsv -q -m ra b c | expect 'node share' 'a 0.5' 'd 0.333333333333'
}

test_matrix() {
    kite
    rows d a e >nodes.txt
    simgraph matrix kite.tsv -q -m cn --nodes nodes.txt | expect 'node d a e' 'd 3 2 0' 'a 2 2 0' 'e 0 0 1'
    equal "$(simgraph matrix kite.tsv -q -m cn --node a --format jsonl)" '{"source":"a","target":"a","score":2}'
    seq 51000 | awk '{ print $1, $1 + 1 }' >long.txt
    refuses 1 --nodes matrix long.txt
    head -n 600 long.txt >short.txt
    refuses 1 'heat map' matrix short.txt --plot map.svg
    [[ ! -e map.svg ]]
}

test_matrix_in_bands() {
    seq 2100 | awk '{ print $1, $1 + 1 }' >path.txt
    simgraph matrix path.txt -q -m cn >matrix.tsv
    equal "$(wc -l <matrix.tsv)" 2102
    tail -n 1 matrix.tsv | cut -f 1,2099- | expect '2101 0 1 0 1'
}

test_reading_options_follow_their_file() {
    rows 'x y z' 'a b 2' 'c b 3' >first.tsv
    printf 'title\nb;2,5;d\n' >second.txt
    simgraph convert --weight z first.tsv --columns x,y -q -o - \
        --with second.txt --skip 1 --separator ';' --decimal , --no-header --columns 1,3 --weight 2 >both.tsv
    simgraph score both.tsv -q -m cn:weights=product c d | expect 'source target score' 'c d 7.5'
    rows 'source target weight' 'a b 2' 'b a 3' >mirrored.tsv
    refuses 1 --mirrored info mirrored.tsv
    for choice in '--mirrored sum:25' '--mirrored max:9' --directed:6 --unweighted:1; do
        # shellcheck disable=SC2086 # an option and its value
        simgraph score mirrored.tsv -q ${choice%:*} -m pa a b | expect 'source target score' "a b ${choice#*:}"
    done
    printf 'source,target\n\351,x\n' >latin.csv
    simgraph score latin.csv -q --encoding latin1 -m cn é é | expect 'source target score' 'é é 1'
}

test_memory_limit() {
    random_graph 5000 20000 >graph.tsv
    refuses 1 memory predict graph.tsv --memory 10K
}

test_same_bytes_on_any_threads() {
    random_graph 6000 30000 >graph.tsv
    for query in 'predict -m ra' 'similar -m jaccard --cutoff 0.05 --format jsonl' \
        'predict -m aa --best 30000 --format csv'; do
        for threads in 1 2 7; do
            # shellcheck disable=SC2086 # several words
            simgraph $query graph.tsv -q --threads $threads >"out.$threads"
        done
        (($(wc -l <out.1) > 25000))
        cmp out.1 out.2
        cmp out.1 out.7
    done
}

# A long output takes its labels from a cache, and a short one does not.
test_long_and_short_outputs_agree() {
    random_graph 6000 30000 >graph.tsv
    simgraph predict graph.tsv -q -m ra >all.tsv
    cut -f 1 all.tsv | uniq | tail -n 300 >nodes.txt
    simgraph predict graph.tsv -q -m ra --nodes nodes.txt | tail -n +2 >some.tsv
    tail -n "$(wc -l <some.tsv)" all.tsv | cmp - some.tsv
    simgraph score graph.tsv -q -m ra --pairs all.tsv | cut -f 1,2 | cmp - <(cut -f 1,2 all.tsv)
}

test_ignored_weights_are_pointed_out() {
    rows 'source target value' 'a b 2' 'b c 3' >valued.tsv
    simgraph predict valued.tsv -q --weight value -m ra >results 2>errors
    contains errors 'say -m ra:weights=product'
    for measure in ra:weights=product ra:weights=ignore cosine; do
        simgraph predict valued.tsv -q --weight value -m $measure >results 2>errors
        lacks errors ignores
    done
}

run_tests
