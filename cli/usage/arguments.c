/* The parser. Options and operands come in any order, as "--name value", "--name=value", "-k 5" or
 * "-k5". Names must be whole, so that a new option never breaks a script: that, and the file that
 * each reading option follows, is why this is not getopt_long. */
#include "usage/arguments.h"

#include "process/fail.h"
#include "usage/suggest.h"
#include "usage/values.h"

#include <ctype.h>
#include <string.h>

typedef struct parser {
    arguments line;
    char **next; /* the words that remain, up to a NULL */
    const argument *latest_graph;
    const argument *latest_file;
} parser;

static const argument *find_use(const arguments *line, const argument *start, option_id option,
                                const argument *file)
{
    for (const argument *use = start; use < line->options + line->option_count; use++)
        if (use->option == option && use->file == file) return use;
    return NULL;
}

const argument *first_use(const arguments *line, option_id option)
{
    return find_use(line, line->options, option, NULL);
}

const argument *next_use(const arguments *line, const argument *previous)
{
    return find_use(line, previous + 1, previous->option, NULL);
}

const argument *use_on_file(const arguments *line, const argument *file, option_id option)
{
    return find_use(line, line->options, option, file);
}

const char *option_text(const arguments *line, option_id option)
{
    const argument *use = first_use(line, option);
    return use ? use->text : NULL;
}

uint64_t option_count(const arguments *line, option_id option)
{
    const argument *use = first_use(line, option);
    return use ? use->count : 0;
}

double option_number(const arguments *line, option_id option)
{
    const argument *use = first_use(line, option);
    return use ? use->number : 0;
}

static const char *short_name(option_id option)
{
    return option_specs[option].letter ? option_specs[option].letter : option_specs[option].name;
}

static bool spells(const char *word, size_t length, const char *name)
{
    return name && strlen(name) == length && memcmp(word, name, length) == 0;
}

/* The option that a word starts with, or OPTION_COUNT. `joined` receives any value in the word. */
static option_id find_option(char *word, char **joined)
{
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    *joined = word[length] ? word + length + (word[length] == '=') : NULL;
    for (option_id option = 0; option < OPTION_COUNT; option++)
        if (spells(word, length, is_long ? option_specs[option].name : option_specs[option].letter))
            return option;
    return OPTION_COUNT;
}

/* A negative number is an operand, since it may be a label. */
static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]);
}

static _Noreturn void refuse_unknown_option(command_id command, const char *word)
{
    suggestion best = suggestion_for(word, strcspn(word, "="));
    for (option_id option = 0; option < OPTION_COUNT; option++)
        if (option_applies(option, command)) suggestion_offer(&best, option_specs[option].name);
    if (best.name) fail_usage("unknown option '%s'; did you mean %s?", word, best.name);
    fail_usage("unknown option '%s'; if it is a label or a file, put -- before it", word);
}

static void check_company(const arguments *line, const argument *use)
{
    for (const argument *other = line->options + 1; other < use; other++) {
        if (other->file != use->file) continue;
        if (other->option == use->option && !option_repeats(use->option, line->command))
            fail_usage("%s is given twice", short_name(use->option));
        if (options_conflict(other->option, use->option))
            fail_usage("%s and %s cannot be used together", short_name(other->option),
                       short_name(use->option));
    }
}

static void add_use(parser *self, option_id option, char *value)
{
    const option_spec *spec = &option_specs[option];
    argument *use = &self->line.options[self->line.option_count++];
    *use = (argument){.option = option, .text = value};
    if (spec->scope == SCOPE_GRAPH_FILE) use->file = self->latest_graph;
    if (spec->scope == SCOPE_ANY_FILE) use->file = self->latest_file;
    if (spec->kind == VALUE_GRAPH_FILE) self->latest_graph = use;
    if (spec->kind == VALUE_GRAPH_FILE || spec->kind == VALUE_LIST_FILE) self->latest_file = use;
    if (value) parse_value(self->line.command, short_name(option), value, use);
    check_company(&self->line, use);
}

static void parse_option(parser *self, char *word)
{
    command_id command = self->line.command;
    char *value = NULL;
    option_id option = find_option(word, &value);
    if (option == OPTION_COUNT) refuse_unknown_option(command, word);
    const option_spec *spec = &option_specs[option];
    if (!option_applies(option, command))
        fail_usage("%s does not take %s", command_specs[command].name, short_name(option));
    if (value && !spec->value) fail_usage("%s takes no value, in '%s'", short_name(option), word);
    if (spec->value && !value) {
        char *unused = NULL;
        value = *self->next++;
        if (!value || (strncmp(value, "--", 2) == 0 && find_option(value, &unused) != OPTION_COUNT))
            fail_usage("%s needs a value: %s %s", word, word, spec->value);
    }
    add_use(self, option, value);
}

static void parse_operand(parser *self, char *word)
{
    arguments *line = &self->line;
    if (!line->options[0].text && line->command != COMMAND_MEASURES) {
        line->options[0].text = word;
        self->latest_graph = self->latest_file = &line->options[0];
    } else if (line->operand_count < command_specs[line->command].most_operands) {
        line->operands[line->operand_count++] = word;
    } else if (line->command == COMMAND_EVALUATE &&
               line->options[line->option_count - 1].option == OPTION_MEASURE) {
        add_use(self, OPTION_MEASURE, word); /* as in "-m cn aa ra" */
    } else {
        fail_usage("unexpected argument '%s'%s", word,
                   option_applies(OPTION_NODE, line->command)
                       ? "; name a node with --node, or another file with --with"
                       : "");
    }
}

static command_id find_command(const char *word)
{
    suggestion best = suggestion_for(word, strlen(word));
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        if (strcmp(word, command_specs[command].name) == 0) return command;
        suggestion_offer(&best, command_specs[command].name);
    }
    if (is_option(word)) fail_usage("the command comes first, before '%s'", word);
    if (best.name) fail_usage("unknown command '%s'; did you mean '%s'?", word, best.name);
    fail_usage("unknown command '%s'", word);
}

/* Whether a flag is there at all: help must come even when the rest of the line is wrong. */
static bool mentions(char **words, option_id flag)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, option_specs[flag].name) == 0 || strcmp(*words, short_name(flag)) == 0)
            return true;
    return false;
}

static void check_inputs(const arguments *line)
{
    if (line->command == COMMAND_MEASURES) return;
    if (!line->options[0].text) fail_usage("name a graph: a file, or - for standard input");
    size_t standard_inputs = 0;
    for (size_t i = 0; i < line->option_count; i++) {
        value_kind kind = option_specs[line->options[i].option].kind;
        if (kind >= VALUE_GRAPH_FILE && kind != VALUE_OUTPUT_FILE)
            standard_inputs += strcmp(line->options[i].text, "-") == 0;
    }
    if (standard_inputs > 1) fail_usage("only one file can be -, the standard input");
    if (first_use(line, OPTION_LATER_GRAPH) && !first_use(line, OPTION_MODEL))
        fail_usage("--later-graph needs --model");
}

arguments parse_arguments(int count, char **words)
{
    if (count < 2) return (arguments){.command = COMMAND_COUNT};
    parser self = {.line = {.command = COMMAND_COUNT}, .next = words + 1};
    arguments *line = &self.line;
    if (strcmp(*self.next, "help") == 0) line->help = *self.next++;
    line->help |= mentions(self.next, OPTION_HELP);
    line->version = mentions(self.next, OPTION_VERSION);
    bool only_asks = line->help || line->version;
    if (only_asks && (!*self.next || is_option(*self.next))) return *line;
    line->command = find_command(*self.next++);
    if (only_asks) return *line;

    set_usage_topic(command_specs[line->command].name);
    line->options = allocate((size_t)count, sizeof *line->options);
    add_use(&self, OPTION_WITH, NULL);
    bool options_ended = false;
    while (*self.next) {
        char *word = *self.next++;
        if (options_ended || !is_option(word))
            parse_operand(&self, word);
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else
            parse_option(&self, word);
    }
    check_inputs(line);
    return *line;
}
