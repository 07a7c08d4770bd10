/* rocm-doctor */
#include "doctor/cli/engine.h"
#include "doctor/cli/options.h"
#include "doctor/report/json.h"
#include "doctor/report/text.h"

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
    if (!problem && settings.sysroot)
        problem = sys_open_recording(&sys, settings.sysroot);
    if (problem)
        return usage_error(options, "%s", problem);

    struct diagnosis diagnosis = diagnose(&sys, &settings);
    if (options->json)
        print_document(diagnosis_json(&diagnosis));
    else
        print_diagnosis(&diagnosis, options->verbose);
    return diagnosis.verdict.exit_status;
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
            OPTION("timeout", timeout, "SECONDS", "the deadline for the whole run: 4, 30 or 300, by level"),
            OPTION("verbose", verbose, NULL, "show every check, with its evidence", 'v'),
            OPTION("version", version, NULL, "show the version"),
            {0},
        },
    .epilogue = "Exit status: 0 nothing failed; 1 something failed, or there is no GPU; 2 could not tell, or "
                "a wrong call.",
    .run = run,
};
