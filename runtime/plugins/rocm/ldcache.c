/* Reads glibc's ld.so.cache, so that a library can be found without being loaded. */
#include "plugins/rocm/search.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MAGIC[] = "glibc-ld.so.cache1.1";
enum {
    COUNT_OFFSET = 20,
    HEADER_BYTES = 48,
    LARGEST_CACHE = 64 << 20,
    ARCHITECTURE_MASK = 0xff00
};

struct entry {
    uint32_t flags;
    uint32_t name; /* both are offsets from the header */
    uint32_t path;
    uint32_t unused[3];
};

/* The file's bytes and a NUL. */
static char *read_cache(const char *file, size_t *size)
{
    int fd = open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    struct stat status;
    char *data = NULL;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LARGEST_CACHE)
        data = calloc(1, (size_t)status.st_size + 1);
    ssize_t got = data ? read(fd, data, (size_t)status.st_size) : 0;
    *size = got > 0 ? (size_t)got : 0;
    close(fd);
    return data;
}

bool xlri_ldcache_each(const char *cache_file, const char *stem, bool (*visit)(void *user, const char *path),
                       void *user)
{
    size_t size = 0;
    XLR_AUTO_FREE char *data = read_cache(cache_file, &size);
    /* Before glibc 2.32 a table in an older format comes first. */
    const char *table = data ? memmem(data, size, MAGIC, sizeof MAGIC - 1) : NULL;
    if (!table)
        return false;
    size -= (size_t)(table - data);
    if (size < HEADER_BYTES)
        return false;
    uint32_t count = 0;
    memcpy(&count, table + COUNT_OFFSET, sizeof count);
    for (size_t i = 0; i < count && i < (size - HEADER_BYTES) / sizeof(struct entry); i++) {
        struct entry entry;
        memcpy(&entry, table + HEADER_BYTES + (i * sizeof entry), sizeof entry);
        /* 32-bit x86 libraries have no architecture bits. */
        if ((entry.flags & ARCHITECTURE_MASK) && entry.name < size && entry.path < size &&
            table[entry.path] == '/' && strncmp(table + entry.name, stem, strlen(stem)) == 0 &&
            visit(user, table + entry.path))
            return true;
    }
    return false;
}
