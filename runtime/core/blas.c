#include "core/context.h"

xlr_error *xlr_blas_create(xlr_device *device, xlr_blas **blas)
{
    XLR_REQUIRE(blas);
    *blas = NULL;
    return xlri_context_open(device, XLR_KIND_BLAS, NULL, (void *)blas);
}

xlr_error *xlr_blas_create_with(xlr_device *device, xlr_plugin *plugin, xlr_blas **blas)
{
    XLR_REQUIRE(blas);
    *blas = NULL;
    XLR_REQUIRE_HANDLE(plugin, XLRI_PLUGIN);
    return xlri_context_open(device, XLR_KIND_BLAS, plugin, (void *)blas);
}

void xlr_blas_destroy(xlr_blas *blas)
{
    xlri_handle_release(blas, XLRI_BLAS);
}

xlr_error *xlr_blas_set_stream(xlr_blas *blas, xlr_stream *stream)
{
    XLR_REQUIRE_HANDLE(blas, XLRI_BLAS);
    return xlri_context_set_stream((struct xlri_context *)blas, stream);
}

xlr_error *xlr_blas_gemm(xlr_blas *blas, const xlr_gemm *gemm, xlr_buffer *a, xlr_buffer *b, xlr_buffer *c)
{
    XLR_REQUIRE_HANDLE(blas, XLRI_BLAS);
    struct xlri_context *context = (struct xlri_context *)blas;
    xlr_gemm ours;
    XLR_TRY(xlri_import(&ours, sizeof ours, gemm, XLR_SIZE_THROUGH(xlr_gemm, transpose_b), "xlr_gemm"));
    XLR_TRY(xlri_tensor_check(context, a, ours.type, (uint32_t[]){1, 1, ours.m, ours.k}, "A"));
    XLR_TRY(xlri_tensor_check(context, b, ours.type, (uint32_t[]){1, 1, ours.k, ours.n}, "B"));
    XLR_TRY(xlri_tensor_check(context, c, ours.type, (uint32_t[]){1, 1, ours.m, ours.n}, "C"));
    if (c == a || c == b)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0, "C may not be A or B");
    XLR_TRY(xlri_context_enter(context));
    return xlri_context_leave(context, XLR_IN(context, blas, gemm, &ours, a->memory, b->memory, c->memory));
}
