#include "doctor/formats/url.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

bool url_is_web(const char *url)
{
    return strncasecmp(url, "http://", strlen("http://")) == 0 ||
           strncasecmp(url, "https://", strlen("https://")) == 0;
}

bool url_is_loopback(const char *url)
{
    const char *host = strstr(url_origin(url), "://") + strlen("://");
    const char *name = text_copy(host, *host == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":"));
    struct in_addr address;
    return text_is(name, "localhost") || text_is(name, "[::1]") ||
           (text_starts(name, "127.") && inet_pton(AF_INET, name, &address) == 1);
}

/* libcurl itself removes "." and ".." from a path. */
const char *url_join(const char *base, const char *relative)
{
    const char *host = strstr(base, "://");
    if (!host || relative[strcspn(relative, ":/?")] == ':')
        return relative;
    host += strlen("://");
    const char *path = host + strcspn(host, "/?");
    const char *folder = text_copy(base, (size_t)(path - base) + strcspn(path, "?"));
    if (text_starts(relative, "//"))
        return format("%.*s%s", (int)(host - base), base, relative + 2);
    if (*relative == '/' || *path != '/')
        return format("%.*s/%s", (int)(path - base), base, relative + (*relative == '/'));
    return format("%s/%s", path_folder(folder), relative);
}

const char *url_shown(const char *url)
{
    const char *host = strstr(url, "://");
    host = host ? host + strlen("://") : NULL;
    const char *at = host ? memrchr(host, '@', strcspn(host, "/")) : NULL;
    return at ? format("%.*s%s", (int)(host - url), url, at + 1) : url;
}

const char *url_origin(const char *url)
{
    url = url_shown(url);
    const char *host = strstr(url, "://");
    return host ? text_clean(text_copy(url, (size_t)(host + 3 - url) + strcspn(host + 3, "/?#"))) : url;
}
