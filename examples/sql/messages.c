/* Joins the parts of a message, with the dialect's words in the place of each setting. */
#include "messages.h"

#include <stdio.h>
#include <string.h>

static const char *spelling_of(const simgraph_error_part *part, const sql_spelling *spellings)
{
    for (const sql_spelling *entry = spellings; entry->setting; entry++)
        if (strcmp(entry->setting, part->setting) == 0 &&
            (!entry->value || (part->value && strcmp(entry->value, part->value) == 0)))
            return entry->text;
    return NULL;
}

void sql_message(const simgraph_context *ctx, const sql_spelling *spellings,
                 char message[SQL_MESSAGE_SIZE])
{
    message[0] = '\0';
    const simgraph_error_part *part;
    for (uint32_t i = 0; (part = simgraph_context_error_part(ctx, i)); i++) {
        const char *text = part->setting ? spelling_of(part, spellings) : part->text;
        if (!text) { /* advice follows the last semicolon */
            char *advice = strrchr(message, ';');
            if (advice) *advice = '\0';
            return;
        }
        size_t length = strlen(message);
        snprintf(message + length, SQL_MESSAGE_SIZE - length, "%s", text);
    }
}
