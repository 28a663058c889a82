#!/bin/bash
# Help, usage errors, and the documents that describe the options.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

commands() { simgraph --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'; }
options_of() { simgraph "$1" --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\) .*/\2/p'; }

test_help_and_version() {
    equal "$(commands | wc -l)" 14
    for command in $(commands); do
        simgraph "$command" --help >page
        contains page "Usage: simgraph $command"
        equal "$(awk 'length > 79 && !/^  simgraph/' page)" ""
    done
    simgraph help predict | cmp - <(simgraph predict missing.csv --nonsense -h)
    [[ $(simgraph --version) =~ ^simgraph\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    equal "$(simgraph info --version)" "$(simgraph --version)"
    refuses 2 'Usage: simgraph COMMAND'
}

test_suggestions() {
    refuses 2 "did you mean 'predict'" predcit x
    refuses 2 'did you mean --directed' info x --direted
    refuses 2 'did you mean --threads' info x -threads 2
    refuses 2 jaccard similar x -m jacard
    refuses 2 threshold similar "$lesmis" -m ra1:treshold=3
    contains refused.err "Try 'simgraph similar --help'"
}

# The graph x does not exist: these must all be refused before it is read.
test_wrong_usage() {
    refuses 2 'name a graph' predict
    refuses 2 'the command comes first' -q info x
    refuses 2 'info does not take -k' info x -k 3
    refuses 2 '-k needs a value' predict x -k
    refuses 2 '-m needs a value' predict x -m --best 3
    refuses 2 'takes no value' predict x --worst=no
    refuses 2 '-k and --best cannot' predict x -k 3 --best 3
    refuses 2 '--directed and --undirected cannot' info x --directed --undirected
    refuses 2 '-m is given twice' predict x -m ra -m aa
    refuses 2 "unexpected argument 'a'" similar x a
    refuses 2 'two nodes' score x a
    refuses 2 'two nodes' score x a b --pairs y
    refuses 2 'two nodes' explain x a
    refuses 2 'only one file' score - --pairs -
    refuses 2 '-o FILE' convert x
    refuses 2 'ends in .svg' matrix x --plot x.png
    refuses 2 'within one type' cluster x --from a --to b
}

test_wrong_values() {
    for value in 0 -1 1.5 ten 4294967296 99999999999999999999 ''; do
        refuses 2 -k predict x -k "$value"
    done
    refuses 2 'needs a number' predict x --cutoff nan
    refuses 2 '1024 at most' info x --threads 5000
    refuses 2 'needs a size' info x --memory 5X
    refuses 2 'between 0 and 1' evaluate x --holdout 10
    refuses 2 'tsv csv jsonl' info x --format xml
    refuses 2 'comma between' info x --types a,b,c
}

test_spellings() {
    simgraph -h >/dev/null
    simgraph predict "$lesmis" -q -m cn -k 2 >expected
    simgraph predict -q -mcn -k2 --memory 1.5GiB "$lesmis" | cmp - expected
    simgraph predict --quiet --measure=cn --top=2 -- - <"$lesmis" | cmp - expected
    rows 'source target' '-1 a' '-x a' >signs.tsv
    simgraph score signs.tsv -q -m cn -1 -- -x | expect 'source target score' '-1 -x 1'
}

test_every_option_is_documented() {
    for command in $(commands); do
        contains "$project/docs/cli.md" "simgraph $command"
        options_of "$command"
    done | sort -u >options
    (($(wc -l <options) > 40))
    while read -r option; do
        grep -qE -- "\`(-., )?${option}[ \`]" "$project/docs/cli.md" || complain "$option is not in cli.md"
        contains "$build/cli/simgraph.1" "${option//-/\\-}\\fR"
        contains "$build/cli/_simgraph" "${option}["
    done <options
}

complete_line() {
    COMP_WORDS=(simgraph "$@")
    COMP_CWORD=$#
    _simgraph simgraph "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

test_bash_completion() {
    set +E
    # shellcheck source=/dev/null
    source "$build/cli/simgraph.bash"
    equal "$(complete_line pr)" 'predict project prepare'
    equal "$(complete_line predict x -m jac)" jaccard
    equal "$(complete_line predict x --format '')" 'tsv csv jsonl'
    equal "$(complete_line tune x --)" "$(options_of tune | xargs)"
    equal "$(complete_line predict x -o '')" ''
}

run_tests
