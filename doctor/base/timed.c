#include "doctor/base/timed.h"

#include "doctor/base/clock.h"

#include <pthread.h>
#include <signal.h>

bool call_until(void *(*function)(void *), void *argument, double deadline)
{
    double left = deadline - now();
    if (left <= 0)
        return false;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int refused = pthread_create(&thread, NULL, function, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (refused) {
        function(argument);
        return true;
    }
    double end = clock_seconds(CLOCK_REALTIME) + left;
    struct timespec until = {.tv_sec = (time_t)end, .tv_nsec = (long)((end - (double)(time_t)end) * 1e9)};
    return pthread_timedjoin_np(thread, NULL, &until) == 0;
}
