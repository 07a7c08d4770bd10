#include "doctor/base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* With room for a NUL after it. */
static char *read_all(int fd, size_t *size)
{
    char *bytes = NULL;
    for (size_t room = 0;;) {
        if (*size > (size_t)MOST_INPUT_MIB << 20) {
            errno = EFBIG;
            break;
        }
        if (*size + 1 >= room) {
            room = room ? room + (room / 2) : 1 << 16;
            char *larger = realloc(bytes, room);
            if (!larger)
                break;
            bytes = larger;
        }
        const ssize_t got = read(fd, bytes + *size, room - *size - 1);
        if (got == 0)
            return bytes;
        if (got < 0 && errno != EINTR)
            break;
        *size += got > 0 ? (size_t)got : 0;
    }
    free(bytes);
    return NULL;
}

/* 0 for UTF-16 with its low bytes first, 1 with its high bytes first, and -1 for anything else. Without a
 * mark, it shows by a NUL in every second byte. */
static int utf16_order(const unsigned char *bytes, size_t size)
{
    size_t zeros[2] = {0};
    const size_t sample = size < 512 ? size : 512;
    if (size >= 2 && bytes[0] + bytes[1] == 0xff + 0xfe)
        return bytes[0] == 0xfe;
    for (size_t i = 0; i < sample; i++)
        zeros[i % 2] += bytes[i] == 0;
    for (int order = 0; order < 2; order++)
        if (zeros[!order] > sample / 4 && zeros[order] == 0)
            return order;
    return -1;
}

static size_t put_utf8(char *to, uint32_t code)
{
    static const uint32_t limits[] = {0x80, 0x800, 0x10000, UINT32_MAX};
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = 0;
    while (code >= limits[more])
        more++;
    to[0] = (char)(leads[more] | (code >> (6 * more)));
    for (size_t i = 1; i <= more; i++)
        to[i] = (char)(0x80 | ((code >> (6 * (more - i))) & 0x3f));
    return more + 1;
}

/* Not by iconv, whose converters are files that small images leave out. */
static char *from_utf16(const unsigned char *bytes, size_t *size, int order)
{
    const size_t units = *size / 2;
    char *text = malloc((units * 3) + 1);
    *size = 0;
#define UNIT(i) (((uint32_t)bytes[(2 * (i)) + !order] << 8) | bytes[(2 * (i)) + (size_t)order])
    for (size_t i = 0; text && i < units; i++) {
        uint32_t code = UNIT(i);
        if (code >> 10 == 0x36 && i + 1 < units && UNIT(i + 1) >> 10 == 0x37) {
            i++;
            code = 0x10000 + ((code & 0x3ff) << 10) + (UNIT(i) & 0x3ff);
        }
        *size += put_utf8(text + *size, code);
    }
    return text;
}

char *input_read(const char *path, const char **problem)
{
    static const char mark[] = "\xef\xbb\xbf";
    const int fd = text_is(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    size_t size = 0;
    char *text = fd < 0 ? NULL : read_all(fd, &size);
    const int order = text ? utf16_order((unsigned char *)text, size) : -1;
    if (order >= 0) {
        char *wide = text;
        text = from_utf16((unsigned char *)wide, &size, order);
        free(wide);
    }
    if (!text)
        *problem = errno == EFBIG ? format("it is larger than %d MiB", MOST_INPUT_MIB) : strerror(errno);
    if (fd >= 0)
        close(fd);
    size_t kept = 0;
    for (size_t i = 0; text && i < size; i++)
        if (size - i >= strlen(mark) && text[i] == *mark && memcmp(text + i, mark, strlen(mark)) == 0)
            i += strlen(mark) - 1;
        else if (text[i])
            text[kept++] = text[i];
    if (text)
        text[kept] = '\0';
    return text;
}

const json_t *json_from_file(const char *path, const char **problem)
{
    char *text = input_read(path, problem);
    json_error_t error;
    json_t *document = text ? json_loads(text, 0, &error) : NULL;
    if (text && !document)
        *problem = format("line %d: %s", error.line, error.text);
    free(text);
    return *NEW(const json_t *) = document;
}
