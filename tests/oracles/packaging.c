/* Answers with_packaging.py: one question a line, its parts between tabs. */
#include "doctor/formats/distribution.h"

#include <stdio.h>
#include <stdlib.h>

static const char *truth(bool value)
{
    return value ? "True" : "False";
}

static const char *answer(const char *question, const char *first, const char *second)
{
    const struct platform platform = {{3, {3, 11, 4}}, {2, {2, 28}}, false, "x86_64"};
    const struct pep440 version = pep440_parse(first);
    const struct pep440 other = pep440_parse(second);
    struct specifier specifier = {0};
    struct requirement requirement;
    struct wheel_name name;
    bool holds = false;
    if (text_is(question, "version"))
        return version.release.count ? pep440_text(&version) : "invalid";
    if (text_is(question, "less"))
        return truth(pep440_compare(&version, &other) < 0);
    if (text_is(question, "allows"))
        return specifier_parse(second, &specifier) ? truth(specifier_allows(specifier, &version)) : "invalid";
    if (text_is(question, "marker"))
        return marker_evaluate(first, &platform, second, &holds) ? truth(holds) : "invalid";
    if (text_is(question, "rank"))
        return wheel_name_parse(first, &name)
                   ? format("%llu", (unsigned long long)wheel_rank(&name, &platform))
                   : "invalid";
    if (requirement_parse(first, &requirement))
        return "invalid";
    return format("%s %zu %zu", requirement.name, requirement.extras.count, requirement.specifier.count);
}

int main(void)
{
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&line, &room, stdin)) > 0;) {
        const struct texts parts = text_split(text_copy(line, (size_t)length - 1), '\t');
        puts(parts.count == 3 ? answer(parts.items[0], parts.items[1], parts.items[2]) : "?");
    }
    free(line);
    return 0;
}
