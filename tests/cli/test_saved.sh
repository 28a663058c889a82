#!/bin/bash
# prepare, and --model.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_every_query_takes_a_saved_model() {
    local query
    simgraph prepare "$lesmis" -q -m vote:k=5 -o vote.sgmodel
    for query in similar predict matrix cluster project 'score Valjean Javert' 'explain Valjean Javert'; do
        read -ra words <<<"$query"
        simgraph "${words[0]}" "$lesmis" "${words[@]:1}" -q -m vote:k=5 >expected
        simgraph "${words[0]}" "$lesmis" "${words[@]:1}" -q --model vote.sgmodel | cmp - expected
    done
}

test_the_default_is_that_of_predict() {
    simgraph predict "$lesmis" >expected 2>expected.err
    simgraph prepare "$lesmis" -q -o auto.sgmodel
    simgraph predict "$lesmis" --model auto.sgmodel 2>found.err | cmp - expected
    cmp expected.err found.err
}

test_snapshots_and_pipes() {
    simgraph convert "$lesmis" -q -o graph.sgraph
    simgraph prepare "$lesmis" -q -m commute -o - >piped.sgmodel
    simgraph similar graph.sgraph --map -q --model piped.sgmodel >expected
    gzip <piped.sgmodel | simgraph similar "$lesmis" -q --model - | cmp - expected
    refuses 2 'only one file' similar - --model -
}

test_another_graph_must_be_asked_for() {
    kite
    simgraph prepare kite.tsv -q -m katz -o kite.sgmodel
    rows 'e f' >>kite.tsv
    refuses 2 '5 nodes and 5 edges, not 6 and 6' similar kite.tsv --model kite.sgmodel
    contains refused.err --later-graph
    simgraph prepare kite.tsv -q --model kite.sgmodel --later-graph -o later.sgmodel
    simgraph similar kite.tsv -q --model later.sgmodel | cmp - <(simgraph similar kite.tsv -q -m katz)
}

test_refusals() {
    kite
    simgraph prepare kite.tsv -q -m cn -o kite.sgmodel
    cp kite.sgmodel before
    refuses 2 '-o FILE.sgmodel' prepare kite.tsv -m cn
    refuses 2 'would replace kite.tsv' prepare kite.tsv -m cn -o kite.tsv
    refuses 2 'would replace kite.sgmodel' similar kite.tsv --model kite.sgmodel -o kite.sgmodel --format tsv
    refuses 2 'cannot be used together' similar kite.tsv -m cn --model kite.sgmodel
    refuses 2 'needs --model' similar kite.tsv --later-graph
    refuses 2 'does not take --model' evaluate kite.tsv --model kite.sgmodel
    refuses 1 'not a saved model' similar kite.tsv --model kite.tsv
    refuses 2 'alpha must be below' prepare kite.tsv -m katz:alpha=9 -o kite.sgmodel
    cmp before kite.sgmodel
}

run_tests
