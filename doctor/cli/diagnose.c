/* rocm-doctor */
#include "doctor/cli/deliver.h"
#include "doctor/cli/engine.h"
#include "doctor/cli/options.h"
#include "doctor/report/json.h"

#include <stdio.h>

static int run(const struct options *options)
{
    if (options->version && options->json)
        print_document(json_pack("{ss}", "version", XLR_VERSION));
    else if (options->version)
        puts("rocm-doctor " XLR_VERSION);
    if (options->version)
        return EXIT_FINE;

    struct settings settings;
    static struct sys sys;
    const char *problem = read_settings(options, &settings);
    problem = problem ? problem : read_selection(options, &settings);
    problem = problem ? problem : check_destinations(options);
    if (!problem && settings.sysroot)
        problem = sys_open_recording(&sys, settings.sysroot);
    if (problem)
        return usage_error(options, "%s", problem);

    struct diagnosis diagnosis = diagnose(&sys, &settings);
    const bool delivered = deliver(options, &diagnosis);
    return delivered || diagnosis.verdict.exit_status == EXIT_FAULT ? diagnosis.verdict.exit_status
                                                                    : EXIT_UNKNOWN;
}

const struct command DIAGNOSE_COMMAND = {
    .summary = "Say whether this machine's AMD GPUs, ROCm and JAX work, why not, and how to fix it",
    .options =
        (const struct option_spec[]){
            OPTION("level", level, "LEVEL",
                   "quick: only read files; smoke: also run kernels; full (default): all",
                   .choices = "quick smoke full"),
            OPTION("rocm", rocm, "DIR", "the ROCm to examine, in place of the one that programs would load"),
            OPTION("python", python, "PATH",
                   "the interpreter or environment to examine, in place of the active one"),
            OPTION("sysroot", sysroot, "DIR",
                   "examine a recorded machine; the level is then quick by default"),
            OPTION("no-gpu", no_gpu, NULL, "expect no GPU, and check only the software"),
            OPTION("require", needs, "K[=V]",
                   "fail without it: gpus=8, gfx=gfx90a, vram=64G, blas, dnn, rnn, jax, torch",
                   .repeats = true, .choices = "gpus= gfx= vram= blas dnn rnn jax torch"),
            OPTION("only", only, "IDS",
                   "run these checks, such as jax or kernel.half, and those they build on", .repeats = true),
            OPTION("skip", skip, "IDS", "leave these out, or waive their faults if others build on them",
                   .repeats = true),
            OPTION("scope", scopes, "SCOPES", "count only the faults of node, container or environment",
                   .repeats = true, .choices = "node container environment"),
            OPTION("strict", strict, NULL, "let warnings fail"),
            OPTION("output", outputs, "F[=FILE]",
                   "json, jsonl, junit, github, reason, prometheus or markdown; may be repeated",
                   .repeats = true, .choices = "json jsonl junit github reason prometheus markdown"),
            OPTION("post", post, "URL", "also send the JSON there, with ROCM_DOCTOR_TOKEN if it is set"),
            OPTION("timeout", timeout, "SECONDS", "the deadline for the whole run: 4, 30 or 300, by level"),
            OPTION("verbose", verbose, NULL, "show every check, with its evidence", 'v'),
            OPTION("version", version, NULL, "show the version"),
            {0},
        },
    .epilogue = "Exit status: 0 nothing failed; 1 something failed, or there is no GPU; 2 could not tell, or "
                "a wrong call.",
    .run = run,
    .time_limit = diagnosis_time_limit,
};
