#include "doctor/probe/scratch.h"

#include "doctor/base/text.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *root;

static const char *make_root(void)
{
    const char *places[] = {getenv("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
    for (size_t i = 0; i < LENGTH(places); i++) {
        const char *made =
            text_or(places[i], NULL) ? mkdtemp(format("%s/rocm-doctor-XXXXXX", places[i])) : NULL;
        if (made)
            return made;
    }
    return NULL;
}

const char *scratch_folder(void)
{
    static unsigned made;
    if (!root)
        root = make_root();
    const char *folder = root ? format("%s/%u", root, made++) : NULL;
    return folder && mkdir(folder, 0700) == 0 ? folder : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

void scratch_remove(void)
{
    if (root)
        nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    root = NULL;
}
