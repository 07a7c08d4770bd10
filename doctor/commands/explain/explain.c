/* rocm-doctor explain */
#include "doctor/commands/command_line.h"
#include "doctor/commands/explain/output.h"
#include "doctor/commands/settings.h"
#include "doctor/engine/diagnosis.h"
#include "doctor/io/input.h"
#include "doctor/report/json.h"
#include "doctor/subjects/program/naming.h"

#include <stdio.h>
#include <unistd.h>

_Static_assert((size_t)INPUT_BLOCK <= (size_t)MATCHER_BLOCK,
               "a block of the input must fit the matcher's room");

/* Gives NULL, or why it cannot be read. */
static const char *feed_file(struct matcher *matcher, const char *path)
{
    if (text_is(path, "-") && isatty(STDIN_FILENO))
        fputs("Paste the log, then press Ctrl-D on a line of its own.\n", stderr);
    struct input *input = NEW(struct input);
    input_open(input, path);
    for (size_t length; (length = input_next(input, matcher_room(matcher)));)
        matcher_take(matcher, length);
    input_close(input);
    return input->problem ? format("cannot read '%s': %s", path, input->problem) : NULL;
}

/* Gives NULL, or what is wrong with the options. */
static const char *prepare_diagnosis(const struct options *options, struct settings *settings,
                                     struct sys *sys)
{
    if (!options->here) {
        const bool any = options->sysroot || options->rocm || options->python || options->level ||
                         options->timeout || options->apps.count;
        return any ? "only --here looks at a machine: add it" : NULL;
    }
    const char *problem = read_settings(options, settings);
    if (!problem && settings->sysroot)
        problem = sys_open_recording(sys, settings->sysroot);
    return problem;
}

static const char *command_to_look_closer(const struct options *options)
{
    if (options->here)
        return "rocm-doctor run -- COMMAND";
    if (!options->operands.count || texts_have(options->operands, "-"))
        return "rocm-doctor explain --here LOG";
    return format("rocm-doctor explain --here -- %s", texts_for_shell(options->operands));
}

static int exit_status(struct explained_log log)
{
    if (is_unrecognised(log))
        return EXIT_UNKNOWN;
    return log.explanations.items[0].harmless ? EXIT_FINE : EXIT_FAULT;
}

static int run(const struct options *options)
{
    static struct sys sys;
    struct settings settings = {0};
    const char *problem = prepare_diagnosis(options, &settings, &sys);
    if (problem)
        return usage_error(options, "%s", problem);

    const struct texts paths = options->operands.count ? options->operands : text_words("-");
    struct matcher *matcher = matcher_new(patterns_all());
    struct ending *ending = NEW(struct ending);
    matcher_keep_ending(matcher, ending);
    struct log_files files = {0};
    EACH (path, paths) {
        const uint64_t lines_before = files.count ? matcher_next_file(matcher) : 0;
        *APPEND(files) = (struct log_file){.path = *path, .lines_before = lines_before};
        problem = feed_file(matcher, *path);
        if (problem)
            return usage_error(options, "%s", problem);
    }
    const struct log log = matcher_finish(matcher);

    struct diagnosis *here = NULL;
    if (options->here) {
        follow_named_programs(&settings);
        here = NEW(struct diagnosis);
        *here = diagnose(&sys, &settings);
    }
    const struct explained_log explained = explain_log(log, ending, here, command_to_look_closer(options));
    if (options->json)
        print_document(explained_log_json(explained, files));
    else
        print_explained_log(explained, files);
    return exit_status(explained);
}

static const struct option_spec OPTIONS[] = {
    OPTION("here", here, NULL, "also examine this machine, to choose among the causes and fill the fix in"),
    OPTION("app", apps, "PATH|NAME", "with --here: examine this program too; may be repeated",
           .repeats = true),
    OPTION("level", level, "LEVEL", "with --here: quick, smoke or full (default)",
           .choices = "quick smoke full"),
    OPTION("rocm", rocm, "DIR", "with --here: the ROCm to examine"),
    OPTION("python", python, "PATH", "with --here: the interpreter or environment to examine"),
    OPTION("sysroot", sysroot, "DIR", "with --here: examine a recorded machine"),
    OPTION("timeout", timeout, "SECONDS", "with --here: the deadline for the examination"),
    {0},
};

const struct command EXPLAIN_COMMAND = {
    .name = "explain",
    .operand = "[FILE]...",
    .summary = "Explain a log, from the files or standard input",
    .options = OPTIONS,
    .epilogue =
        "Exit status: 1 it shows a fault; 0 only harmless lines; 2 nothing was recognised, or it shows a "
        "failure that nothing in it explains.",
    .run = run,
};
