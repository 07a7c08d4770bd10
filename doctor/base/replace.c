#include "doctor/base/replace.h"

#include "doctor/base/glob.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Closes the file. */
static const char *write_all(int fd, const char *text)
{
    int error = fd < 0 ? errno : 0;
    for (size_t left = strlen(text); !error && left;) {
        const ssize_t written = write(fd, text, left);
        error = written < 0 && errno != EINTR ? errno : 0;
        text += written > 0 ? written : 0;
        left -= written > 0 ? (size_t)written : 0;
    }
    if (fd >= 0 && close(fd) != 0 && !error)
        error = errno;
    return error ? strerror(error) : NULL;
}

/* A FIFO that nobody reads is an error, and no wait without end. */
const char *file_append(const char *path, const char *text)
{
    const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
    if (fd >= 0)
        fcntl(fd, F_SETFL, O_APPEND);
    return write_all(fd, text);
}

const char *file_replace(const char *path, const char *text)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if ((exists && !S_ISREG(status.st_mode)) || text_starts(path, "/dev/std") ||
        text_starts(path, "/dev/fd/"))
        return file_append(path, text);
    path = exists ? path_real(path) : path; /* a link stays one */
    char *draft = format("%s.XXXXXX", path);
    const int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return strerror(errno);
    const mode_t mask = umask(0);
    umask(mask);
    fchmod(fd, exists ? status.st_mode & 0777 : 0666 & ~mask);
    const char *problem = write_all(fd, text);
    if (!problem && rename(draft, path) != 0)
        problem = strerror(errno);
    if (problem)
        unlink(draft);
    return problem;
}
