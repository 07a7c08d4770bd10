#include "doctor/commands/explain/traceback.h"

#include "doctor/knowledge/tables.h"

#include <string.h>

#define SITE_END "-packages/"
#define FRAME_START "File \""

/* Windows has backslashes, and Python doubles them in some messages. */
static const char *with_slashes(const char *text)
{
    struct texts parts = {0};
    const struct texts pieces = text_split(text, '\\');
    EACH (piece, pieces)
        if (**piece)
            texts_add(&parts, *piece);
    return texts_join(parts, "/");
}

/* A framework's file that loads the libraries of other packages is not to blame for them. */
static bool only_loads_add_ons(const char *path)
{
    EACH_ROW (loader, "add_on_loaders")
        if (text_starts(path, json_string_value(loader)))
            return true;
    return false;
}

const char *package_in(const char *path)
{
    const char *last = NULL;
    for (const char *at = path ? strstr(path, SITE_END) : NULL; at; at = strstr(at, SITE_END)) {
        at += strlen(SITE_END);
        const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        if (length && !only_loads_add_ons(at))
            last = text_copy(at, length);
    }
    return last;
}

const char *package_at(const struct log_match *match)
{
    return text_or(package_in(with_slashes(match->line)), package_in(with_slashes(match->before)));
}

/* The outermost first. Frames in a row in one file count once. */
static struct texts files_before(const struct log_match *match)
{
    struct texts files = {0};
    for (const char *at = strstr(text_or(match->before, ""), FRAME_START); at; at = strstr(at, FRAME_START)) {
        at += strlen(FRAME_START);
        const char *file = with_slashes(text_copy(at, strcspn(at, "\"\r\n")));
        const bool is_same = files.count && text_is(file, files.items[files.count - 1]);
        /* Python's own importer is "<frozen importlib._bootstrap>". */
        if (*at != '<' && !is_same)
            texts_add(&files, file);
    }
    return files;
}

const char *last_file_before(const struct log_match *match)
{
    const struct texts files = files_before(match);
    return files.count ? files.items[files.count - 1] : NULL;
}

const char *calling_file_before(const struct log_match *match)
{
    const struct texts files = files_before(match);
    return files.count >= 2 ? files.items[files.count - 2] : NULL;
}
