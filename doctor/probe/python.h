/* A Python environment and the frameworks' packages in it, from files alone. */
#ifndef DOCTOR_PROBE_PYTHON_H
#define DOCTOR_PROBE_PYTHON_H

#include "doctor/formats/version.h"

struct package {
    const char *name; /* normalised */
    const char *version;
    const char *site; /* the folder that it is installed in, or NULL */
    struct texts
        requires;
};
struct packages LIST(struct package);

struct python {
    const char *interpreter; /* NULL if none can be run */
    const char *prefix;      /* NULL if there is no Python at all */
    const char *kind;        /* "venv", "uv", "conda" or "installation" */
    struct version version;
    bool free_threaded;
    struct texts sites; /* sys.path, as far as packages can be there */

    struct packages packages;
    struct packages shadowed; /* by one of the same name earlier on the path */
};

/* `named` is an interpreter, a command or an environment's folder; NULL for the active one. */
struct python find_python(const char *named);
/* Makes it the active one, for the search for a ROCm inside it and for the children. */
void python_activate(const struct python *python);
/* Fills in the packages, from the sites. */
void python_read_packages(struct python *python);
/* The paths that match in the first site that has any. */
struct texts python_files(const struct python *python, const char *pattern);
/* The first of those, or NULL. */
const char *python_file(const struct python *python, const char *pattern);

/* The files of a jaxlib that name the plugin packages that it looks for, in its newer and older releases. */
#define PLUGIN_FINDERS "jaxlib/plugin_support.py", "jaxlib/gpu_solver.py"
bool is_plugin_finder(const char *path);

#endif
