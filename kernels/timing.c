#include "kernels/timing.h"

#include <math.h>
#include <string.h>

enum {
    GROUP = 256,
    MOST_CALLS = 2000
};

static double time_round(struct trial *trial, xlr_event *events[2], xlr_error *(*call)(void *), void *context,
                         size_t calls)
{
    double seconds = 0;
    TRIAL_DO(trial, xlr_event_record(events[0], NULL));
    for (size_t i = 0; i < calls; i++)
        TRIAL_DO(trial, call(context));
    TRIAL_DO(trial, xlr_event_record(events[1], NULL));
    TRIAL_DO(trial, xlr_event_elapsed(events[0], events[1], &seconds));
    return seconds / (double)calls;
}

void trial_time(struct trial *trial, xlr_error *(*call)(void *context), void *context, struct timing *timing)
{
    TRIAL_DO(trial, call(context));
    TRIAL_DO(trial, xlr_synchronize(trial->device));
    if (!timing)
        return;
    xlr_event *events[2] = {0};
    for (size_t i = 0; i < 2; i++)
        TRIAL_DO(trial, xlr_event_create(trial->device, &events[i]));
    /* Two more rounds that do not count: the first finds the number of calls, the second raises the clocks.
     */
    size_t calls = 1;
    for (size_t i = 0; i < 2 && timing->round_seconds > 0; i++)
        calls = (size_t)fmin(MOST_CALLS, ceil(timing->round_seconds /
                                              fmax(time_round(trial, events, call, context, calls), 1e-9)));
    for (size_t i = 0; i < timing->rounds; i++)
        timing->seconds[i] = time_round(trial, events, call, context, calls);
    for (size_t i = 0; i < 2; i++)
        xlr_event_destroy(events[i]);
}

struct launching {
    xlr_module *module;
    xlr_launch launch;
};

static xlr_error *launch(void *context)
{
    const struct launching *launching = context;
    return xlr_module_launch(launching->module, &launching->launch);
}

/* out = 3 x + y, which reads two values and writes one. */
static void stream_through(struct trial *trial, uint32_t count, struct timing *timing)
{
    const float scale = 3;
    const size_t bytes = count * sizeof(float);
    float *x = trial_memory(trial, bytes);
    float *y = trial_memory(trial, bytes);
    if (trial->error)
        return;
    trial_fill_integers(trial, x, count, 1000);
    trial_fill_integers(trial, y, count, 1000);
    xlr_arg args[] = {{0},
                      {trial_upload(trial, x, bytes)},
                      {trial_upload(trial, y, bytes)},
                      {NULL, &scale, sizeof scale},
                      {NULL, &count, sizeof count}};
    for (size_t i = 0; i < count; i++)
        y[i] += scale * x[i];
    const struct expectation expected = {ELEMENT_F32, y, count, 0};
    args[0].buffer = trial_output(trial, &expected);
    struct launching launching = {
        trial->module,
        {sizeof(xlr_launch), "smoke_elementwise", {(count + GROUP - 1) / GROUP}, {GROUP}, args, 5}};
    trial_time(trial, launch, &launching, timing);
    trial_compare(trial, args[0].buffer, &expected);
}

void trial_device_memory(struct trial *trial, size_t bytes, struct timing *timing)
{
    stream_through(trial, (uint32_t)(bytes / 3 / sizeof(float)), timing);
}

void trial_launches(struct trial *trial, struct timing *timing)
{
    stream_through(trial, GROUP, timing);
}

struct copying {
    xlr_buffer *buffer;
    void *host;
    size_t bytes;
    bool to_device;
};

static xlr_error *copy(void *context)
{
    const struct copying *c = context;
    return c->to_device ? xlr_stream_write(NULL, c->buffer, 0, c->host, c->bytes)
                        : xlr_stream_read(NULL, c->buffer, 0, c->host, c->bytes);
}

void trial_host_copy(struct trial *trial, size_t bytes, bool to_device, struct timing *timing)
{
    xlr_pinned *pinned = NULL;
    uint32_t *words = trial_memory(trial, bytes);
    TRIAL_DO(trial, xlr_pinned_create(trial->device, bytes, &pinned));
    if (trial->error)
        return;
    const struct expectation expected = {ELEMENT_U32, words, bytes / sizeof *words, 0};
    trial_fill_words(trial, words, expected.count);
    struct copying copying = {to_device ? trial_output(trial, &expected) : trial_upload(trial, words, bytes),
                              xlr_pinned_data(pinned), bytes, to_device};
    if (to_device)
        memcpy(copying.host, words, bytes);
    else
        memset(copying.host, 0, bytes);
    trial_time(trial, copy, &copying, timing);
    trial_compare(trial,
                  to_device ? copying.buffer : trial_upload_to(trial, trial_host(trial), copying.host, bytes),
                  &expected);
    xlr_pinned_destroy(pinned);
}
