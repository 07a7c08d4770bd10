/* Commands and their options. One table drives parsing and --help. */
#ifndef DOCTOR_CLI_OPTIONS_H
#define DOCTOR_CLI_OPTIONS_H

#include "doctor/probe/facts.h"

/* Each option's text as it was typed; for a flag, "" if it was given. */
struct options {
    const char *json, *help, *version, *verbose;
    const char *level, *rocm, *sysroot, *python, *no_gpu, *timeout;
    const char *gfx, *gpu, *jax, *driver;
    const char *markdown;
    const char *python_version, *glibc;
    const char *test, *size, *baseline, *device, *strict;
    const char *post, *html;
    struct texts indexes, only, skip, scopes, needs, outputs, expected;
    struct texts operands;
    const char *command_line; /* to run it again */
};

struct option_spec {
    const char *name;
    size_t offset;     /* in struct options */
    const char *value; /* its value's name in --help; NULL for a flag */
    const char *help;
    char letter;
    bool repeats;        /* its field is a list */
    const char *choices; /* the values for a shell to offer, or NULL */
};
struct specs LIST(struct option_spec);

#define OPTION(name, field, ...) {name, offsetof(struct options, field), __VA_ARGS__}

struct command {
    const char *name; /* NULL for the diagnosis */
    const char *operand;
    const char *summary;
    const struct option_spec *options; /* beside --json and --help; ends with an empty entry */
    const char *epilogue;
    int (*run)(const struct options *options);
    /* The seconds after which it is ended, whatever it waits for; NULL for never. */
    double (*time_limit)(const struct options *options);
};

/* The diagnosis first; ends with NULL. */
extern const struct command *const COMMANDS[];
extern const struct command DIAGNOSE_COMMAND, DEVICES_COMMAND, CHECKS_COMMAND, CAUSES_COMMAND,
    SUPPORT_COMMAND, CAPTURE_COMMAND, ARCHS_COMMAND, WHEELS_COMMAND, BENCH_COMMAND, EXPLAIN_COMMAND,
    FLEET_COMMAND, UPDATE_COMMAND;

/* With those that every command has. */
struct specs specs_of(const struct command *command);

/* Parses the command line and runs its command. Gives the exit status. */
int run_command_line(int argc, char **argv);

/* Reports a wrong call, under --json also as a document. Gives the exit status. */
PRINTF(2) int usage_error(const struct options *options, const char *message, ...);

/* Checks --level, --rocm, --python, --sysroot, --no-gpu and --timeout. Gives NULL, or what is wrong. */
const char *read_settings(const struct options *options, struct settings *settings);
/* A little more than --timeout, by which a diagnosis ends of itself unless a file system hangs. */
double diagnosis_time_limit(const struct options *options);
/* Checks --require, --only, --skip, --scope and --strict. */
const char *read_selection(const struct options *options, struct settings *settings);
/* Checks --gfx, which may be NULL: a GPU as `support` takes it, with any features. */
const char *read_target(const char *text, const char **target);

#endif
