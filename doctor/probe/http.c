#include "doctor/probe/http.h"

#include "doctor/formats/source.h"
#include "doctor/probe/scratch.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <xlr/xlr.h>

#define CURL_FUNCTIONS(X) \
    X(curl_easy_init) X(curl_easy_setopt) X(curl_easy_perform) X(curl_easy_getinfo) X(curl_easy_strerror)

static struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name */
#define DECLARE(name) __typeof__(name) *name;
    CURL_FUNCTIONS(DECLARE)
    CURL *handle;
} curl;

#define SET(option, value) (curl.curl_easy_setopt)(curl.handle, CURLOPT_##option, value)

enum {
    PATIENCE_SECONDS = 30,
    MOST_REDIRECTS = 10
};

/* The variables that pip honours, since that is how people tell it of their site's authority. */
static void trust_as_pip_does(void)
{
    static const char *const variables[] = {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE",
                                            "PIP_CERT"};
    for (size_t i = 0; i < LENGTH(variables); i++)
        if (text_or(getenv(variables[i]), NULL))
            SET(CAINFO, getenv(variables[i]));
}

static bool open_curl(void)
{
    static const char *const names[] = {"libcurl.so.4", "libcurl-gnutls.so.4"};
    void *library = NULL;
    for (size_t i = 0; i < LENGTH(names) && !library; i++)
        library = dlopen(names[i], RTLD_NOW | RTLD_LOCAL);
    bool whole = library;
#define RESOLVE(name) whole = whole && (*(void **)&curl.name = dlsym(library, #name));
    CURL_FUNCTIONS(RESOLVE)
    curl.handle = whole ? curl.curl_easy_init() : NULL;
    if (!curl.handle)
        return false;
    SET(USERAGENT, "rocm-doctor/" XLR_VERSION);
    SET(FOLLOWLOCATION, 1L);
    SET(MAXREDIRS, (long)MOST_REDIRECTS);
    SET(FAILONERROR, 1L);
    SET(NETRC, (long)CURL_NETRC_OPTIONAL);
    SET(CONNECTTIMEOUT, (long)PATIENCE_SECONDS);
    SET(LOW_SPEED_LIMIT, 1L);
    SET(LOW_SPEED_TIME, (long)PATIENCE_SECONDS);
    trust_as_pip_does();
    return true;
}

static size_t take_header(const char *bytes, size_t one, size_t length, void *user)
{
    (void)one;
    struct transfer *transfer = user;
    const char *line = text_copy(bytes, length);
    if (text_starts(line, "HTTP/"))
        transfer->total = 0;
    else if (strncasecmp(line, "content-range:", strlen("content-range:")) == 0 && strchr(line, '/'))
        transfer->total = strtoull(strchr(line, '/') + 1, NULL, 10);
    return length;
}

static size_t take_body(const char *bytes, size_t one, size_t length, void *user)
{
    (void)one;
    struct transfer *transfer = user;
    const uint64_t at = (transfer->total ? transfer->offset : 0) + transfer->received;
    transfer->received += length;
    return pwrite(transfer->fd, bytes, length, (off_t)at) == (ssize_t)length ? length : 0;
}

static bool is_web(const char *url)
{
    return strncasecmp(url, "http://", strlen("http://")) == 0 ||
           strncasecmp(url, "https://", strlen("https://")) == 0;
}

const char *http_transfer(struct transfer *transfer)
{
    /* libcurl speaks many other protocols, and a page may link to anything. */
    if (!is_web(transfer->url))
        return "it is not an http or https URL";
    if (!curl.handle && !open_curl())
        return "libcurl.so.4 is not installed (Debian: libcurl4; RHEL: libcurl)";
    struct curl_slist accept = {format("Accept: %s", text_or(transfer->accept, "*/*"))};
    SET(URL, transfer->url);
    SET(HTTPHEADER, &accept);
    SET(RANGE, transfer->range);
    SET(ACCEPT_ENCODING, transfer->accept ? "" : NULL);
    SET(HEADERFUNCTION, take_header);
    SET(HEADERDATA, transfer);
    SET(WRITEFUNCTION, take_body);
    SET(WRITEDATA, transfer);
    const CURLcode code = curl.curl_easy_perform(curl.handle);
    const char *final_url = NULL;
    (curl.curl_easy_getinfo)(curl.handle, CURLINFO_RESPONSE_CODE, &transfer->status);
    (curl.curl_easy_getinfo)(curl.handle, CURLINFO_EFFECTIVE_URL, &final_url);
    transfer->final_url = format("%s", text_or(final_url, transfer->url));
    if (code == CURLE_HTTP_RETURNED_ERROR || (code == CURLE_OK && transfer->status / 100 != 2))
        return format("the server answers %ld", transfer->status);
    if (code == CURLE_WRITE_ERROR)
        return "there is no room for it in the temporary folder";
    return code == CURLE_OK ? NULL : format("%s", curl.curl_easy_strerror(code));
}

const char *http_text(struct transfer *transfer, const char **text)
{
    transfer->fd = scratch_file();
    if (transfer->fd < 0)
        return "there is no writable temporary folder";
    const char *problem = http_transfer(transfer);
    *text = problem
                ? NULL
                : source_load((struct source){transfer->fd, 0, transfer->received}, 0, transfer->received);
    close(transfer->fd);
    return problem || *text ? problem : "it is larger than 64 MiB";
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
