#include "read/table/names.h"

#include "base/context.h"

enum { NAME_SIZE = 64 };

/* The conventional words for the two ends. Any word on the left goes with any on the right. */
static const struct {
    const char *words[2];
    sg_name_pairing pairing;
} PAIRS[] = {{{SG_SOURCE_NAMES " start origin", SG_TARGET_NAMES " end"}, SG_PAIRED_AS_ENDS},
             {{"head subject", "tail object"}, SG_PAIRED_BY_ROLE},
             {{"sender caller", "recipient receiver callee"}, SG_PAIRED_BY_ROLE},
             {{"follower user ego", "followee followed following friend alter"}, SG_PAIRED_BY_ROLE},
             {{"citing parent winner home", "cited child loser away"}, SG_PAIRED_BY_ROLE},
             {{"0 1 2", "1 2 3"}, SG_PAIRED_BY_NUMBER},
             {{"a i u x", "b j v y"}, SG_PAIRED_BY_NUMBER}};

/* Writes a name's letters and digits, in lower case. A long name gives none. */
static sg_span plain(sg_span name, char text[NAME_SIZE])
{
    size_t length = 0;
    for (size_t i = 0; name.length <= NAME_SIZE && i < name.length; i++) {
        char byte = sg_lower(name.text[i]);
        if ((byte >= 'a' && byte <= 'z') || sg_is_digit(byte) || (byte & 0x80))
            text[length++] = byte;
    }
    return (sg_span){text, length};
}

static bool is_among(sg_span word, const char *words)
{
    for (sg_span rest = sg_span_of(words); rest.length;)
        if (sg_span_equals(sg_span_word(&rest), word)) return true;
    return false;
}

bool sg_name_is(sg_span name, const char *words)
{
    for (size_t i = 1; i < name.length; i++)
        if (strchr("([:", name.text[i])) name.length = i;
    char text[NAME_SIZE];
    return is_among(plain(name, text), words);
}

bool sg_name_is_id(sg_span name)
{
    if (name.length < 2 || !sg_span_is(sg_span_after(name, name.length - 2), "id")) return false;
    if (name.length == 2) return true;
    char before = name.text[name.length - 3];
    bool camel_case = name.text[name.length - 2] == 'I' && before >= 'a' && before <= 'z';
    return camel_case || strchr(" _-.", before);
}

/* The same, without a last "id", so that "source_id" goes with "target". */
static sg_span stem(sg_span name, char text[NAME_SIZE])
{
    if (sg_name_is_id(name)) name.length -= 2;
    return plain(name, text);
}

sg_name_pairing sg_pair_names(sg_span source, sg_span target)
{
    char texts[2][NAME_SIZE];
    const sg_span one = stem(source, texts[0]);
    const sg_span other = stem(target, texts[1]);
    const size_t shorter = SG_MIN(one.length, other.length);
    if (sg_span_equals(one, other)) return SG_UNPAIRED;
    /* Each way to set aside a common start and a common end leaves two words to look up. */
    for (size_t start = 0; start < shorter; start++) {
        for (size_t end = 0; start + end < shorter; end++) {
            sg_span left = {one.text + start, one.length - start - end};
            sg_span right = {other.text + start, other.length - start - end};
            for (size_t i = 0; i < SG_LENGTH(PAIRS); i++)
                if (is_among(left, PAIRS[i].words[0]) && is_among(right, PAIRS[i].words[1]) &&
                    (left.length > 1 || *right.text == *left.text + 1))
                    return PAIRS[i].pairing;
            if (left.text[left.length - 1] != right.text[right.length - 1]) break;
        }
        if (one.text[start] != other.text[start]) break;
    }
    return SG_UNPAIRED;
}
