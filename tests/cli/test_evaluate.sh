#!/bin/bash
# evaluate, tune and the plots.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_own_test_edges() {
    rows '0 1' '1 2' '2 3' >train.txt
    rows '0 2' >test.txt
    simgraph evaluate train.txt -q -m cn --metric auc --test test.txt | cut -f 1-4 |
        expect 'measure metric mean sd' 'cn auc 0.75 0'
    rows '0 2' '0 1' '0 9' '2 0' >test.txt
    simgraph evaluate train.txt -q -m cn --metric auc --test test.txt 2>notes |
        cut -f 1-4 | expect 'measure metric mean sd' 'cn auc 0.75 0'
    contains notes 'lacks one of their nodes: 1'
    contains notes 'training edges too (see --remove-test-edges): 1'
    contains notes 'repeats: 1'
    rows '0 3' >negatives.txt
    simgraph evaluate train.txt -m cn --metric hits@1 --test test.txt --negatives negatives.txt 2>notes |
        cut -f 1-4 | expect 'measure metric mean sd' 'cn hits@1 1 0'
    rows '8 9' >test.txt
    refuses 1 'no pair' evaluate train.txt --test test.txt --no-header
}

test_order_and_seeds() {
    local options=("$lesmis" -q --metric precision@10% --metric auc)
    simgraph evaluate "${options[@]}" -m ra1:threshold=9 -m cn --seed 1 >first
    cut -f 1,2 first | expect 'measure metric' 'ra1:threshold=9 precision@10%' 'ra1:threshold=9 auc' \
        'cn precision@10%' 'cn auc'
    simgraph evaluate "${options[@]}" -m ra1:threshold=9 cn --seed 1 --folds 5 --threads 7 | cmp - first
    simgraph evaluate "${options[@]}" -m ra1:threshold=9 -m cn --seed 2 >second
    [[ $(cat first) != "$(cat second)" ]]
}

test_default_measures_are_ranked() {
    simgraph evaluate "$lesmis" -q --metric auc --holdout 20% --keep-connected | tail -n +2 | cut -f 3 >means
    (($(wc -l <means) > 3))
    sort --check --reverse --general-numeric-sort means
}

test_sampling_adds_intervals() {
    simgraph evaluate "$lesmis" -q -m katz --metric auc --sample-negatives 500 >results
    head -n 1 results | cut -f 1-6 | expect 'measure metric mean sd low high'
    awk 'NR == 2 && $5 < $3 && $3 < $6 { found = 1 } END { exit !found }' results
}

test_every_figure_has_an_interval() {
    simgraph evaluate "$lesmis" -q -m pa -m ra --holdout 0.2 --metric precision@20 --metric recall@20 >results
    head -n 1 results |
        expect 'measure metric mean sd ci_low ci_high difference difference_low difference_high ranking'
    cut -f 2,10 results | tail -n 2 | expect 'precision@20 overall' 'recall@20 per-source'
    awk 'NR > 1 && !($5 < $3 && $3 < $6) { exit 1 }' results
    awk '$1 == "pa" && !($8 < $7 && $7 < $9 && $9 < 0) { exit 1 }' results
    grep '^ra' results | cut -f 7-9 | expect '0 0 0' '0 0 0'
}

test_latest() {
    rows 'source target time' 'a b 2024-01-01' 'b c 2024-01-02' 'c d 2024-01-03' 'a c 2024-02-01' \
        'b a 2024-02-02' 'd e 2024-02-03' >events.tsv
    simgraph evaluate events.tsv --latest 50% -m cn --metric auc 2>notes | cut -f 1-3 |
        expect 'measure metric mean' 'cn auc 0.75'
    contains notes 'testing 1 new pairs from 2024-02-01'
    simgraph evaluate events.tsv -q --latest 50% --write-split by-time-
    expect 'source target time' 'a b 2024-01-01' 'b c 2024-01-02' 'c d 2024-01-03' <by-time-train.tsv
    expect 'source target' 'a c' <by-time-test.tsv
    refuses 1 'leaves nothing to test' evaluate events.tsv --latest 0.3
    refuses 1 'needs times' evaluate "$lesmis" --latest 0.3
}

test_a_written_split_is_the_split() {
    local options=(-q -m ra --metric ndcg@5)
    simgraph evaluate "$lesmis" -q --holdout 0.2 --keep-connected --write-split ./
    simgraph evaluate "$lesmis" "${options[@]}" --holdout 0.2 --keep-connected | cut -f 3 >expected
    simgraph evaluate train.tsv "${options[@]}" --test test.tsv | cut -f 3 | cmp - expected
    refuses 2 'would replace' evaluate train.tsv --holdout 0.2 --write-split ./
    simgraph evaluate "$lesmis" -q --folds 2 --write-split part-
    [[ -s part-train-1.tsv && -s part-test-2.tsv ]]
}

test_outside_scores() {
    local split=("$lesmis" -q --holdout 0.2 --keep-connected)
    simgraph evaluate "${split[@]}" --write-split ./
    simgraph predict train.tsv -q -m cn --best 9999 -o pairs.tsv
    simgraph evaluate "${split[@]}" -m cn --scores pairs.tsv --metric auc --metric map@5 >results
    equal "$(grep '^pairs.tsv' results | cut -f 2-6)" "$(grep '^cn' results | cut -f 2-6)"
    refuses 2 'other folds' evaluate "$lesmis" --scores pairs.tsv
    rows 'source target score' 'Valjean Javert 1' 'Valjean Nobody 2' >unknown.tsv
    refuses 1 'line 3' evaluate "${split[@]}" --scores unknown.tsv

    rows '0 1' '1 2' '2 3' '3 4' >path.txt
    rows '0 2' >new.txt
    rows '0 4' '0 2' '2 0' >lists.txt
    simgraph evaluate path.txt -q --test new.txt -m cn --scores lists.txt --metric mrr | tail -n 1 |
        cut -f 1,3 | expect 'lists.txt 0.75'
}

test_several_measures_score_one_list() {
    rows '0 1' '1 2' '2 3' >path.txt
    rows '0 2' '0 3' >pairs.txt
    simgraph score path.txt -q -m cn -m pa -m jaccard --pairs pairs.txt |
        expect 'source target cn pa jaccard' '0 2 1 2 0.5' '0 3 0 1 0'
    refuses 2 'named twice' score path.txt -m cn -m cn 0 2
}

test_tuned_measure_is_ready_to_use() {
    simgraph tune "$lesmis" --metric auc >best 2>notes
    contains notes 'tuning the measure ra1'
    simgraph evaluate "$lesmis" -q --metric auc -m "$(tail -n 1 best | cut -f 1)" | cmp - best
    simgraph tune "$lesmis" -q --metric auc --trials >trials
    (($(wc -l <trials) > 4))
    head -n 2 trials | cmp - best
}

sound_plot() {
    xmllint --noout "$1"
    equal "$(grep -cE '[",]-?(nan|inf)' "$1")" 0
}

test_plots() {
    simgraph evaluate "$lesmis" -q -m ra -m pa --plot curves.svg >/dev/null
    sound_plot curves.svg
    equal "$(grep -c '<polyline' curves.svg)" 6
    simgraph evaluate "$lesmis" -q -m ra --metric recall@30 --plot recall.svg >results
    sound_plot recall.svg
    contains recall.svg 'Recall against K'
    contains recall.svg ">$(awk 'NR == 2 { printf "%.4g", $3 }' results)<"
    lacks recall.svg ROC
    simgraph tune "$lesmis" -q -m ra1 --metric auc --plot tune.svg >/dev/null
    sound_plot tune.svg
    contains tune.svg 'auc against threshold'
    rows 'source target' '<script>&amp; x' $'"\033]]>" x' 'y z' >odd.tsv
    for measure in pearson commute cn; do
        simgraph matrix odd.tsv -q -m $measure --plot map.svg >/dev/null
        sound_plot map.svg
        lacks map.svg '<script'
    done
}

test_heat_maps_are_in_order_of_cluster() {
    rows 'a1 b1' 'b2 a2' 'a1 a2' 'a1 a3' 'a2 a3' 'a1 a4' 'a2 a4' 'a3 a4' 'b1 b2' 'b1 b3' 'b2 b3' 'b1 b4' \
        'b2 b4' 'b3 b4' >groups.txt
    simgraph matrix groups.txt -q --no-header -m katz --plot map.svg >/dev/null
    equal "$(grep -o '>[ab][1-4]<' map.svg | head -n 8 | cut -c 2 | uniq | wc -l)" 2
}

test_a_relation_keeps_its_direction() {
    rows 'id' 'm1' 'm2' 'm3' >movies.txt
    rows 'p1 m1' 'p1 m2' 'p2 m2' 'p2 m3' 'p3 m1' 'p3 m3' >seen.txt
    simgraph evaluate movies.txt --columns id --types movie --with seen.txt --no-header \
        --types person,movie -m rp3 --metric mrr --folds 2 2>notes >results
    contains notes 'from person to movie'
}

run_tests
