/* Our declarations of rocBLAS, from rocblas.h. They hold from ROCm 5 on. */
#ifndef XLR_PLUGINS_ROCBLAS_ROCBLAS_H
#define XLR_PLUGINS_ROCBLAS_ROCBLAS_H

#include "plugins/vendor.h"

enum {
    ROCBLAS_MEMORY_ERROR = 5
};
enum {
    ROCBLAS_AS_IS = 111,
    ROCBLAS_TRANSPOSED = 112
};

struct rocblas {
    struct xlri_vendor vendor;
    int (*rocblas_get_version_string)(char *text, size_t bytes);
    const char *(*rocblas_status_to_string)(int status);
    int (*rocblas_create_handle)(void **handle);
    int (*rocblas_destroy_handle)(void *handle);
    int (*rocblas_sgemm)(void *handle, int operation_a, int operation_b, int m, int n, int k,
                         const float *alpha, const float *a, int lda, const float *b, int ldb,
                         const float *beta, float *c, int ldc);
};

/* clang-format off */
#define ROCBLAS_FUNCTIONS(NEEDED, OPTIONAL) \
    OPTIONAL(rocblas_get_version_string) OPTIONAL(rocblas_status_to_string) \
    NEEDED(rocblas_create_handle) NEEDED(rocblas_destroy_handle) NEEDED(rocblas_sgemm)
/* clang-format on */

#endif
