#include "doctor/base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

/* Not by iconv, whose converters are files that small images leave out. Gives the length of the text. */
static size_t from_utf16(struct input *input, char *text)
{
    const unsigned char *bytes = input->raw;
    const size_t units = input->waiting / 2;
    size_t length = 0;
    size_t i = 0;
#define UNIT(i) (((uint32_t)bytes[(2 * (i)) + !input->order] << 8) | bytes[(2 * (i)) + (size_t)input->order])
    for (; i < units; i++) {
        uint32_t code = UNIT(i);
        if (code >> 10 == 0x36 && i + 1 == units)
            break;
        if (code >> 10 == 0x36 && UNIT(i + 1) >> 10 == 0x37) {
            i++;
            code = 0x10000 + ((code & 0x3ff) << 10) + (UNIT(i) & 0x3ff);
        }
        length += code == 0xfeff ? 0 : put_utf8(text + length, code);
    }
    input->waiting -= 2 * i;
    memmove(input->raw, bytes + (2 * i), input->waiting);
    return length;
}

/* Fills the raw bytes up. Gives whether there were any more. */
static bool fill(struct input *input)
{
    const size_t before = input->waiting;
    while (!input->ended && input->waiting < sizeof input->raw) {
        const ssize_t got = read(input->fd, input->raw + input->waiting, sizeof input->raw - input->waiting);
        input->waiting += got > 0 ? (size_t)got : 0;
        input->ended = got == 0 || (got < 0 && errno != EINTR);
        if (got < 0 && input->ended)
            input->problem = strerror(errno);
    }
    return input->waiting > before;
}

void input_open(struct input *input, const char *path)
{
    input->fd = text_is(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    input->problem = input->fd < 0 ? strerror(errno) : NULL;
    input->ended = input->fd < 0;
    input->waiting = 0;
    fill(input);
    input->order = utf16_order(input->raw, input->waiting);
    if (input->waiting >= 2 &&
        (memcmp(input->raw, "\x1f\x8b", 2) == 0 || memcmp(input->raw, "PK\3\4", 4) == 0)) {
        input->problem = "it is compressed: unpack it first";
        input->ended = true;
        input->waiting = 0;
    }
    if (input->waiting >= 3 && memcmp(input->raw, "\xef\xbb\xbf", 3) == 0) {
        input->waiting -= 3;
        memmove(input->raw, input->raw + 3, input->waiting);
    }
}

size_t input_next(struct input *input, char *text)
{
    size_t length = 0;
    do {
        fill(input);
        if (input->order >= 0) {
            length = from_utf16(input, text);
        } else {
            length = input->waiting;
            memcpy(text, input->raw, length);
            input->waiting = 0;
        }
    } while (!length && !input->ended);
    return length;
}

void input_close(struct input *input)
{
    if (input->fd >= 0)
        close(input->fd);
}

struct feeding {
    struct input input;
    char text[INPUT_BLOCK];
    size_t at, length, total;
};

static size_t feed(void *buffer, size_t room, void *context)
{
    struct feeding *from = context;
    if (from->at == from->length) {
        from->length = input_next(&from->input, from->text);
        from->at = 0;
    }
    const size_t count = from->length - from->at < room ? from->length - from->at : room;
    memcpy(buffer, from->text + from->at, count);
    from->at += count;
    from->total += count;
    if (from->total > (size_t)MOST_DOCUMENT_MIB << 20)
        from->input.problem = format("it is larger than %d MiB", MOST_DOCUMENT_MIB);
    return from->input.problem ? (size_t)-1 : count;
}

const json_t *json_from_file(const char *path, const char **problem)
{
    struct feeding *from = NEW(struct feeding);
    json_error_t error;
    input_open(&from->input, path);
    json_t *document = json_load_callback(feed, from, 0, &error);
    input_close(&from->input);
    if (!document)
        *problem = text_or(from->input.problem, format("line %d: %s", error.line, error.text));
    return *NEW(const json_t *) = document;
}
