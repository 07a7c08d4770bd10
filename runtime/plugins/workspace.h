/* What a BLAS or DNN handle has of its device: a stream, and scratch memory that only grows. */
#ifndef XLR_PLUGINS_WORKSPACE_H
#define XLR_PLUGINS_WORKSPACE_H

#include "core/util.h"

struct xlri_workspace {
    const xlr_platform_ops *platform;
    void *device, *stream;
    void *memory;
    size_t bytes;
};

/* What it held is lost if it has to grow. */
xlr_error *xlri_workspace_reserve(struct xlri_workspace *workspace, size_t bytes);
void xlri_workspace_release(struct xlri_workspace *workspace);

/* Sets `count` units aside at `*end`, keeping it a multiple of 256, and gives where they begin. */
static inline size_t xlri_carve(size_t *end, size_t count)
{
    const size_t start = *end;
    *end += (count + 255) / 256 * 256;
    return start;
}

#endif
