/* What a child sends and prints, from the bytes to the conclusion. A form feed switches between its two
 * pipes. */
#include "doctor/check/judges.h"
#include "doctor/probe/transcript.h"
#include "tests/fuzz/fuzz.h"

static void try_input(const struct sample *sample)
{
    struct job job = {0};
    struct transcript transcript = {.job = &job};
    bool printing = false;
    for (const char *at = sample->text, *end = at + sample->size; at < end; printing = !printing) {
        const char *feed = memchr(at, '\f', (size_t)(end - at));
        const size_t length = (size_t)((feed ? feed : end) - at);
        (printing ? transcript_output : transcript_messages)(&transcript, at, length);
        at += length + 1;
    }
    if (!transcript.finished)
        transcript_break_off(&transcript, TASK_CRASHED, "signal 6");
    EACH (task, job.tasks) {
        struct result result = {CHECKS, NEW(struct facts)};
        MUST(!judge_proof(task, "it", &result) ||
             (task->tally.compared && !task->tally.wrong && task->outcome == TASK_RETURNED));
        json_decref((json_t *)task->data);
    }
}
