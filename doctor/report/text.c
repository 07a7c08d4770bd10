#include "doctor/report/text.h"

#include "doctor/report/terminal.h"

#include <ctype.h>
#include <stdio.h>

static void print_heading(const struct facts *facts)
{
    struct texts parts = {0};
    if (facts->settings.sysroot)
        texts_add(&parts, format("RECORDING %s", facts->settings.sysroot));
    else
        texts_add(&parts, text_or(facts->host, "this machine"));
    struct texts situations = situation_names(facts->process.situation);
    if (situations.count)
        texts_add(&parts, format("in %s", texts_join(situations, ", ")));
    texts_add(&parts, format("level %s", level_name(facts->settings.level)));
    print_hanging("rocm-doctor " XLR_VERSION ": ", texts_join(parts, ", "));
    putchar('\n');
}

static void print_verdict(const struct diagnosis *diagnosis)
{
    static const enum colour colours[] = {[EXIT_FINE] = GREEN, [EXIT_FAULT] = RED, [EXIT_UNKNOWN] = YELLOW};
    const struct verdict *verdict = &diagnosis->verdict;
    char *word = format("%s", verdict->status);
    for (char *letter = word; *letter; letter++)
        *letter = (char)(*letter == '_' ? ' ' : toupper((unsigned char)*letter));
    putchar('\n');
    print_hanging(format("%s: ", painted(BOLD, painted(colours[verdict->exit_status], word))),
                  verdict->summary);
}

/* Commands are never wrapped, so that they can be copied. */
static void print_fix(const struct result *result)
{
    printf("\n%s\n", painted(BOLD, format("%s (%s)", result->status == STATUS_WARN ? "Warning" : "Fix",
                                          result->cause->id)));
    print_hanging("  ", result->cause->explanation);
    print_hanging("  ", result->fix.summary);
    EACH (command, result->fix.commands)
        printf("      %s\n", painted(BOLD, text_clean(*command)));
    if (!texts_have(result->fix.commands, result->fix.verify) && !text_is(result->cause->id, "no-amd-gpu"))
        printf("  Then confirm with: %s\n", text_clean(result->fix.verify));
}

/* One GPU's fix stands for all. */
static const char *fix_key(const struct result *result)
{
    return format("%s/%s %s", result->cause->id, text_or(result->variant, ""),
                  result->gpu ? "" : texts_join(result->fix.commands, ";"));
}

void print_fixes(struct results results)
{
    static const enum status order[] = {STATUS_FAIL, STATUS_SKIP, STATUS_WARN};
    struct texts shown = {0};
    for (size_t i = 0; i < LENGTH(order); i++)
        EACH (result, results)
            if (result->status == order[i] && result->cause && !result->waived &&
                (order[i] != STATUS_SKIP || result->inconclusive) && !texts_have(shown, fix_key(result))) {
                texts_add(&shown, fix_key(result));
                print_fix(result);
            }
}

void print_diagnosis(const struct diagnosis *diagnosis, bool verbose)
{
    print_heading(diagnosis->facts);
    if (verbose)
        print_results(diagnosis->results, true);
    else
        print_short_checklist(diagnosis);
    print_verdict(diagnosis);
    print_fixes(diagnosis->results);
}
