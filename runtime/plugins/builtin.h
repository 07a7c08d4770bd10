/* The plugins that are compiled into the library. */
#ifndef XLR_PLUGINS_BUILTIN_H
#define XLR_PLUGINS_BUILTIN_H

#include <xlr/plugin.h>

extern const xlr_plugin_desc xlri_rocm_plugin, xlri_rocblas_plugin, xlri_miopen_plugin, xlri_opencl_plugin,
    xlri_opencl_blas_plugin, xlri_opencl_dnn_plugin, xlri_cpu_plugin, xlri_cpu_blas_plugin,
    xlri_cpu_dnn_plugin;

/* Ends with NULL. */
extern const xlr_plugin_desc *const xlri_builtin_plugins[];

#endif
