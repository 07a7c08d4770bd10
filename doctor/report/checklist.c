#include "doctor/report/terminal.h"
#include "doctor/report/text.h"

#include <string.h>

enum {
    GROUP_WIDTH = 8,
    ID_WIDTH = 19,
    EVIDENCE_INDENT = 10,
    SHOWN_OUTPUT_LINES = 2
};

static const char *mark(const struct result *result)
{
    static const struct {
        const char *word;
        enum colour colour;
    } marks[] = {[STATUS_PASS] = {"ok   ", GREEN},
                 [STATUS_WARN] = {"WARN ", YELLOW},
                 [STATUS_FAIL] = {"FAIL ", RED},
                 [STATUS_SKIP] = {"-    ", DIM},
                 [STATUS_ERROR] = {"ERROR", RED}};
    if (result->waived)
        return painted(DIM, "waive");
    if (result->inconclusive)
        return painted(YELLOW, "?    ");
    if ((result->unofficial || result->cause) && result->status == STATUS_PASS)
        return painted(YELLOW, "note ");
    return painted(marks[result->status].colour, marks[result->status].word);
}

static void print_line(const struct result *result, const char *label, int width, const char *text)
{
    print_hanging(format("  %s %-*s ", mark(result), width, label), text);
}

static bool among_several_gpus(const struct result *result)
{
    return result->gpu && (result->check->flags & ON_EACH_GPU) && result->facts->gpus.count > 1;
}

void print_results(struct results results, bool with_evidence)
{
    EACH (result, results) {
        print_line(result, result->check->id, ID_WIDTH,
                   among_several_gpus(result) ? format("GPU %zu: %s", result->gpu->index, result->summary)
                                              : result->summary);
        for (size_t i = 0; with_evidence && i < result->evidence.count; i++)
            print_hanging(format("%*s", EVIDENCE_INDENT, ""), result->evidence.items[i]);
    }
}

static bool stands_out(const struct result *result)
{
    return result->inconclusive || result->unofficial ||
           (result->status == STATUS_PASS ? result->cause != NULL : result->status != STATUS_SKIP);
}

static bool alike(const struct result *a, const struct result *b)
{
    return a->status == b->status && a->cause == b->cause && a->inconclusive == b->inconclusive &&
           (a->check == b->check ||
            (a->inconclusive &&
             (a->blocked_by ? text_is(a->blocked_by, b->blocked_by) : a->check->probe == b->check->probe)));
}

/* Results that are alike share the line of the first. */
static void print_notable(struct results results, const struct result *result)
{
    struct texts gpus = {0};
    EACH (other, results)
        if (alike(other, result) && other < result)
            return;
        else if (alike(other, result) && among_several_gpus(other))
            texts_add_once(&gpus, format("%zu", other->gpu->index));
    print_line(result, result->check->group, GROUP_WIDTH,
               gpus.count ? format("GPU %s: %s", texts_join(gpus, ", "), result->summary) : result->summary);
    /* What a library said last, before it failed, is usually the reason. */
    size_t count = result->status == STATUS_FAIL ? result->evidence.count : 0;
    for (size_t i = count > SHOWN_OUTPUT_LINES ? count - SHOWN_OUTPUT_LINES : 0; i < count; i++)
        if (text_starts(result->evidence.items[i], "output: "))
            print_hanging(format("%*s> ", GROUP_WIDTH + 9, ""),
                          result->evidence.items[i] + strlen("output: "));
}

/* The line of a group in which nothing stands out. Gives false if none of it ran or has anything to say. */
static bool print_quiet_group(const struct diagnosis *diagnosis, const char *group)
{
    const struct result *headline = NULL;
    struct texts listed = {0};
    EACH (result, diagnosis->results) {
        unsigned flags = result->check->flags;
        if (!text_is(result->check->group, group) || !(flags & (HEADLINE | LISTED)) || result->blocked_by ||
            result->not_asked)
            continue;
        if (result->status == STATUS_SKIP && (flags & QUIET))
            continue;
        if (result->status == STATUS_PASS || !headline)
            headline = result;
        if (flags & LISTED)
            texts_add_once(&listed, strchr(result->check->id, '.') + 1);
    }
    if (!headline)
        return false;
    const char *text =
        listed.count ? format("right values from %s", texts_join(listed, ", ")) : headline->summary;
    if (among_several_gpus(headline) && facts_visible(diagnosis->facts) > 1)
        text = format("%s, on %s", text, text_count(facts_visible(diagnosis->facts), "GPU"));
    print_line(headline, group, GROUP_WIDTH, text);
    return true;
}

static bool print_group(const struct diagnosis *diagnosis, const char *group)
{
    bool troubled = false;
    EACH (result, diagnosis->results)
        troubled |= text_is(result->check->group, group) && stands_out(result) &&
                    result->status != STATUS_PASS &&
                    (result->status != STATUS_WARN || (result->check->flags & HEADLINE));
    bool printed = troubled || print_quiet_group(diagnosis, group);
    EACH (result, diagnosis->results)
        if (text_is(result->check->group, group) && stands_out(result)) {
            print_notable(diagnosis->results, result);
            printed = true;
        }
    return printed;
}

static bool is_quiet(const char *group)
{
    for (const struct check *check = CHECKS; check->id; check++)
        if ((check->flags & QUIET) && text_is(check->group, group))
            return true;
    return false;
}

void print_short_checklist(const struct diagnosis *diagnosis)
{
    struct texts groups = {0};
    struct texts not_run = {0};
    EACH (result, diagnosis->results)
        texts_add_once(&groups, result->check->group);
    EACH (group, groups)
        if (!print_group(diagnosis, *group) && !is_quiet(*group) && !text_is(*group, "Required"))
            texts_add(&not_run, *group);
    if (not_run.count)
        print_line(&(struct result){.status = STATUS_SKIP}, "Not run", GROUP_WIDTH,
                   texts_join(not_run, ", "));
}
