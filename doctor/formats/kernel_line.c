#include "doctor/formats/kernel_line.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    PRIORITIES = 8, /* the kernel's own lines have the numbers below this */
    DAY = 24 * 3600
};
#define DIGITS "0123456789"

/* Each of these takes something off the start of the text, and gives the rest. */

static const char *after_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* "6,1234,5678901,-;" has the priority, a count, microseconds and flags. */
static const char *after_record_header(const char *text, struct kernel_line *line, bool *foreign)
{
    const char *end = isdigit((unsigned char)*text) ? strchr(text, ';') : NULL;
    const struct texts fields = text_split(end ? text_copy(text, (size_t)(end - text)) : NULL, ',');
    uint64_t priority = 0;
    uint64_t microseconds = 0;
    if (!end || fields.count < 4 || !text_number(fields.items[0], 10, &priority) ||
        !text_number(fields.items[2], 10, &microseconds))
        return text;
    *foreign = priority >= PRIORITIES;
    line->has_uptime = true;
    line->uptime = (double)microseconds / 1e6;
    return end + 1;
}

/* "<3>" from dmesg -r, or "kern  :err   : " from dmesg -x. */
static const char *after_priority(const char *text)
{
    if (text_matches(text, "<[0-7]>*"))
        return text + strlen("<3>");
    if (text_matches(text, "kern  :??????: *"))
        return text + strlen("kern  :err   : ");
    return text;
}

/* The end of a stamp in brackets, where dmesg -d puts "<  0.000013>". NULL if it is none. */
static const char *after_bracket(const char *text)
{
    const char *end = text + strspn(text, DIGITS " .<>");
    return *end == ']' ? after_spaces(end + 1) : NULL;
}

/* "[  12.345678]" */
static const char *after_uptime(const char *text, struct kernel_line *line)
{
    if (*text != '[')
        return text;
    const char *number = after_spaces(text + 1);
    const size_t length = strspn(number, DIGITS ".");
    const char *rest = length ? after_bracket(number + length) : NULL;
    if (!rest)
        return text;
    line->has_uptime = true;
    line->uptime = strtod(text_copy(number, length), NULL);
    return rest;
}

static const char *after_fraction(const char *text, struct kernel_line *line)
{
    const size_t length = *text == '.' || *text == ',' ? strspn(text + 1, DIGITS) : 0;
    if (!length)
        return text;
    line->date += strtod(format("0.%s", text_copy(text + 1, length)), NULL);
    return text + 1 + length;
}

/* For a date that names no year: the last such day up to tomorrow. A log from further east may be a day
 * ahead, and so in the next year. */
static time_t latest_time(struct tm date, time_t today)
{
    for (date.tm_year++;; date.tm_year--) {
        struct tm copy = date;
        const time_t moment = mktime(&copy);
        if (moment <= today + DAY)
            return moment;
    }
}

static const char *after_date(const char *text, time_t today, struct kernel_line *line)
{
    static const char *const layouts[] = {
        "%Y-%m-%dT%H:%M:%S",     /* --time-format iso, -o short-iso and rsyslog */
        "[%a %b %d %H:%M:%S %Y", /* dmesg -T */
        "[%b%d %H:%M",           /* dmesg -H */
        "%a %Y-%m-%d %H:%M:%S",  /* -o short-full */
        "%b %d %H:%M:%S",        /* journalctl and older syslog files */
    };
    if (text_matches(text, "[1-9]?????????.?????? *") && strspn(text, DIGITS ".") == strcspn(text, " ")) {
        line->date = strtod(text, NULL); /* -o short-unix */
        return after_spaces(strchr(text, ' '));
    }
    for (size_t i = 0; i < LENGTH(layouts); i++) {
        struct tm date = {0};
        localtime_r(&today, &date);
        date.tm_isdst = -1;
        date.tm_sec = 0;
        const char *rest = strptime(text, layouts[i], &date);
        if (rest && *text == '[')
            rest = after_bracket(rest);
        if (!rest)
            continue;
        rest = after_fraction(rest, line);
        struct tm zone = {0};
        const char *after_zone = *rest && strchr("+-Z", *rest) ? strptime(rest, "%z", &zone) : NULL;
        if (after_zone)
            line->date += (double)(timegm(&date) - zone.tm_gmtoff);
        else
            line->date += (double)(text_has(layouts[i], "%Y") ? mktime(&date) : latest_time(date, today));
        return after_spaces(text_or(after_zone, rest));
    }
    return text;
}

/* Stamps that say nothing by themselves: dmesg -H's "[  +0.000123]", a date in another language, a thread's
 * id. */
static const char *after_other_stamp(const char *text, struct kernel_line *line)
{
    line->same_minute = *text == '[' && *after_spaces(text + 1) == '+';
    const char *end = *text == '[' && !text_starts(text, "[drm") ? strchr(text, ']') : NULL;
    return end && isdigit((unsigned char)end[-1]) ? after_spaces(end + 1) : text;
}

struct kernel_line kernel_line_parse(const char *text, time_t today)
{
    struct kernel_line line = {0};
    bool foreign = false;
    /* In /dev/kmsg a line that begins with a space belongs to the one above. */
    if (text_starts(text, " SUBSYSTEM=") || text_starts(text, " DEVICE="))
        return line;
    const char *rest = after_record_header(text_trim(text_clean(text)), &line, &foreign);
    if (!line.has_uptime) {
        static const char sender[] = "kernel: ";
        rest = after_uptime(after_date(after_priority(rest), today, &line), &line);
        const char *named = strstr(rest, sender);
        if (named && (named == rest || named[-1] == ' '))
            rest = after_uptime(named + strlen(sender), &line);
        rest = after_other_stamp(rest, &line);
    }
    line.message = foreign ? NULL : rest;
    return line;
}

struct texts kernel_line_addresses(const char *message)
{
    static const char hex[] = DIGITS "abcdef";
    const size_t length = strlen("03:00.0");
    struct texts addresses = {0};
    for (const char *colon = message; (colon = strchr(colon, ':')); colon++) {
        const char *bus = colon + 1;
        const char *start = colon;
        while (start > message && strchr(hex, start[-1]))
            start--;
        if (colon - start >= 4 && strspn(bus, hex) == 2 && bus[2] == ':' && strspn(bus + 3, hex) == 2 &&
            bus[5] == '.' && isdigit((unsigned char)bus[6]))
            texts_add_once(&addresses, text_copy(start, (size_t)(bus - start) + length));
    }
    return addresses;
}

bool kernel_line_begins_minute(const char *text)
{
    return *text == '[' && text_matches(text, "?[A-Z]??[ 0-9][0-9] ??:??]*");
}

const char *kernel_line_anonymous(const char *message)
{
    /* An xGMI node's number, which also follows "on device", is the GPU's serial number. */
    static const char *const heralds[] = {
        "process ", "proc ", "thread ", "comm ",   "comm:",      "comm=",  "task ", "pid ",
        "client ",  "by ",   "hive ",   "node 0x", "on device ", "serial", "unique"};
    /* The PCI core puts the name first. */
    const char *after_name = strstr(message, ": Unexpected write to kernel-exclusive");
    if (after_name)
        return format("%s: ...%s", text_copy(message, (size_t)(strstr(message, ": ") - message)), after_name);
    size_t length = strlen(message);
    for (size_t i = 0; i < LENGTH(heralds); i++)
        for (const char *at = message; (at = strcasestr(at, heralds[i])); at++) {
            const size_t end = (size_t)(at - message) + strlen(heralds[i]);
            if (end < length && (at == message || !isalpha((unsigned char)at[-1])))
                length = end;
        }
    return message[length] ? format("%s...", text_copy(message, length)) : message;
}
