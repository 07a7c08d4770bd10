#include "core/util.h"

#include <stdio.h>

char *xlri_vformat(const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, args);
    return text;
}

char *xlri_format(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = xlri_vformat(format, args);
    va_end(args);
    return text;
}

void xlri_list_add(char **list, const char *item)
{
    char *longer = *list ? xlri_format("%s, %s", *list, item) : xlri_format("%s", item);
    if (longer) {
        free(*list);
        *list = longer;
    }
}

const char *xlr_version(void)
{
    return XLR_VERSION;
}
