#include "doctor/probe/jobs.h"

#include "doctor/base/clock.h"
#include "doctor/base/halt.h"
#include "doctor/probe/scratch.h"
#include "doctor/probe/spawn.h"
#include "doctor/probe/transcript.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    FEWEST_AT_ONCE = 8,
    READ_BYTES = 64 << 10,
    POLL_MILLISECONDS = 20
};

struct slot {
    const struct order *order;
    struct child child;
    struct transcript transcript;
    double busy_when_heard; /* the processor time that it had used by its last message */
};

struct order *order_job(struct orders *orders, const char *rocm, const char *verb, const char *subject)
{
    struct order *order = APPEND(*orders);
    order->job = NEW(struct job);
    order->job->unbegun.outcome = TASK_OUT_OF_TIME;
    texts_add(&order->arguments, text_or(rocm, ""));
    texts_add(&order->arguments, verb);
    texts_add(&order->arguments, subject);
    return order;
}

/* Everything that vendor code writes goes to a private, empty folder: the user's caches stay as they are, and
 * a warm cache cannot hide a broken run-time compiler. */
static struct texts with_private_folders(struct texts given)
{
    static const char *const names[] = {"TMPDIR", "XDG_CACHE_HOME", "MIOPEN_USER_DB_PATH",
                                        "MIOPEN_CUSTOM_CACHE_DIR", "POCL_CACHE_DIR"};
    struct texts variables = {0};
    EACH (variable, given)
        texts_add(&variables, *variable);
    /* comgr would keep all the code that HIP unpacks, which can fill a small /tmp. */
    texts_add(&variables, "AMD_COMGR_CACHE=0");
    const char *folder = scratch_folder();
    for (size_t i = 0; folder && i < LENGTH(names); i++)
        texts_add(&variables, format("%s=%s", names[i], folder));
    return variables;
}

/* Gives false if a limit on files or processes makes the job wait for another to end. */
static bool start(struct slot *slot, const struct order *order, bool others_run)
{
    *slot = (struct slot){.order = order, .transcript = {.job = order->job, .last_heard = now()}};
    int error = child_start(&slot->child, order->arguments, with_private_folders(order->variables));
    if (!error)
        return true;
    slot->child.pid = 0;
    if (others_run && (error == EMFILE || error == EAGAIN))
        return false;
    transcript_break_off(&slot->transcript, TASK_NO_CHILD, strerror(error));
    return true;
}

/* One read only, so that a flood cannot keep us from the deadline. It takes all that a pipe can hold. */
static void drain(int *fd, struct transcript *transcript,
                  void (*take)(struct transcript *, const char *, size_t))
{
    static char bytes[READ_BYTES];
    ssize_t length = *fd >= 0 ? read(*fd, bytes, sizeof bytes) : -1;
    if (length > 0)
        take(transcript, bytes, (size_t)length);
    if (length == 0) {
        close(*fd);
        *fd = -1;
    }
}

/* The end of a child is learnt from the kernel and not from its pipes, which its own children may hold open.
 */
static void attend(struct slot *slot)
{
    const char *how = NULL;
    bool ended = child_ended(&slot->child, &how);
    drain(&slot->child.output, &slot->transcript, transcript_output);
    const size_t heard = slot->transcript.messages;
    drain(&slot->child.messages, &slot->transcript, transcript_messages);
    if (slot->transcript.messages != heard)
        slot->busy_when_heard = child_busy_seconds(&slot->child);
    if (slot->transcript.finished)
        slot->order->job->unbegun.outcome = TASK_NOT_REACHED;
    else if (ended)
        transcript_break_off(&slot->transcript, TASK_CRASHED, how);
    else
        return;
    child_stop(&slot->child);
}

/* HIP spins while it waits, so there a busy processor is no sign of progress. */
static bool waits_for_gpu(const struct transcript *transcript)
{
    const struct tasks tasks = transcript->job->tasks;
    return transcript->in_task &&
           texts_have(text_words("hipDeviceSynchronize hipStreamSynchronize hipEventSynchronize hipMemcpy"),
                      tasks.items[tasks.count - 1].step);
}

static void give_up(struct slot *slot, double allowed)
{
    const double silent = now() - slot->transcript.last_heard;
    bool working = silent < slot->order->patience && !waits_for_gpu(&slot->transcript) &&
                   child_busy_seconds(&slot->child) - slot->busy_when_heard > silent / 8;
    bool hung = silent >= fmax(allowed / 2, SHORTEST_HANG) && !working;
    transcript_break_off(&slot->transcript, hung ? TASK_HUNG : TASK_OUT_OF_TIME, format("%.1f s", silent));
    child_stop(&slot->child);
}

static size_t how_many_at_once(size_t jobs)
{
    cpu_set_t processors;
    size_t limit = sched_getaffinity(0, sizeof processors, &processors) == 0 ? (size_t)CPU_COUNT(&processors)
                                                                             : MOST_AT_ONCE;
    limit = limit < FEWEST_AT_ONCE ? FEWEST_AT_ONCE : limit;
    limit = limit > MOST_AT_ONCE ? MOST_AT_ONCE : limit;
    return jobs < limit ? jobs : limit;
}

/* Waits briefly for news from any child; false if none is running. */
static bool await_children(const struct slot *slots, size_t count)
{
    struct pollfd pipes[2 * MOST_AT_ONCE];
    nfds_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (slots[i].child.pid) {
            pipes[used++] = (struct pollfd){.fd = slots[i].child.messages, .events = POLLIN};
            pipes[used++] = (struct pollfd){.fd = slots[i].child.output, .events = POLLIN};
        }
    if (used)
        poll(pipes, used, POLL_MILLISECONDS);
    return used > 0;
}

static volatile sig_atomic_t interruption;

static void note_interruption(int number)
{
    interruption = number;
    halt_soon_by(number);
}

/* A signal that our caller ignores, as nohup does, stays ignored. */
static void handle_interruptions(void (*handler)(int))
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < LENGTH(numbers); i++)
        if (signal(numbers[i], handler) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

void jobs_abandon(void)
{
    children_kill();
    scratch_remove();
}

void jobs_clean_up(void)
{
    children_collect();
    scratch_remove();
    handle_interruptions(SIG_DFL);
    if (interruption)
        raise(interruption);
}

void jobs_run(struct orders orders, double deadline)
{
    handle_interruptions(note_interruption);
    const double allowed = deadline - now();
    const size_t count = how_many_at_once(orders.count);
    struct slot *slots = pool_alloc(count * sizeof *slots);
    size_t next = 0;
    size_t most = count;
    for (bool running = true; (running || next < orders.count) && !interruption && now() < deadline;) {
        size_t busy = 0;
        for (size_t i = 0; i < count; i++) {
            if (slots[i].child.pid)
                attend(&slots[i]);
            busy += slots[i].child.pid != 0;
        }
        for (size_t i = 0; i < count && next < orders.count && busy < most; i++) {
            if (slots[i].child.pid)
                continue;
            if (start(&slots[i], &orders.items[next], busy > 0))
                next++;
            else
                most = busy;
            busy += slots[i].child.pid != 0;
        }
        running = await_children(slots, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (slots[i].child.pid)
            attend(&slots[i]);
        if (slots[i].child.pid)
            give_up(&slots[i], allowed);
    }
    if (interruption)
        jobs_clean_up();
}
