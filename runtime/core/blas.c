#include "core/context.h"

xlr_error *xlr_blas_create(xlr_device *device, xlr_blas **blas)
{
    XLR_REQUIRE(blas);
    *blas = NULL;
    XLR_REQUIRE(device);
    struct xlri_context *context = NULL;
    xlr_error *error = xlri_context_open(device, XLR_KIND_BLAS, &context);
    *blas = (xlr_blas *)context;
    return error;
}

void xlr_blas_destroy(xlr_blas *blas)
{
    xlri_context_close((struct xlri_context *)blas);
}

xlr_error *xlr_blas_gemm(xlr_blas *blas, const xlr_gemm *gemm, xlr_buffer *a, xlr_buffer *b, xlr_buffer *c)
{
    XLR_REQUIRE(blas);
    struct xlri_context *context = (struct xlri_context *)blas;
    xlr_gemm ours;
    XLR_TRY(xlri_import(&ours, sizeof ours, gemm, XLR_SIZE_THROUGH(xlr_gemm, transpose_b), "xlr_gemm"));
    XLR_TRY(xlri_tensor_check(context, a, ours.type, (uint32_t[]){1, 1, ours.m, ours.k}, "A"));
    XLR_TRY(xlri_tensor_check(context, b, ours.type, (uint32_t[]){1, 1, ours.k, ours.n}, "B"));
    XLR_TRY(xlri_tensor_check(context, c, ours.type, (uint32_t[]){1, 1, ours.m, ours.n}, "C"));
    if (c == a || c == b)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "C may not be A or B");
    XLR_TRY(xlri_context_enter(context));
    return xlri_context_leave(context, XLR_DISPATCH(context->plugin, &context->plugin->ops.blas, gemm,
                                                    context->handle, &ours, a->memory, b->memory, c->memory));
}
