/* JAX and PyTorch in the user's Python: the facts about them. */
#ifndef DOCTOR_PROBE_FRAMEWORKS_H
#define DOCTOR_PROBE_FRAMEWORKS_H

#include "doctor/formats/xla.h"
#include "doctor/probe/install.h"
#include "doctor/probe/python.h"

/* The PJRT plugin, or an extension module. Each has the gaps of its own loading alone. */
struct native_files LIST(struct library);

/* A tool that XLA's compiler needs, and does not have inside. */
struct tool {
    bool needed, found;
    const char *path;      /* where XLA looks */
    const char *variable;  /* one that leads XLA astray, or NULL */
    const char *elsewhere; /* the folder where it really is, or NULL */
};

struct setting {
    const char *variable, *value;
};

struct jax {
    const char *plugin_finder; /* the source of jaxlib that names the plugins it knows */
    const char *xla;           /* the PJRT plugin, or the module of a jaxlib that has ROCm inside; or NULL */
    bool built_in;
    struct texts accepted; /* targets, as that file lists them */
    struct jax_variables LIST(struct setting) variables;

    struct native_files files; /* in the order in which JAX loads them */
    struct xla_traits traits;
    struct tool linker, bitcode;
    bool preloads; /* LD_PRELOAD may supply what the files seem to lack */

    /* NULL for what was not run. */
    const struct job *load, *pjrt, *run, *without_command_buffers;
};

struct torch {
    const char *hip, *cuda; /* the releases that it was built for */
    const struct job *run;
};

#endif
