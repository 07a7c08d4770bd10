/* Chooses the code object that a GPU can run. */
#ifndef XLR_PLUGINS_ROCM_TARGET_H
#define XLR_PLUGINS_ROCM_TARGET_H

#include <xlr/xlr.h>

/* The program's code for `target` (such as "gfx90a:xnack-"), else its family's generic code, else NULL. */
const xlr_code_object *xlri_target_choose(const xlr_program *program, const char *target, bool *generic);

#endif
