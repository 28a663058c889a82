#!/bin/bash
# Formats, terminals, files, pipes and signals.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# Every label here is linked to the hub alone.
awkward() {
    printf '%s\n' source,target first,hub '=1+1,hub' '-5,hub' '"a,b",hub' '"""q""",hub' $'"t\tb",hub' \
        'b\s,hub' $'"\033[2J",hub' '日本,hub' $'"x\xc2\x9b",hub' >awkward.csv
}
matches=(similar awkward.csv -q -m cn --node first)

test_tsv_keeps_labels() {
    awkward
    simgraph "${matches[@]}" >matches.tsv
    printf 'first\t%s\t1\n' '=1+1' -5 a,b '"""q"""' $'"t\tb"' 'b\s' $'\033[2J' 日本 $'x\xc2\x9b' |
        diff - <(tail -n +2 matches.tsv)
    simgraph score awkward.csv -q -m cn --pairs matches.tsv | cmp - matches.tsv
}

test_csv_has_no_formulas() {
    awkward
    printf 'first,%s,1\n' "\"'=1+1\"" -5 '"a,b"' '"""q"""' $'"t\tb"' >expected
    simgraph "${matches[@]}" -k 5 -o matches.csv
    tail -n +2 matches.csv | diff expected -
}

test_results_read_back() {
    local labels=(@ann "'@ann" "''=x" '#tag' '%x' ' lead' 'trail ' ' =y' -5 "'a" 1.0 1 --- 'a|b')
    { echo user,tag && printf '%s,x\n' "${labels[@]}"; } | sed -E "s/^([ #%t].*|1.0),/\"\1\",/" >tags.csv
    for name in out.csv out.tsv; do
        simgraph project tags.csv -q --types user,tag --from user -m cn -o $name
        for label in "${labels[@]}"; do
            equal "$(simgraph similar $name -q -m cn -k 99 --node="$label" | wc -l)" ${#labels[@]}
        done
        simgraph similar tags.csv -q --types user,tag --from user -m cn -k 99 -o $name
        simgraph score tags.csv -q --types user,tag -m cn --pairs $name --format ${name#*.} | cmp - $name
    done
    ! grep -E '(^|,)"? *([=@]|--)' out.csv
}

test_jsonl_escapes() {
    awkward
    printf '{"source":"first","target":"%s","score":1}\n' '=1+1' -5 a,b '\"q\"' 't\u0009b' 'b\\s' \
        '\u001b[2J' 日本 'x\u009b' | diff - <(simgraph "${matches[@]}" --format jsonl)
}

test_terminal_is_aligned_and_safe() {
    awkward
    on_terminal "simgraph ${matches[*]}" >screen
    contains screen 'source  target   score'
    contains screen 'first   \x1b[2J  1'
    contains screen 'first   日本     1'
    on_terminal "simgraph ${matches[*]} --format csv; simgraph matrix awkward.csv
        simgraph score awkward.csv first \$'\\e[1m'; simgraph convert awkward.csv -o -; true" >>screen
    lacks screen $'\033[2J'
    lacks screen $'\033[1m'
    lacks screen $'\xc2\x9b'
}

test_long_table_on_a_terminal() {
    random_graph 2000 9000 >graph.tsv
    on_terminal 'simgraph predict graph.tsv -q' | tr -s ' ' '\t' | cmp - <(simgraph predict graph.tsv -q)
}

test_file_is_replaced_only_on_success() {
    kite
    mkdir out
    echo old >out/scores
    chmod 640 out/scores
    refuses 1 nobody score kite.tsv a nobody -o out/scores
    (ulimit -f 1 && refuses 1 'cannot write out/scores' similar "$lesmis" -o out/scores)
    equal "$(ls -A out) $(cat out/scores)" 'scores old'
    simgraph score kite.tsv -q -m cn a d -o out/scores
    expect 'source target score' 'a d 2' <out/scores
    equal "$(ls -A out) $(stat -c %a out/scores)" 'scores 640'
    (umask 027 && simgraph measures -o out/new)
    equal "$(stat -c %a out/new)" 640
    refuses 1 'cannot write nowhere/x' info kite.tsv -o nowhere/x
    refuses 1 'cannot write out' info kite.tsv -o out
    refuses 2 'would replace' predict kite.tsv -o ./kite.tsv
    refuses 2 gzip predict kite.tsv -o out.tsv.gz
}

test_links_and_streams_stay() {
    simgraph measures >expected
    mkdir real
    ln -s later real/link
    ln -s real/link link
    simgraph measures -o link
    [[ -L link && -L real/link ]]
    cmp real/later expected
    mkfifo pipe
    simgraph measures -o pipe &
    cmp pipe expected
    wait $!
    [[ -p pipe ]]
    simgraph measures -o /dev/null
    [[ -c /dev/null ]]
    echo first >log
    simgraph measures -o /dev/stdout >>log
    cat <(echo first) expected | cmp - log
}

test_closed_pipe_and_full_disk() {
    random_graph 6000 30000 >graph.tsv
    simgraph predict graph.tsv -q 2>notes | head -n 1 | expect 'source target score'
    simgraph convert graph.tsv -q -o - 2>>notes | head -n 1 >/dev/null
    equal "$(cat notes)" ''
    refuses 1 'No space left' predict graph.tsv -o /dev/full
    refuses 1 'No space left' convert graph.tsv -o /dev/full
}

# The command waits for a graph that never comes, with both drafts open.
test_signals_leave_nothing() {
    mkfifo graph
    mkdir out
    set -m # or the shell would start it with SIGINT ignored
    for signal in INT:130 TERM:143; do
        simgraph matrix graph -o out/matrix.tsv --plot out/map.svg &
        exec 3>graph
        kill -"${signal%:*}" $!
        local status=0
        wait $! 2>/dev/null || status=$?
        exec 3>&-
        equal "$status $(ls -A out)" "${signal#*:} "
    done
}

test_progress_bar() {
    random_graph 6000 30000 >graph.tsv
    local slowly='(sleep 1; cat graph.tsv) | simgraph predict - -o /dev/null'
    on_terminal "$slowly" >screen
    contains screen '% ['
    local shown
    shown=$(cat screen)
    [[ ${shown##*% [} == *$'\033[K\033[K'* ]] || complain 'the last bar is not erased'
    equal "$(on_terminal "$slowly --quiet")" ''
}

test_names_of_other_formats_are_refused() {
    kite
    refuses 2 'cannot be saved as .json' predict kite.tsv -o o.json
    refuses 2 'cannot be saved as .xlsx' predict kite.tsv -o o.XLSX
    [[ ! -e o.json ]]
    simgraph predict kite.tsv -q -o o.json --format jsonl
    contains o.json '"source"'
}

test_convert_round_trips() {
    awkward
    for graph in awkward.csv "$lesmis"; do
        simgraph similar "$graph" -q -m jaccard -k 100 | sort >expected
        for name in g.sgraph g.tsv g.tsv.gz g.csv; do
            simgraph convert "$graph" -q -o $name
            simgraph similar $name -q -m jaccard -k 100 | sort | cmp - expected
        done
    done
    simgraph convert "$lesmis" -q -o - --format graphml | simgraph similar - -q -m jaccard -k 100 | sort | cmp - expected
}

test_times_are_reported_and_converted() {
    printf '%s\n' from,to,timestamp a,b,1700000001 b,a,1700000003.5 b,c,-2 >mail.csv
    local facts=('reciprocity 0.666666666667' 'events 3' 'earliest_time -2' 'latest_time 1700000003.5')
    for name in g.sgraph g.tsv g.csv g.graphml; do
        simgraph convert mail.csv -q --directed -o $name
        simgraph info $name -q | tail -n 4 | expect "${facts[@]}"
    done
    simgraph convert mail.csv -q -o g.mtx
    simgraph convert g.sgraph -q -o g.mtx
    simgraph convert mail.csv -q --time timestamp -o g.sgraph
    refuses 1 --no-time convert g.sgraph -o g.mtx
    simgraph convert g.sgraph -q --no-time -o g.mtx
}

run_tests
