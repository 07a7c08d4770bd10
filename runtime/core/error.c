#include "core/util.h"

struct xlr_error {
    xlr_code code;
    int vendor_code;
    char *message;
};

/* Reporting a lack of memory must not need any. */
static char no_memory_message[] = "out of host memory";
static xlr_error no_memory = {.code = XLR_OUT_OF_MEMORY, .message = no_memory_message};

xlr_error *xlri_no_memory(void)
{
    return &no_memory;
}

xlr_error *xlri_fail(xlr_code code, int vendor_code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *message = xlri_vformat(format, args);
    va_end(args);
    xlr_error *error = message ? malloc(sizeof *error) : NULL;
    if (!error) {
        free(message);
        return &no_memory;
    }
    *error = (xlr_error){.code = code, .vendor_code = vendor_code, .message = message};
    return error;
}

xlr_code xlr_error_code(const xlr_error *error)
{
    return error ? error->code : XLR_OK;
}

int xlr_error_vendor_code(const xlr_error *error)
{
    return error ? error->vendor_code : 0;
}

const char *xlr_error_message(const xlr_error *error)
{
    return error ? error->message : "no error";
}

void xlr_error_free(xlr_error *error)
{
    if (error && error != &no_memory) {
        free(error->message);
        free(error);
    }
}
