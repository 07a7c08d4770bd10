/* Opens a recorded machine, and names errnos as its manifest does. */
#include "doctor/probe/sys.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAMED(error) {error, #error}
static const struct {
    int error;
    const char *name;
} ERRORS[] = {NAMED(EPERM),  NAMED(ENOENT), NAMED(EIO),   NAMED(ENXIO),  NAMED(EAGAIN),   NAMED(ENOMEM),
              NAMED(EACCES), NAMED(EFAULT), NAMED(EBUSY), NAMED(ENODEV), NAMED(EISDIR),   NAMED(EINVAL),
              NAMED(EMFILE), NAMED(EFBIG),  NAMED(EROFS), NAMED(ELOOP),  NAMED(ETIMEDOUT)};

const char *errno_name(int error)
{
    for (size_t i = 0; i < LENGTH(ERRORS); i++)
        if (ERRORS[i].error == error)
            return ERRORS[i].name;
    return format("%d", error);
}

int errno_from_name(const char *name)
{
    for (size_t i = 0; name && i < LENGTH(ERRORS); i++)
        if (text_is(ERRORS[i].name, name))
            return ERRORS[i].error;
    uint64_t number = 0;
    return text_number(name, 10, &number) && number < INT_MAX ? (int)number : 0;
}

static const char *read_manifest(struct sys *sys, const char *root)
{
    const char *text = sys_read(sys, "/" SYS_MANIFEST);
    if (!text)
        return errno == ENOENT ? NULL : format("cannot read %s/%s: %s", root, SYS_MANIFEST, strerror(errno));
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    json_error_t error;
    sys->manifest =
        json_loads(text + (text_starts(text, byte_order_mark) ? strlen(byte_order_mark) : 0), 0, &error);
    if (!sys->manifest)
        return format("%s/%s is not JSON: line %d: %s", root, SYS_MANIFEST, error.line, error.text);
    int64_t version = json_get_number(sys->manifest, "format");
    if (version < 1)
        return format("%s/%s has no \"format\" number", root, SYS_MANIFEST);
    if (version > SYS_MANIFEST_FORMAT)
        return format("%s is a recording in format %ld, and needs a newer rocm-doctor", root, (long)version);
    return NULL;
}

/* Catches the commonest slip: naming the folder above the recording, or one that is no recording at all. */
static const char *check_shape(const struct sys *sys, const char *root)
{
    struct texts names = sys_list(sys, "/");
    if (names.count == 0 || sys->manifest || texts_have(names, "sys") || texts_have(names, "dev") ||
        texts_have(names, "proc") || texts_have(names, "etc"))
        return NULL;
    EACH (name, names)
        if (sys_exists(sys, format("/%s/sys", *name)))
            return format("%s is not a recording: it has no sys folder. Did you mean %s/%s?", root, root,
                          *name);
    return format("%s is not a recording: it has no sys folder", root);
}

const char *sys_open_recording(struct sys *sys, const char *root)
{
    char real[PATH_MAX];
    struct stat status;
    if (!realpath(root, real) || stat(real, &status) != 0)
        return format("cannot open the recording %s: %s", root, strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return format("the recording %s is not a folder; if it is an archive, unpack it first", root);
    if (access(real, R_OK | X_OK) != 0)
        return format("cannot read the recording %s: %s", root, strerror(errno));
    *sys = (struct sys){.root = format("%s", real)};
    const char *problem = read_manifest(sys, root);
    return problem ? problem : check_shape(sys, root);
}
