/* ROCm installations and their libraries: the facts about them. */
#ifndef DOCTOR_PROBE_INSTALL_H
#define DOCTOR_PROBE_INSTALL_H

#include "doctor/probe/closure.h"
#include "doctor/probe/code.h"
#include "doctor/probe/task.h"

struct rocm {
    const char *hip;    /* the library's path; NULL if there is none */
    const char *origin; /* how it was found, such as "LD_LIBRARY_PATH" */
    const char *searched;
    const char *prefix;
    unsigned packaging; /* one of the FROM_ situations, or 0 */
    struct version version;
    const char *version_source;
};
struct installations LIST(struct rocm);

/* A library that the loader would take from elsewhere, although HIP has its own beside it. */
struct shadow {
    const char *own, *loaded;
};

enum library_id {
    LIB_HIP,
    LIB_ROCBLAS,
    LIB_MIOPEN,
    LIB_HIPBLASLT,
    LIB_RCCL,
    LIB_HIPDNN,
    LIBRARY_COUNT
};

struct library {
    const char *name;
    const char *path;     /* NULL if it is not installed */
    const char *dangling; /* then: a link of its name that leads nowhere */
    bool foreign;         /* it lies beside the HIP of another installation */
    bool from_wheel;      /* it is a framework's, and no part of ROCm */
    const struct job *load;
    struct closure closure;

    struct code_file code;       /* in the library itself */
    const char *kernel_folder;   /* Tensile's, where it has one */
    const char *folder_variable; /* the variable that chose that folder */
    struct units kernel_files;
};

/* A library that opens another by its name without a version, which the loader cannot find. */
struct bare_name {
    const struct library *user;
    const char *opener, *name, *versioned;
};

struct engine_plugin {
    const char *path;
    const struct job *load;
};

/* A folder that MIOpen writes to. */
struct folder {
    const char *path;
    const char *variable; /* the one that named it, or NULL */
    bool networked;       /* it is on NFS or the like */
    bool shared;          /* it is the temporary folder, because the home is networked */
    const char *obstacle; /* the file or folder that cannot be written, with why below */
    int error;
};

#endif
