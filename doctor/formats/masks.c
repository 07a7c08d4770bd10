#include "doctor/formats/masks.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    NONE = -1,
    SHORTEST_UUID_PREFIX = 5
};

static const char *uuid(uint64_t unique_id)
{
    return unique_id ? format("GPU-%016" PRIx64, unique_id) : "GPU-XX";
}

static bool already_chosen(const struct selection *selection, long position)
{
    EACH (chosen, selection->chosen)
        if (*chosen == (size_t)position)
            return true;
    return false;
}

/* Neither parser sees an empty entry after a final comma. */
static struct texts entries_of(const char *value)
{
    struct texts entries = text_split(value, ',');
    if (entries.count && !*entries.items[entries.count - 1])
        entries.count--;
    return entries;
}

/* An index in any C notation, or a prefix of exactly one UUID, in any case. */
static long rocr_position(const char *entry, const uint64_t *unique_ids, size_t count)
{
    if (toupper((unsigned char)*entry) != 'G') {
        char *end = NULL;
        long position = (int32_t)strtol(entry, &end, 0);
        return *entry && !*end && position >= 0 && (size_t)position < count ? position : NONE;
    }
    long position = NONE;
    for (size_t i = 0; i < count && strlen(entry) >= SHORTEST_UUID_PREFIX; i++) {
        if (!unique_ids[i] || strncasecmp(entry, uuid(unique_ids[i]), strlen(entry)) != 0)
            continue;
        if (position != NONE)
            return NONE;
        position = (long)i;
    }
    return position;
}

struct selection rocr_select(const char *value, const uint64_t *unique_ids, size_t count)
{
    struct selection selection = {0};
    struct texts entries = entries_of(value);
    for (size_t i = 0; i < entries.count && i < count && !selection.bad_entry; i++) {
        long position = rocr_position(text_trim(entries.items[i]), unique_ids, count);
        if (position == NONE || already_chosen(&selection, position))
            selection.bad_entry = entries.items[i];
        else
            *APPEND(selection.chosen) = (size_t)position;
    }
    return selection;
}

/* An index in plain decimal, or a part of the first UUID that has it, in its exact case. */
static long hip_position(const char *entry, const uint64_t *unique_ids, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_has(entry, "GPU-") ? text_has(uuid(unique_ids[i]), entry) : text_is(entry, format("%zu", i)))
            return (long)i;
    return NONE;
}

static const char *without_quotes(const char *value)
{
    const char *open = value + strspn(value, " \t");
    const char *close = *open == '"' ? strrchr(open, '"') : NULL;
    if (!close || close == open || close[1 + strspn(close + 1, " \t")])
        return value;
    return text_copy(open + 1, (size_t)(close - open) - 1);
}

struct selection hip_select(const char *value, const uint64_t *unique_ids, size_t count)
{
    struct selection selection = {0};
    const char *list = without_quotes(value);
    /* An empty pair of quotes counts as unset, although an empty value does not. */
    for (size_t i = 0; *value && !*list && i < count; i++)
        *APPEND(selection.chosen) = i;
    struct texts entries = entries_of(list);
    for (size_t i = 0; i < entries.count && !selection.bad_entry; i++) {
        long position = hip_position(entries.items[i], unique_ids, count);
        if (position == NONE)
            selection.bad_entry = entries.items[i];
        else if (!already_chosen(&selection, position))
            *APPEND(selection.chosen) = (size_t)position;
    }
    return selection;
}

/* Three numbers as scanf's %u reads them, and nothing after. */
struct version override_parse(const char *value)
{
    static const unsigned long limits[] = {63, 255, 255};
    struct version version = {.count = LENGTH(limits)};
    for (size_t i = 0; i < LENGTH(limits); i++) {
        char *end = NULL;
        unsigned long part = strtoul(value, &end, 10);
        if (end == value || part > limits[i] || *end != (i + 1 < LENGTH(limits) ? '.' : '\0'))
            return (struct version){0};
        version.part[i] = (unsigned)part;
        value = end + 1;
    }
    return version;
}
