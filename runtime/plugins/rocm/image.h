/* A user's code object or offload bundle, taken apart. HIP is given no size, and would read past a broken
 * one. */
#ifndef XLR_PLUGINS_ROCM_IMAGE_H
#define XLR_PLUGINS_ROCM_IMAGE_H

#include <xlr/xlr.h>

/* It owns all that its objects point to. */
struct xlri_image {
    char *bytes;
    xlr_code_object *objects;
    size_t count;
};

/* Free the image even after an error. */
xlr_error *xlri_image_read(const void *data, size_t size, struct xlri_image *image);
void xlri_image_free(struct xlri_image *image);

#endif
