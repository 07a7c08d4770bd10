/* rocm-doctor checks */
#include "doctor/check/verdict.h"
#include "doctor/cli/options.h"
#include "doctor/report/json.h"

#include <stdio.h>

static struct texts prerequisites(const struct check *check)
{
    struct texts ids = {0};
    for (size_t i = 0; i < LENGTH(check->needs) && check->needs[i]; i++)
        texts_add(&ids, check->needs[i]);
    for (size_t i = 0; i < LENGTH(check->after) && check->after[i]; i++)
        texts_add(&ids, check->after[i]);
    return ids;
}

static int run(const struct options *options)
{
    if (!options->json) {
        printf("%-19s %-6s %s\n", "CHECK", "LEVEL", "WHAT IT SHOWS");
        for (const struct check *check = CHECKS; check->id; check++)
            printf("%-19s %-6s %s\n", check->id, level_name(check->level), check->title);
        return EXIT_FINE;
    }
    json_t *checks = json_array();
    for (const struct check *check = CHECKS; check->id; check++)
        json_array_append_new(checks,
                              json_pack("{ss ss ss ss sb so}", "id", check->id, "title", check->title,
                                        "level", level_name(check->level), "scope", scope_name(check->scope),
                                        "per_gpu", (check->flags & ON_EACH_GPU) != 0, "prerequisites",
                                        json_texts(prerequisites(check))));
    print_document(json_pack("{so}", "checks", checks));
    return EXIT_FINE;
}

const struct command CHECKS_COMMAND = {.name = "checks", .summary = "List the checks", .run = run};
