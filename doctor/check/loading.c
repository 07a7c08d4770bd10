/* Do ROCm's libraries load? The real loader has decided; this explains. */
#include "doctor/check/judges.h"

/* Of the files that the child really had loaded, the second of two copies of one of ROCm's core libraries. */
static const char *second_copy(struct texts loaded, const char **first)
{
    const struct texts core =
        text_words("libamdhip64.so libhsa-runtime64.so libamd_comgr.so libhiprtc.so librocblas.so");
    EACH (later, loaded)
        for (const char **earlier = loaded.items; earlier < later; earlier++)
            if (text_is(library_stem(*earlier), library_stem(*later)) &&
                texts_have(core, library_stem(*later))) {
                *first = *earlier;
                return *later;
            }
    return NULL;
}

/* Why the library did not load, or NULL if it did. */
static const char *refusal(const struct library *library)
{
    const struct task *task = library->load ? job_task(library->load, "load") : NULL;
    return task && task->outcome == TASK_RETURNED &&
                   json_get_number(task->data, "state") != XLR_STATE_REGISTERED
               ? text_or(task->message, "no reason was given")
               : NULL;
}

static bool same_gaps(struct gaps a, struct gaps b)
{
    EACH (gap, a) {
        bool shared = false;
        EACH (other, b)
            shared |= text_is(gap->library, other->library) && !gap->version == !other->version;
        if (!shared)
            return false;
    }
    return a.count > 0;
}

/* How a library's loading went wrong. */
struct trouble {
    const struct dependency *damaged;
    const char *second_copy, *first_copy;
    const char *refusal;
};

static struct trouble trouble_of(const struct library *library)
{
    struct trouble trouble = {.refusal = refusal(library)};
    if (!library->load)
        return trouble;
    const struct task *task = job_task(library->load, "load");
    /* The loader maps a truncated file, and crashes on touching it. */
    EACH (file, library->closure.files)
        if (file->damage && !trouble.damaged && (trouble.refusal || task->outcome == TASK_CRASHED))
            trouble.damaged = file;
    trouble.second_copy = second_copy(json_get_texts(task->data, "loaded"), &trouble.first_copy);
    return trouble;
}

static bool same_trouble(const struct library *library, const struct library *earlier)
{
    const struct trouble ours = trouble_of(library);
    const struct trouble theirs = trouble_of(earlier);
    if (ours.damaged)
        return theirs.damaged && text_is(ours.damaged->path, theirs.damaged->path);
    if (ours.second_copy)
        return text_is(ours.second_copy, theirs.second_copy);
    if (ours.refusal && theirs.refusal && library->closure.gaps.count)
        return same_gaps(library->closure.gaps, earlier->closure.gaps);
    return text_is(ours.refusal, theirs.refusal);
}

/* Gives whether the trouble is none of this check's: it is another ROCm's library, or has been reported. */
static bool excused(const struct facts *facts, const struct library *library, struct result *result)
{
    if (library->foreign && !from_apptainer_host(library->path)) {
        skip(result, "%s is not installed for this ROCm; %s belongs to another", library->name,
             library->path);
        return true;
    }
    for (const struct library *earlier = facts->libraries; earlier < library; earlier++)
        if (!earlier->foreign && same_trouble(library, earlier)) {
            skip(result, "%s does not load, for the same reason as %s", library->name, earlier->name);
            return true;
        }
    return false;
}

static void explain_trouble(const struct facts *facts, const struct library *library, struct trouble trouble,
                            struct result *result)
{
    const bool other_hip =
        json_get_number(job_task(library->load, "load")->data, "state") == XLR_STATE_INCOMPATIBLE;
    fill_in(result, "library", trouble.damaged ? trouble.damaged->path : library->path);
    if (trouble.damaged)
        fail(result, "library-broken", "%s does not load: %s: %s", library->name, trouble.damaged->path,
             trouble.damaged->damage);
    else if (trouble.second_copy)
        fail(result, mixture_cause(trouble.second_copy, result),
             "%s brings a second ROCm into the process: %s beside %s", library->name, trouble.second_copy,
             trouble.first_copy);
    else if (other_hip)
        fail(result, mixture_cause(library->path, result), "%s brings a second ROCm into the process: %s",
             library->name, trouble.refusal);
    else
        explain_refusal(facts, library, trouble.refusal, result);
}

static void judge_load(const struct facts *facts, enum library_id id, struct result *result)
{
    const struct library *library = &facts->libraries[id];
    if (library->dangling) {
        fill_in(result, "library", library->dangling);
        fail(result, "library-broken", "%s is a link to a file that is not there", library->dangling);
        return;
    }
    if (!library->path) {
        skip(result, "%s is not installed", library->name);
        return;
    }
    evidence(result, "%s", library->path);
    const struct task *task = job_task(library->load, "load");
    const struct trouble trouble = trouble_of(library);
    if (!trouble.damaged && task_went_wrong(task, format("loading %s", library->name), result))
        return;
    struct texts loaded = json_get_texts(task->data, "loaded");
    EACH (path, loaded)
        if (from_apptainer_host(*path))
            evidence(result, "%s is the host's", *path);
    const char *version = json_get_text(task->data, "version");
    if (!trouble.damaged && !trouble.second_copy && !trouble.refusal)
        pass(result, "%s%s loads", library->name, version ? format(" %s", version) : "");
    else if (!excused(facts, library, result))
        explain_trouble(facts, library, trouble, result);
}

#define JUDGE_LOAD(function, id)                                    \
    void function(const struct facts *facts, struct result *result) \
    {                                                               \
        judge_load(facts, id, result);                              \
    }

JUDGE_LOAD(judge_hip_load, LIB_HIP)
JUDGE_LOAD(judge_blas_load, LIB_ROCBLAS)
JUDGE_LOAD(judge_dnn_load, LIB_MIOPEN)
JUDGE_LOAD(judge_blaslt_load, LIB_HIPBLASLT)
JUDGE_LOAD(judge_rccl_load, LIB_RCCL)
JUDGE_LOAD(judge_hipdnn_load, LIB_HIPDNN)

void judge_engines(const struct facts *facts, struct result *result)
{
    struct texts working = {0};
    const char *trouble = NULL;
    EACH (engine, facts->engines) {
        const struct task *task = job_task(engine->load, "load");
        const char *problem = task_went_wrong(task, "loading it", result)
                                  ? result->summary
                                  : refusal(&(struct library){.load = engine->load});
        evidence(result, "%s: %s", engine->path, text_or(problem, "loads"));
        if (problem)
            trouble = text_or(trouble, format("hipDNN's engine plugin %s is unusable: %s",
                                              path_base(engine->path), problem));
        else
            texts_add(&working, path_base(engine->path));
    }
    set_aside(result, "");
    fill_in(result, "folder", facts->engine_folder);
    if (trouble || !working.count)
        warn(result, "hipdnn-engine-missing", "%s",
             text_or(trouble, format("hipDNN has no engine plugin in %s", facts->engine_folder)));
    else
        pass(result, "hipDNN's engine plugins load: %s", texts_join(working, ", "));
}
