/* Compiles the causes and the tables into C. It runs during the build, and is no part of the doctor.
 *
 *     generate FOLDER FILE.json...
 *
 * It writes into FOLDER:
 *   names.h      a constant for each cause, variant, placeholder and trait, so that C cannot misspell one
 *   knowledge.c  the causes with their fixes, and the text of each table, compressed if it is large
 *   tables.json  all tables as one document, which `rocm-doctor update` takes
 *
 * Members of the same name in several files are joined. A file in .../apps/NAME/ belongs to that application.
 */
#include "doctor/base/json.h"
#include "doctor/knowledge/build/generate_causes.h"
#include "doctor/knowledge/members.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum {
    COMPRESSION_LEVEL = 12,  /* a moderate one, which keeps the build quick */
    LARGEST_PLAIN = 16 << 10 /* the quick level reads such small tables, and should not wait for zstd */
};

static json_t *read_file(const char *path)
{
    json_error_t error;
    json_t *document = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!json_is_object(document))
        generate_stop("%s:%d: %s", path, error.line, error.text);
    return document;
}

static void mark_owner(json_t *document, const char *path)
{
    if (!text_has(path, "/apps/"))
        return;
    EACH_IN (cause, document, "causes")
        EACH_IN (fix, cause, "fixes")
            json_object_set_new((json_t *)fix, "owner", json_string(path_base(path_folder(path))));
}

static void join(json_t *all, const char *path)
{
    json_t *document = read_file(path);
    const char *key = NULL;
    json_t *member = NULL;
    mark_owner(document, path);
    json_object_foreach (document, key, member) {
        json_t *known = json_object_get(all, key);
        if (!known)
            json_object_set(all, key, member);
        else if (json_array_extend(known, member) != 0 && json_object_update(known, member) != 0)
            generate_stop("%s: another file has '%s' too", path, key);
    }
}

static FILE *create(const char *folder, const char *name)
{
    FILE *file = fopen(format("%s/%s", folder, name), "we");
    if (!file)
        generate_stop("cannot write %s/%s: %s", folder, name, strerror(errno));
    return file;
}

static void finish(FILE *file)
{
    if (fclose(file) != 0)
        generate_stop("cannot write: %s", strerror(errno));
}

static void write_bytes(FILE *source, const char *bytes, size_t length)
{
    fputc('"', source);
    for (size_t i = 0; i < length; i++)
        fprintf(source, "\\%o", (unsigned char)bytes[i]);
    fputc('"', source);
}

/* Writes the initialiser of a struct compressed. */
static void write_compressed(FILE *source, const char *bytes, size_t length)
{
    const size_t room = ZSTD_compressBound(length);
    char *compressed = pool_alloc(room);
    const size_t size = ZSTD_compress(compressed, room, bytes, length, COMPRESSION_LEVEL);
    if (ZSTD_isError(size))
        generate_stop("cannot compress a table: %s", ZSTD_getErrorName(size));
    fprintf(source, "{.full_size = %zu, .size = %zu, .bytes = ", length, size);
    write_bytes(source, compressed, size);
    fputc('}', source);
}

/* Each row begins a line, so that tables_rows_with() can parse it alone. */
static const char *text_of(const json_t *table)
{
    if (!json_is_array(table))
        return json_dumps(table, JSON_COMPACT | JSON_ENCODE_ANY);
    struct texts rows = {0};
    EACH_ITEM (row, table)
        texts_add(&rows, json_dumps(row, JSON_COMPACT | JSON_ENCODE_ANY));
    return format("[\n%s]", texts_join(rows, ",\n"));
}

static void write_table(FILE *source, const char *name, const json_t *table)
{
    const char *text = text_of(table);
    fprintf(source, "{.name = %s, ", generate_string(name));
    if (strlen(text) <= LARGEST_PLAIN) {
        fputs(".text = ", source);
        write_bytes(source, text, strlen(text));
    } else {
        fputs(".compressed = ", source);
        write_compressed(source, text, strlen(text));
    }
    fputs("},\n", source);
}

static void write_tables(json_t *tables, FILE *header, FILE *source)
{
    const char *name = NULL;
    const json_t *table = NULL;
    EACH_IN (trait, tables, "traits")
        fprintf(header, "#define %s %s\n", generate_constant("TRAIT", json_get_text(trait, "name")),
                generate_string(json_get_text(trait, "name")));
    fputs("struct built_in_table BUILT_IN_TABLES[] = {\n", source);
    json_object_foreach (tables, name, table)
        write_table(source, name, table);
    fputs("{0}};\n", source);
}

/* In the form that tables_flat_patterns() describes. */
static void write_flat_patterns(const json_t *tables, FILE *source)
{
    char *bytes = NULL;
    size_t length = 0;
    FILE *flat = open_memstream(&bytes, &length);
    if (!flat)
        generate_stop("cannot write: %s", strerror(errno));
    EACH_IN (pattern, tables, "patterns") {
        const struct members members = members_of(pattern);
        EACH (member, members)
            fprintf(flat, "%s%c%s%c", member->name, '\0', member->text, '\0');
        fputc('\0', flat);
    }
    finish(flat);
    fputs("const struct compressed FLAT_PATTERNS = ", source);
    write_compressed(source, bytes, length);
    fputs(";\n", source);
    free(bytes);
}

/* The quick level reads the kernel's log, and should not have to parse every pattern for that. */
static json_t *kernel_patterns(const json_t *tables)
{
    json_t *excerpt = json_array();
    EACH_IN (pattern, tables, "patterns")
        if (json_object_get(pattern, "in_kernel"))
            json_array_append(excerpt, (json_t *)pattern);
    return excerpt;
}

static json_t *without_in_patterns(const json_t *tables, const char *member)
{
    json_t *copy = json_deep_copy(tables);
    EACH_IN (pattern, copy, "patterns")
        json_object_del((json_t *)pattern, member);
    return copy;
}

int main(int argc, char **argv)
{
    json_t *all = json_object();
    for (int i = 2; i < argc; i++)
        join(all, argv[i]);
    /* Only the tests read these. */
    EACH_IN (step, all, "otherwise")
        json_object_del((json_t *)step, "example");

    FILE *header = create(argv[1], "names.h");
    FILE *source = create(argv[1], "knowledge.c");
    fputs("#include \"doctor/knowledge/causes.h\"\n#include \"doctor/knowledge/tables.h\"\n", source);
    generate_causes(all, header, source);
    json_object_del(all, "causes");
    json_object_del(all, "placeholders");

    FILE *document = create(argv[1], "tables.json");
    json_dumpf(without_in_patterns(all, "example"), document, JSON_COMPACT);
    finish(document);

    /* The doctor never shows a pattern's source, and reads its example only to find the closest message. */
    json_t *built_in = without_in_patterns(all, "source");
    const json_t *for_matching = without_in_patterns(built_in, "example");
    json_object_set_new(built_in, "kernel_patterns", kernel_patterns(for_matching));
    write_tables(built_in, header, source);
    write_flat_patterns(for_matching, source);
    finish(header);
    finish(source);
    return EXIT_SUCCESS;
}
