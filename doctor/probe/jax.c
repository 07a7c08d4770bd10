/* JAX's native files: what they hold and need, whether they load, and what they compute. */
#include "doctor/base/glob.h"
#include "doctor/probe/probes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void read_xla(struct jax *jax, bool thoroughly)
{
    struct source file;
    struct elf elf;
    if (!jax->xla || source_open(jax->xla, &file))
        return;
    if (!elf_open(file, &elf)) {
        jax->accepted = xla_accepted_targets(&elf);
        jax->traits = thoroughly ? xla_traits(&elf) : jax->traits;
    }
    source_close(&file);
}

/* The order matters: a library that is in the process serves all later files, wherever those would look. */
static struct texts files_in_order(const struct facts *facts)
{
    const struct jax *jax = &facts->jax;
    const char *package = jax->built_in ? "jaxlib/rocm" : "jax_rocm*_plugin";
    const struct texts modules = python_files(&facts->python, format("%s/*.so", package));
    struct texts paths = {0};
    const char *solver = python_file(&facts->python, format("%s/_solver.so", package));
    if (solver)
        texts_add(&paths, solver);
    EACH (path, modules)
        texts_add_once(&paths, *path);
    if (jax->xla)
        texts_add(&paths, jax->xla);
    return paths;
}

static void follow_needs(struct facts *facts, struct texts paths, struct texts present)
{
    struct closure closure = closure_for(facts);
    if (facts->python.interpreter)
        closure_set_program(&closure, facts->python.interpreter);
    EACH (path, present)
        closure_start(&closure, *path);
    EACH (path, paths) {
        const size_t first = closure.files.count;
        closure.gaps = (struct gaps){0};
        closure_load(&closure, *path);
        struct library *file = APPEND(facts->jax.files);
        *file = (struct library){.name = path_base(*path), .path = *path, .from_wheel = true};
        file->closure.gaps = closure.gaps;
        for (size_t i = first; i < closure.files.count; i++)
            *APPEND(file->closure.files) = closure.files.items[i];
        if (facts->settings.level == LEVEL_FULL)
            file->code = read_code_file(*path);
        /* The loader takes back all that came with a file that fails. */
        closure.files.count = closure.gaps.count ? first : closure.files.count;
    }
}

static void try_place(struct tool *tool, const char *folder, const char *file)
{
    tool->path = format("%s/%s", folder, file);
    tool->found = access(tool->path, R_OK) == 0;
}

/* As XLA's amdgpu_backend.cc and rocm_rocdl_path.cc look for them. A ROCm inside site-packages is shown to
 * XLA by the plugin's Python. */
static void find_toolchain(struct facts *facts)
{
    struct jax *jax = &facts->jax;
    const char *llvm = getenv("LLVM_PATH");
    const char *bitcode = getenv("HIP_DEVICE_LIB_PATH");
    const char *named =
        facts->settings.rocm ? text_or(facts->rocm.prefix, facts->settings.rocm) : getenv("ROCM_PATH");
    const char *root = named ? named : text_or(jax->traits.rocm_root, "/opt/rocm");
    const bool own_rocm = python_file(&facts->python, "rocm/lib/llvm");
    const char *prefix = text_or(facts->rocm.prefix, root);

    jax->linker = (struct tool){jax->traits.runs_linker && !own_rocm, .variable = llvm ? "LLVM_PATH" : NULL};
    try_place(&jax->linker, llvm ? llvm : format("%s/llvm", root), "bin/ld.lld");
    const char *linker =
        text_or(glob_first(prefix, "llvm/bin/ld.lld"), glob_first(prefix, "lib/llvm*/bin/ld.lld"));
    jax->linker.elsewhere = linker ? path_folder(path_folder(linker)) : NULL;

    jax->bitcode = (struct tool){jax->traits.reads_bitcode && !own_rocm,
                                 .variable = bitcode ? "HIP_DEVICE_LIB_PATH" : NULL};
    try_place(&jax->bitcode, bitcode ? bitcode : format("%s/amdgcn/bitcode", root), "ocml.bc");
    static const char *const places[] = {"amdgcn/bitcode/ocml.bc", "lib/*/amdgcn/bitcode/ocml.bc",
                                         "lib*/llvm*/lib/clang/*/amdgcn/bitcode/ocml.bc",
                                         "lib*/llvm*/lib/clang/*/lib/amdgcn/bitcode/ocml.bc"};
    for (size_t i = 0; i < LENGTH(places) && !jax->bitcode.elsewhere; i++)
        jax->bitcode.elsewhere =
            glob_first(prefix, places[i]) ? path_folder(glob_first(prefix, places[i])) : NULL;
}

static void gather_files(const struct request *request)
{
    struct facts *facts = request->facts;
    const bool full = facts->settings.level == LEVEL_FULL;
    const struct texts paths = files_in_order(facts);
    struct texts present = {0};
    read_xla(&facts->jax, full);
    if (facts->settings.sysroot && !facts->settings.rocm)
        return;
    if (full && facts->python.interpreter) {
        struct orders orders = {0};
        facts->jax.load = order_python_job(&orders, facts, "load", paths)->job;
        jobs_run(orders, request->deadline);
        present = json_get_texts(job_task(facts->jax.load, "start")->data, "loaded");
    }
    follow_needs(facts, paths, present);
    if (full)
        find_toolchain(facts);
}

/* The PJRT client is handed the libraries that Python had, so that it gets the same ones. */
static const char *pjrt_subject(const struct jax *jax)
{
    const struct texts loaded = json_get_texts(job_task(jax->load, jax->xla)->data, "loaded");
    return json_line(json_pack("{so so}", "plugin", json_text(jax->xla), "libraries", json_texts(loaded)));
}

static void gather_runs(const struct request *request)
{
    struct jax *jax = &request->facts->jax;
    struct orders orders = {0};
    if (!jax->load)
        return;
    if (!jax->built_in)
        jax->pjrt = order_xla_job(&orders, request->facts, "pjrt", pjrt_subject(jax))->job;
    jax->run =
        order_python_job(&orders, request->facts, "jax", text_words("compute conv loop solver lstm"))->job;
    jobs_run(orders, request->deadline);

    /* If a loop that crashed works without command buffers, they are the cause. */
    if (job_task(jax->run, "loop")->outcome != TASK_CRASHED)
        return;
    struct orders again = {0};
    struct order *order = order_python_job(&again, request->facts, "jax", text_words("loop"));
    texts_add(&order->variables,
              format("XLA_FLAGS=%s --xla_gpu_enable_command_buffer=", text_or(getenv("XLA_FLAGS"), "")));
    jax->without_command_buffers = order->job;
    jobs_run(again, probe_deadline(request->run_deadline, 50));
}

const struct probe PROBE_JAX_FILES = {"loading JAX", {100, 100, 40}, gather_files};
const struct probe PROBE_JAX_RUNS = {"compiling and running with JAX", {0, 0, 80}, gather_runs};
