/* What the checks of JAX and PyTorch share. */
#ifndef DOCTOR_CHECK_FRAMEWORKS_H
#define DOCTOR_CHECK_FRAMEWORKS_H

#include "doctor/check/jax_set.h"
#include "doctor/check/judges.h"

/* NULL if it is not installed. */
const struct package *installed(const struct facts *facts, const char *name);
/* Whether the installed framework is one for AMD GPUs. */
bool jax_is_for_rocm(const struct facts *facts);
bool torch_is_for_rocm(const struct facts *facts);
/* "jax-rocm7-pjrt 0.7.1", or the jaxlib that has ROCm inside. */
const struct package *xla_package(const struct facts *facts);
/* NULL if the variable is not set. */
const char *jax_variable(const struct facts *facts, const char *name);

/* A task of a job that may not have been run. */
const struct task *task_of(const struct job *job, const char *name);
bool task_says(const struct task *task, const char *key);
/* Like task_went_wrong, and where a crash or a hang of an earlier task kept this one from running, that
 * leaves the verdict unknown. */
bool framework_went_wrong(const struct task *task, const char *what, struct result *result);

/* The extension module of this name, such as "_rnn.so"; or NULL. */
const struct library *jax_file(const struct facts *facts, const char *name);
/* Why the file does not load; NULL if it does, or if that is not known. */
const char *jax_file_trouble(const struct facts *facts, const struct library *file);

#endif
