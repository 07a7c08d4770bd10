/* Our declarations of MIOpen, from miopen.h. They hold from ROCm 5 on. */
#ifndef XLR_PLUGINS_MIOPEN_MIOPEN_H
#define XLR_PLUGINS_MIOPEN_MIOPEN_H

#include "plugins/vendor.h"

enum {
    MIOPEN_ALLOCATION_FAILED = 4
};
enum {
    MIOPEN_FLOAT = 1
};
enum {
    MIOPEN_CONVOLUTION = 0
};
enum {
    MIOPEN_RNG_XORWOW = 0
};

/* miopenConvAlgoPerf_t */
struct miopen_algorithm {
    int id;
    float milliseconds;
    size_t workspace_bytes;
};

/* Mind the order of x and w, which differs between the calls. */
struct miopen {
    struct xlri_vendor vendor;
    int (*miopenGetVersion)(size_t *major, size_t *minor, size_t *patch);
    const char *(*miopenGetErrorString)(int status);
    int (*miopenCreate)(void **handle);
    int (*miopenDestroy)(void *handle);
    int (*miopenCreateTensorDescriptor)(void **tensor);
    int (*miopenSet4dTensorDescriptor)(void *tensor, int type, int n, int c, int h, int w);
    int (*miopenDestroyTensorDescriptor)(void *tensor);
    int (*miopenCreateConvolutionDescriptor)(void **conv);
    int (*miopenInitConvolutionDescriptor)(void *conv, int mode, int pad_h, int pad_w, int stride_h,
                                           int stride_w, int dilation_h, int dilation_w);
    int (*miopenDestroyConvolutionDescriptor)(void *conv);
    int (*miopenConvolutionForwardGetWorkSpaceSize)(void *handle, void *w_desc, void *x_desc, void *conv,
                                                    void *y_desc, size_t *bytes);
    int (*miopenFindConvolutionForwardAlgorithm)(void *handle, void *x_desc, const void *x, void *w_desc,
                                                 const void *w, void *conv, void *y_desc, void *y, int wanted,
                                                 int *found, struct miopen_algorithm *algorithms,
                                                 void *workspace, size_t workspace_bytes, bool exhaustive);
    int (*miopenConvolutionForward)(void *handle, const void *alpha, void *x_desc, const void *x,
                                    void *w_desc, const void *w, void *conv, int algorithm, const void *beta,
                                    void *y_desc, void *y, void *workspace, size_t workspace_bytes);
    int (*miopenCreateDropoutDescriptor)(void **dropout);
    int (*miopenDestroyDropoutDescriptor)(void *dropout);
    int (*miopenDropoutGetStatesSize)(void *handle, size_t *bytes);
    int (*miopenSetDropoutDescriptor)(void *dropout, void *handle, float rate, void *states,
                                      size_t state_bytes, unsigned long long seed, bool use_mask, bool evolve,
                                      int generator);
    int (*miopenDropoutForward)(void *handle, void *dropout, void *noise_desc, void *x_desc, const void *x,
                                void *y_desc, void *y, void *mask, size_t mask_bytes);
};

/* clang-format off */
#define MIOPEN_FUNCTIONS(NEEDED, OPTIONAL) \
    OPTIONAL(miopenGetVersion) OPTIONAL(miopenGetErrorString) NEEDED(miopenCreate) NEEDED(miopenDestroy) \
    NEEDED(miopenCreateTensorDescriptor) NEEDED(miopenSet4dTensorDescriptor) \
    NEEDED(miopenDestroyTensorDescriptor) NEEDED(miopenCreateConvolutionDescriptor) \
    NEEDED(miopenInitConvolutionDescriptor) NEEDED(miopenDestroyConvolutionDescriptor) \
    NEEDED(miopenConvolutionForwardGetWorkSpaceSize) NEEDED(miopenFindConvolutionForwardAlgorithm) \
    NEEDED(miopenConvolutionForward) OPTIONAL(miopenCreateDropoutDescriptor) \
    OPTIONAL(miopenDestroyDropoutDescriptor) OPTIONAL(miopenDropoutGetStatesSize) \
    OPTIONAL(miopenSetDropoutDescriptor) OPTIONAL(miopenDropoutForward)
/* clang-format on */

/* The plugin's handle on one device. */
struct miopen_dnn {
    const struct miopen *api;
    void *handle;
    const xlr_platform_ops *platform;
    void *device;
};

#define MIOPEN_CALL(api, function, ...) \
    xlri_miopen_check(api, #function, XLR_CALL(api, function, __VA_ARGS__))
xlr_error *xlri_miopen_check(const struct miopen *api, const char *call, int status);

xlr_error *xlri_miopen_conv2d(void *handle, const xlr_conv2d *conv, const uint32_t output[2], void *x,
                              void *w, void *y);
xlr_error *xlri_miopen_dropout(void *handle, const xlr_dropout *dropout, void *x, void *y);

#endif
