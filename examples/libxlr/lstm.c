/* Runs an LSTM of one unit over two sequences of different lengths. Usage: lstm [rocm|opencl|cpu] */
#include <stdio.h>
#include <stdlib.h>
#include <xlr/xlr.h>

#define CHECK(call)                                 \
    for (xlr_error *error = (call); error; exit(1)) \
    fprintf(stderr, "%s\n", xlr_error_message(error))

int main(int argc, char **argv)
{
    xlr_registry *registry;
    xlr_device *device;
    xlr_dnn *dnn;
    CHECK(xlr_registry_create(NULL, &registry));
    CHECK(xlr_device_open(xlr_registry_find(registry, argc > 1 ? argv[1] : "rocm"), 0, &device));
    CHECK(xlr_dnn_create(device, &dnn));

    const uint32_t lengths[] = {1, 2};
    const xlr_rnn rnn = {sizeof rnn, XLR_F32,         XLR_LSTM,         .steps = 2,
                         .batch = 2, .input_size = 1, .hidden_size = 1, .lengths = lengths};
    const float x[] = {1, 1, 0, -1};
    const float w[16] = {1, 0, 2, 3, 0.5F, 0, 0, 0}; /* W_ih and W_hh by gate; the biases are 0 */
    float y[4];
    xlr_rnn_buffers buffers = {.size = sizeof buffers};
    CHECK(xlr_buffer_create(device, sizeof x, &buffers.x));
    CHECK(xlr_buffer_create(device, sizeof w, &buffers.w));
    CHECK(xlr_buffer_create(device, sizeof y, &buffers.y));
    CHECK(xlr_buffer_write(buffers.x, 0, x, sizeof x));
    CHECK(xlr_buffer_write(buffers.w, 0, w, sizeof w));
    CHECK(xlr_dnn_rnn(dnn, &rnn, &buffers));
    CHECK(xlr_buffer_read(buffers.y, 0, y, sizeof y));
    printf("%.3f %.3f %.3f %.3f\n", y[0], y[1], y[2], y[3]);

    xlr_buffer_destroy(buffers.x);
    xlr_buffer_destroy(buffers.w);
    xlr_buffer_destroy(buffers.y);
    xlr_dnn_destroy(dnn);
    xlr_device_close(device);
    xlr_registry_destroy(registry);
}
