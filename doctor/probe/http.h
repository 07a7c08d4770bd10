/* Fetches URLs through libcurl, which is opened when the first is asked for. */
#ifndef DOCTOR_PROBE_HTTP_H
#define DOCTOR_PROBE_HTTP_H

#include "doctor/base/text.h"

struct transfer {
    const char *url;
    const char *accept; /* or NULL */
    const char *range;  /* such as "0-99"; or NULL */
    int fd;             /* the body is written here, from `offset` on, or from 0 if the range was ignored */
    uint64_t offset;

    long status;
    const char *final_url; /* after redirects */
    uint64_t received;
    uint64_t total; /* the whole resource's size, from a partial answer */
};

/* Gives NULL for an answer of 2xx, or else what went wrong. */
const char *http_transfer(struct transfer *transfer);
/* The same, into the pool. */
const char *http_text(struct transfer *transfer, const char **text);

/* The URL that a link on the page at `base` means. */
const char *url_join(const char *base, const char *relative);
/* Without the password or token that it may hold. */
const char *url_shown(const char *url);

#endif
