/* URLs as text. */
#ifndef DOCTOR_FORMATS_URL_H
#define DOCTOR_FORMATS_URL_H

#include "doctor/base/text.h"

/* Whether it is http or https; and whether such a one names this machine. */
bool url_is_web(const char *url);
bool url_is_loopback(const char *url);
/* Its scheme and host alone, since a path can be a secret too. Other text stays as it is. */
const char *url_origin(const char *url);
/* The URL that a link on the page at `base` means. */
const char *url_join(const char *base, const char *relative);
/* Without the password or token that it may hold. */
const char *url_shown(const char *url);

#endif
