/* What JAX does in the user's own Python, which has the last word. */
#include "doctor/check/frameworks.h"

void judge_jax_run(const struct facts *facts, struct result *result)
{
    const struct task *devices = task_of(facts->jax.run, "devices");
    const struct task *compute = task_of(facts->jax.run, "compute");
    if (framework_went_wrong(devices, "`jax.devices()`", result))
        return;
    const char *list = texts_join(json_get_texts(devices->data, "devices"), ", ");
    const char *reason = json_get_text(devices->data, "reason");
    evidence(result, "jax.devices() gives [%s]", list);
    if (!task_says(devices, "on_gpu"))
        fail(result, "cpu-fallback", "`jax.devices()` gives [%s]%s%s", list, reason ? ": " : "",
             text_or(reason, ""));
    else if (framework_went_wrong(compute, "JAX's first computation", result))
        return;
    else if (!task_says(compute, "on_gpu"))
        fail(result, "cpu-fallback", "JAX sees the GPU, but computes on %s",
             json_get_text(compute->data, "device"));
    else
        pass(result, "JAX computes on %s: all %zu values match the host's",
             json_get_text(compute->data, "device"), compute->tally.compared);
}

void judge_jax_loop(const struct facts *facts, struct result *result)
{
    if (!judge_proof(task_of(facts->jax.run, "loop"), "JAX's loop", result) &&
        task_succeeded(task_of(facts->jax.without_command_buffers, "loop")))
        fail(result, "xla-command-buffer-crash", "%s; it works without command buffers", result->summary);
}

void judge_jax_solver(const struct facts *facts, struct result *result)
{
    judge_proof(task_of(facts->jax.run, "solver"), "JAX's linear solver", result);
}

/* Few programs use it, so nothing here fails the run. */
void judge_jax_rnn(const struct facts *facts, struct result *result)
{
    const struct library *module = jax_file(facts, "_rnn.so");
    const char *trouble = module ? jax_file_trouble(facts, module) : NULL;
    const struct task *task = task_of(facts->jax.run, "lstm");
    const char *absent = json_get_text(task->data, "absent");
    if (task_succeeded(task) && !absent) {
        judge_proof(task, "JAX's LSTM on MIOpen", result);
    } else if (trouble) {
        warn(result, "jax-rnn-unavailable", "JAX has no LSTM on the GPU: its _rnn.so does not load: %s",
             trouble);
    } else if (!module || absent) {
        evidence(result, "%s", text_or(absent, "there is no _rnn.so"));
        pass(result, "%s has no LSTM on MIOpen, which came with JAX 0.6.0; convolutions do not depend on it",
             package_label(installed(facts, "jaxlib")));
        result->cause = cause_find("jax-rnn-unavailable");
    } else if (task_went_wrong(task, "JAX's LSTM on MIOpen", result) && result->status == STATUS_FAIL) {
        const bool specific = result->cause == cause_find("miopen-jit-headers");
        warn(result, specific ? result->cause->id : "jax-rnn-unavailable/broken", "%s", result->summary);
    }
}
