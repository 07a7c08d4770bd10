#include "doctor/formats/distribution.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool wheel_name_parse(const char *file, struct wheel_name *name)
{
    const size_t length = strlen(file);
    if (length < strlen(".whl") || !text_is(file + length - strlen(".whl"), ".whl"))
        return false;
    const struct texts parts = text_split(text_copy(file, length - strlen(".whl")), '-');
    if (parts.count != 5 && (parts.count != 6 || !isdigit((unsigned char)*parts.items[2])))
        return false;
    const char **tags = parts.items + parts.count - 3;
    *name = (struct wheel_name){
        project_name(parts.items[0]), pep440_parse(parts.items[1]), parts.count == 6 ? parts.items[2] : "",
        text_lower(tags[0]),          text_lower(tags[1]),          text_lower(tags[2])};
    /* A browser names a second download "NAME (1).whl". */
    return *name->project && name->version.release.count && !strpbrk(name->platforms, " ()");
}

/* 0 if it does not fit; 1 for any platform; then the plain Linux, then by the glibc that it needs. */
static uint64_t platform_rank(const char *tag, const struct platform *platform)
{
    static const char *const aliases[][2] = {
        {"manylinux1_", "5_"}, {"manylinux2010_", "12_"}, {"manylinux2014_", "17_"}, {"manylinux_2_", ""}};
    if (text_is(tag, "any"))
        return 1;
    if (text_starts(tag, "linux_"))
        return text_is(tag + strlen("linux_"), platform->machine) ? 2 : 0;
    for (size_t i = 0; i < LENGTH(aliases); i++) {
        if (!text_starts(tag, aliases[i][0]))
            continue;
        char *rest = NULL;
        const uint64_t minor =
            strtoull(format("%s%s", aliases[i][1], tag + strlen(aliases[i][0])), &rest, 10);
        if (minor >= 5 && minor <= platform->glibc.part[1] && *rest == '_' &&
            text_is(rest + 1, platform->machine))
            return (2 * minor) + !*aliases[i][1];
    }
    return 0;
}

/* In the order of pip's list: this CPython's own ABI, the stable one, none, older stable ones, any Python. */
static uint64_t python_rank(const char *python, const char *abi, const struct platform *platform)
{
    const unsigned *target = platform->python.part;
    const char *own = format("cp%u%u", target[0], target[1]);
    const bool stable = text_is(abi, "abi3") && !platform->free_threaded;
    const bool none = text_is(abi, "none");
    if (text_is(python, own)) {
        const char *flag = target[1] < 8 ? "m" : "";
        if (text_is(abi, format("%s%s", own, platform->free_threaded ? "t" : flag)))
            return 1000;
        return (stable || none) ? 998U + stable : 0;
    }
    if (none && text_is(python, format("py%u", target[0])))
        return (2 * (uint64_t)target[1]) + 1;
    uint64_t minor = 0;
    const char *major = format("%s%u", stable ? "cp" : "py", target[0]);
    if (!(stable || none) || !text_starts(python, major) ||
        !text_number(python + strlen(major), 10, &minor) || minor > target[1])
        return 0;
    return stable ? (minor >= 2) * (500 + minor) : (2 * minor) + 2;
}

uint64_t wheel_rank(const struct wheel_name *name, const struct platform *platform)
{
    const struct texts pythons = text_split(name->pythons, '.');
    const struct texts abis = text_split(name->abis, '.');
    const struct texts platforms = text_split(name->platforms, '.');
    uint64_t where = 0;
    EACH (tag, platforms) {
        const uint64_t rank = platform_rank(*tag, platform);
        where = rank > where ? rank : where;
    }
    uint64_t which = 0;
    EACH (python, pythons)
        EACH (abi, abis) {
            const uint64_t rank =
                where > 1 || text_is(*abi, "none") ? python_rank(*python, *abi, platform) : 0;
            which = rank > which ? rank : which;
        }
    return where && which ? ((uint64_t)(where > 1) << 60) | (which << 40) | where : 0;
}

static void take_field(const char *line, struct metadata *metadata)
{
    const char *colon = strchr(line, ':');
    if (!colon)
        return;
    const char *key = text_lower(text_copy(line, (size_t)(colon - line)));
    const char *value = text_trim(colon + 1);
    if (text_is(key, "name") && !metadata->name)
        metadata->name = project_name(value);
    else if (text_is(key, "version") && !metadata->version)
        metadata->version = value;
    else if (text_is(key, "requires-python"))
        metadata->requires_python = value;
    else if (text_is(key, "requires-dist"))
        texts_add(&metadata->requires, value);
    else if (text_is(key, "provides-extra"))
        texts_add(&metadata->extras, project_name(value));
}

struct metadata metadata_parse(const char *text)
{
    struct metadata metadata = {0};
    text += text_starts(text, "\xef\xbb\xbf") ? 3 : 0;
    /* The header ends at an empty line, and a field goes on over lines that begin with white space. */
    while (*text && *text != '\n' && !text_starts(text, "\r\n")) {
        const char *end = strchrnul(text, '\n');
        while (*end && (end[1] == ' ' || end[1] == '\t'))
            end = strchrnul(end + 1, '\n');
        char *field = text_copy(text, (size_t)(end - text));
        for (char *at = field; (at = strpbrk(at, "\r\n"));)
            *at = ' ';
        take_field(field, &metadata);
        text = end + (*end != '\0');
    }
    return metadata;
}
