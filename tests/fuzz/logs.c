/* A log, from its bytes to its findings. */
#include "doctor/commands/explain/explanation.h"
#include "doctor/io/input.h"
#include "tests/fuzz/fuzz.h"

static void try_input(const struct sample *sample)
{
    static struct matcher *matcher;
    if (!matcher)
        matcher = matcher_new(patterns_all());
    struct ending *ending = NEW(struct ending);
    matcher_keep_ending(matcher, ending);
    struct input *input = NEW(struct input);
    char *block = pool_alloc(INPUT_BLOCK);
    input_open(input, sample->path);
    for (size_t length; (length = input_next(input, block));)
        matcher_feed(matcher, block, length);
    input_close(input);
    const struct log log = matcher_finish(matcher);
    const struct explained_log explained = explain_log(log, ending, NULL, "rocm-doctor");
    MUST(!explained.closest || (is_unrecognised(explained) && explained.closest->finding.fix.summary));
    const struct explanations findings = explained.explanations;
    EACH (finding, findings)
        MUST(finding->finding.cause && finding->finding.fix.summary &&
             (finding == findings.items || finding->harmless >= finding[-1].harmless));
}
