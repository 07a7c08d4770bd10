/* Streams, events and pinned memory, alone and from eight threads. `make test` runs this on cpu and
 * opencl; arguments name other platforms. */
#include "kernels/proof.h"
#include "unit.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    BYTES = 4096,
    THREADS = 8
};

static struct rig rig;
static const char *platform;

static void work_passes_between_streams_by_an_event(void **state)
{
    xlr_stream *streams[2];
    xlr_event *events[2];
    xlr_buffer *buffers[2];
    xlr_pinned *pinned = NULL;
    double seconds = -1;
    bool done = false;
    assert_ok(xlr_pinned_create(rig.device, BYTES, &pinned));
    unsigned char *host = memset(xlr_pinned_data(pinned), 7, BYTES);
    for (size_t i = 0; i < 2; i++) {
        assert_ok(xlr_stream_create(rig.device, &streams[i]));
        assert_ok(xlr_event_create(rig.device, &events[i]));
        assert_ok(xlr_buffer_create(rig.device, BYTES, &buffers[i]));
    }
    assert_fails(xlr_event_elapsed(events[0], events[1], &seconds), XLR_INVALID_ARGUMENT, "recorded");
    assert_ok(xlr_stream_write(streams[0], buffers[0], 0, host, BYTES));
    assert_ok(xlr_stream_fill(streams[0], buffers[0], 101, 9, 3));
    assert_ok(xlr_event_record(events[0], streams[0]));
    assert_ok(xlr_stream_wait(streams[1], events[0]));
    assert_ok(xlr_stream_copy(streams[1], buffers[1], 8, buffers[0], 100, 5));
    assert_ok(xlr_stream_read(streams[1], buffers[1], 8, host + 1, 5));
    assert_ok(xlr_event_record(events[1], streams[1]));
    assert_ok(xlr_event_elapsed(events[0], events[1], &seconds));
    assert_ok(xlr_event_query(events[1], &done));
    assert_true(done && seconds >= 0);
    assert_memory_equal(host, "\7\7\11\11\11\7\7", 7);
    for (size_t i = 0; i < 2; i++) {
        xlr_stream_destroy(streams[i]);
        xlr_event_destroy(events[i]);
        xlr_buffer_destroy(buffers[i]);
    }
    xlr_pinned_destroy(pinned);
}

/* The last device, which may be the first one again. */
static void a_copy_from_another_device_is_queued(void **state)
{
    xlr_plugin *plugin = xlr_registry_find(rig.registry, platform);
    xlr_device *other = NULL;
    xlr_stream *stream = NULL;
    size_t count = 0;
    char got[5] = "";
    assert_ok(xlr_device_count(plugin, &count));
    assert_ok(xlr_device_open(plugin, count - 1, &other));
    assert_ok(xlr_stream_create(rig.device, &stream));
    xlr_buffer *from = upload(other, "peer", 5);
    xlr_buffer *to = upload(rig.device, "____", 5);
    assert_fails(xlr_stream_copy(stream, from, 0, to, 0, 4), XLR_INVALID_ARGUMENT,
                 "stream is on another device");
    assert_ok(xlr_stream_copy(stream, to, 0, from, 1, 3));
    assert_ok(xlr_stream_synchronize(stream));
    assert_ok(xlr_buffer_read(to, 0, got, 5));
    assert_string_equal(got, "eer_");
    xlr_device_close(other);
    xlr_buffer_destroy(from);
    xlr_buffer_destroy(to);
    xlr_stream_destroy(stream);
}

static xlr_blas *shared_blas;
static xlr_event *shared_event;
static xlr_module *shared_module;

/* Gives NULL, or what went wrong: cmocka's assertions are for one thread. */
static xlr_error *square(xlr_stream *stream, float *value)
{
    xlr_buffer *b[2] = {0};
    xlr_error *error = NULL;
#define THEN(call) (error = error ? error : (call))
    THEN(xlr_buffer_create(rig.device, sizeof *value, &b[0]));
    THEN(xlr_buffer_create(rig.device, sizeof *value, &b[1]));
    THEN(xlr_stream_write(stream, b[0], 0, value, sizeof *value));
    THEN(xlr_event_record(shared_event, stream));
    THEN(xlr_stream_wait(stream, shared_event));
    THEN(xlr_stream_synchronize(stream));
    THEN(xlr_blas_gemm(shared_blas, &(xlr_gemm){sizeof(xlr_gemm), XLR_F32, 1, 1, 1, .alpha = 1}, b[0], b[0],
                       b[1]));
    const uint32_t none = 0;
    const xlr_arg args[] = {{b[1]}, {b[0]}, {b[0]}, {NULL, value, sizeof *value}, {NULL, &none, sizeof none}};
    if (shared_module)
        THEN(xlr_module_launch(shared_module,
                               &(xlr_launch){sizeof(xlr_launch), "smoke_elementwise", {1}, {256}, args, 5}));
    THEN(xlr_buffer_read(b[1], 0, value, sizeof *value));
    xlr_buffer_destroy(b[0]);
    xlr_buffer_destroy(b[1]);
    return error;
}

static void *square_many(void *first)
{
    xlr_stream *stream = NULL;
    xlr_error *error = xlr_stream_create(rig.device, &stream);
    for (int i = *(int *)first; i < *(int *)first + 100 && !error; i++) {
        float value = (float)i;
        error = square(stream, &value);
        if (!error && value != (float)(i * i))
            return "a wrong square";
    }
    xlr_stream_destroy(stream);
    return error ? (void *)xlr_error_message(error) : NULL;
}

static void eight_threads_share_a_device_and_its_handles(void **state)
{
    pthread_t threads[THREADS];
    int firsts[THREADS];
    assert_ok(xlr_blas_create(rig.device, &shared_blas));
    assert_ok(xlr_event_create(rig.device, &shared_event));
    xlr_error_free(xlr_module_load(rig.device, &SMOKE_PROGRAM, &shared_module));
    assert_true(shared_module || strcmp(platform, "cpu") == 0);
    for (int i = 0; i < THREADS; i++) {
        firsts[i] = 100 * i;
        assert_int_equal(pthread_create(&threads[i], NULL, square_many, &firsts[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        void *problem = NULL;
        pthread_join(threads[i], &problem);
        assert_string_equal(problem ? problem : "", "");
    }
    xlr_blas_destroy(shared_blas);
    xlr_event_destroy(shared_event);
    xlr_module_unload(shared_module);
}

static void a_library_works_on_a_stream_that_has_been_released(void **state)
{
    float values[] = {3, 0};
    xlr_stream *stream = NULL;
    xlr_blas *blas = NULL;
    xlr_buffer *a = upload(rig.device, values, sizeof values);
    xlr_buffer *c = upload(rig.device, values, sizeof values);
    assert_ok(xlr_stream_create(rig.device, &stream));
    assert_ok(xlr_blas_create(rig.device, &blas));
    assert_ok(xlr_blas_set_stream(blas, stream));
    xlr_stream_destroy(stream);
    assert_ok(xlr_blas_gemm(blas, &(xlr_gemm){sizeof(xlr_gemm), XLR_F32, 1, 1, 1, .alpha = 1}, a, a, c));
    assert_ok(xlr_synchronize(rig.device));
    assert_ok(xlr_buffer_read(c, 0, values, sizeof values));
    assert_true(values[0] == 9);
    xlr_blas_destroy(blas);
    xlr_buffer_destroy(a);
    xlr_buffer_destroy(c);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_passes_between_streams_by_an_event),
        cmocka_unit_test(a_copy_from_another_device_is_queued),
        cmocka_unit_test(eight_threads_share_a_device_and_its_handles),
        cmocka_unit_test(a_library_works_on_a_stream_that_has_been_released),
    };
    int failed = 0;
    cmocka_set_skip_filter(getenv("SKIP"));
    for (char **name = argc > 1 ? argv + 1 : (char *[]){"cpu", "opencl", NULL}; *name; name++) {
        rig = rig_open(platform = *name);
        failed += cmocka_run_group_tests(tests, NULL, NULL);
        rig_close(rig);
    }
    return failed;
}
