/* Becomes the user's Python, running frameworks.py. The subject is a JSON array: the interpreter, then the
 * script's arguments. */
#include "doctor/worker/verbs.h"
#include "doctor/worker/worker.h"
#include "kernels/embed.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

EMBED(frameworks_script, "doctor/worker/frameworks.py");

void work_python(const struct work *work)
{
    const json_t *subject = json_loads(work->subject, 0, NULL);
    struct texts argv = {0};
    texts_add(&argv, text_or(json_string_value(json_array_get(subject, 0)), ""));
    texts_add(&argv, "-uBc");
    texts_add(&argv, frameworks_script);
    texts_add(&argv, format("%d", XLR_VENDOR_ERROR));
    for (size_t i = 1; i < json_array_size(subject); i++)
        texts_add(&argv, json_string_value(json_array_get(subject, i)));
    texts_add(&argv, NULL);
    fcntl(WORKER_MESSAGE_FD, F_SETFD, 0);
    execv(argv.items[0], (char *const *)argv.items);
    fprintf(stderr, "%s: %s\n", argv.items[0], strerror(errno));
    _exit(EXIT_FAILURE);
}
