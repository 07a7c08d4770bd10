/* The operations of the cpu platform's DNN plugin that have a file of their own. */
#ifndef XLR_PLUGINS_CPU_REFERENCE_H
#define XLR_PLUGINS_CPU_REFERENCE_H

#include <xlr/plugin.h>

xlr_error *xlri_cpu_rnn(void *handle, const xlr_rnn *rnn, void *const values[XLR_RNN_TENSORS]);
/* Without gradients it runs forward only, and writes the results. */
xlr_error *xlri_cpu_rnn_backward(void *handle, const xlr_rnn *rnn, void *const values[XLR_RNN_TENSORS],
                                 void *const gradients[XLR_RNN_TENSORS]);

#endif
