/* The device code in a wheel. A member that may hold some is inflated into a file without a name, so no name
 * from the wheel is ever used as a path. */
#include "doctor/probe/code.h"
#include "doctor/probe/scratch.h"

#include <errno.h>
#include <minizip/unzip.h>
#include <string.h>
#include <unistd.h>

/* Gives NULL, or what is wrong. `member` stays empty for one that cannot hold code. */
static const char *copy_member(unzFile wheel, const char *name, struct source *member)
{
    static char piece[256 << 10];
    if (unzOpenCurrentFile(wheel) != UNZ_OK)
        return "corrupt: it cannot be unpacked";
    int length = unzReadCurrentFile(wheel, piece, 32);
    bool wanted = length < 0 || may_hold_code(name, piece, (size_t)length);
    const char *problem = wanted && ftruncate(member->fd, 0) != 0 ? strerror(errno) : NULL;
    for (; wanted && !problem && length > 0; length = unzReadCurrentFile(wheel, piece, sizeof piece)) {
        if (pwrite(member->fd, piece, (size_t)length, (off_t)member->size) != length)
            problem = "there is no room to unpack it in the temporary folder";
        member->size += (uint64_t)length;
    }
    bool intact = unzCloseCurrentFile(wheel) == UNZ_OK && length >= 0;
    return problem || intact ? problem : "corrupt: its data does not match its checksum";
}

static void scan_member(unzFile wheel, const char *path, int scratch, struct code_files *files)
{
    static char name[UINT16_MAX + 1];
    if (unzGetCurrentFileInfo64(wheel, NULL, name, sizeof name, NULL, 0, NULL, 0) != UNZ_OK)
        return;
    struct source member = {.fd = scratch};
    const char *problem = copy_member(wheel, name, &member);
    if (!problem && !member.size)
        return;
    const char *shown = format("%s!%s", path, name);
    struct code_file file = problem ? (struct code_file){.error = problem} : read_code(name, member);
    file.path = shown;
    if (file.kind || file.error)
        *APPEND(*files) = file;
}

void scan_wheel(const char *path, struct code_files *files)
{
    const size_t before = files->count;
    unzFile wheel = unzOpen64(path);
    int scratch = wheel ? scratch_file() : -1;
    int status = scratch >= 0 ? unzGoToFirstFile(wheel) : UNZ_BADZIPFILE;
    for (; status == UNZ_OK; status = unzGoToNextFile(wheel))
        scan_member(wheel, path, scratch, files);

    const char *problem = NULL;
    if (wheel && scratch < 0)
        problem = "there is no writable temporary folder to unpack it in";
    else if (status != UNZ_END_OF_LIST_OF_FILE)
        problem = "truncated or corrupt: it is not a whole zip archive";
    if (problem || files->count == before)
        *APPEND(*files) = (struct code_file){.path = path, .error = problem};
    if (scratch >= 0)
        close(scratch);
    if (wheel)
        unzClose(wheel);
}
