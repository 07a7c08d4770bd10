#include "plugins/rocm/image.h"

#include "core/util.h"

#include <dlfcn.h>
#include <elf.h>
#include <string.h>

#define BUNDLE "__CLANG_OFFLOAD_BUNDLE__"
#define TRIPLE "amdgcn-amd-amdhsa--"
#define BROKEN(what) xlri_fail(XLR_INVALID_ARGUMENT, 0, "the image is truncated or corrupt: %s", what)

static uint64_t number_at(const char *bytes, size_t width)
{
    uint64_t number = 0;
    memcpy(&number, bytes, width);
    return number;
}

static bool lies_within(uint64_t offset, uint64_t bytes, size_t size)
{
    return offset <= size && bytes <= size - offset;
}

static bool begins(const char *data, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(data, magic, strlen(magic)) == 0;
}

static bool is_whole(const char *code, size_t size, const Elf64_Ehdr *header)
{
    if (!lies_within(header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), size) ||
        !lies_within(header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr), size))
        return false;
    for (size_t i = 0; i < header->e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, code + header->e_shoff + (i * sizeof section), sizeof section);
        if (section.sh_type != SHT_NOBITS && !lies_within(section.sh_offset, section.sh_size, size))
            return false;
    }
    return true;
}

/* From version 4 on, a code object names its target in its MessagePack note: after the key comes a short
 * string, or one with a byte for its length. */
static char *target_of(const char *code, size_t size)
{
    static const char key[] = "amdhsa.target";
    const char *at = memmem(code, size, key, strlen(key));
    if (!at || !lies_within((size_t)(at - code), sizeof key + 1, size))
        return NULL;
    at += strlen(key);
    const size_t length = (unsigned char)*at == 0xd9 ? (unsigned char)*++at : (unsigned char)*at & 31U;
    at++;
    if (!lies_within((size_t)(at - code), length, size) || !begins(at, length, TRIPLE))
        return NULL;
    return strndup(at + strlen(TRIPLE), length - strlen(TRIPLE));
}

static xlr_error *add_object(struct xlri_image *image, const char *code, size_t size)
{
    Elf64_Ehdr header = {0};
    memcpy(&header, code, size < sizeof header ? size : sizeof header);
    if (!begins(code, size, ELFMAG) || header.e_machine != EM_AMDGPU)
        return xlri_fail(XLR_INVALID_ARGUMENT, 0,
                         "the image is neither a code object for an AMD GPU nor a bundle of them");
    if (size < sizeof header || !is_whole(code, size, &header))
        return BROKEN("a part of a code object lies beyond its end");
    xlr_code_object *more = realloc(image->objects, (image->count + 1) * sizeof *more);
    if (!more)
        return xlri_no_memory();
    image->objects = more;
    more[image->count] = (xlr_code_object){target_of(code, size), code, size};
    if (!more[image->count].target)
        return xlri_fail(XLR_INCOMPATIBLE, 0,
                         "a code object does not name its target: it must be of version 4 or later");
    image->count++;
    return NULL;
}

/* The host's entry, and any in SPIR-V, are passed over. */
static xlr_error *add_bundle(struct xlri_image *image, size_t size)
{
    enum {
        ENTRIES_AT = 32,
        ENTRY_BYTES = 24
    };
    const char *bundle = image->bytes;
    size_t at = ENTRIES_AT;
    for (uint64_t left = size < at ? 1 : number_at(bundle + strlen(BUNDLE), 8); left > 0; left--) {
        if (!lies_within(at, ENTRY_BYTES, size) ||
            !lies_within(at + ENTRY_BYTES, number_at(bundle + at + 16, 8), size))
            return BROKEN("the bundle's table is cut short");
        const uint64_t offset = number_at(bundle + at, 8);
        const uint64_t bytes = number_at(bundle + at + 8, 8);
        const size_t id_bytes = number_at(bundle + at + 16, 8);
        if (!lies_within(offset, bytes, size) && bytes)
            return BROKEN("an entry of the bundle lies beyond its end");
        if (bytes && memmem(bundle + at + ENTRY_BYTES, id_bytes, "-gfx", 4))
            XLR_TRY(add_object(image, bundle + offset, bytes));
        at += ENTRY_BYTES + id_bytes;
    }
    return NULL;
}

/* Every ROCm has zlib and zstd, for comgr's sake. */
static xlr_error *inflate(bool zstd, const char *from, size_t bytes, char *to, size_t size)
{
    const char *name = zstd ? "libzstd.so.1" : "libz.so.1";
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    size_t (*with_zstd)(void *, size_t, const void *, size_t) = NULL;
    int (*with_zlib)(void *, size_t *, const void *, size_t) = NULL;
    *(zstd ? (void **)&with_zstd : (void **)&with_zlib) =
        library ? dlsym(library, zstd ? "ZSTD_decompress" : "uncompress") : NULL;
    if (!with_zstd && !with_zlib)
        return xlri_fail(XLR_NOT_FOUND, 0, "a compressed bundle needs %s", name);
    size_t got = size;
    const bool whole = with_zstd ? with_zstd(to, size, from, bytes) == size
                                 : with_zlib(to, &got, from, bytes) == 0 && got == size;
    dlclose(library);
    return whole ? NULL : BROKEN("it cannot be inflated");
}

/* Versions 1 to 3 differ in the width of the total size, which the first lacks, and of the inflated one. */
static xlr_error *unpack(const char *data, size_t *size, struct xlri_image *image)
{
    const uint64_t version = *size < 32 ? 0 : number_at(data + 4, 2);
    if (version < 1 || version > 3)
        return BROKEN("its compression is not known");
    const size_t total_width = (version - 1) * 4;
    const size_t width = version == 3 ? 8 : 4;
    const size_t header = 16 + total_width + width;
    const uint64_t total = total_width ? number_at(data + 8, total_width) : *size;
    const uint64_t inflated = number_at(data + 8 + total_width, width);
    if (total > *size || total < header || inflated == 0 || inflated > UINT32_MAX)
        return BROKEN("its sizes do not fit");
    image->bytes = malloc(inflated);
    *size = inflated;
    return image->bytes
               ? inflate(number_at(data + 6, 2) == 1, data + header, total - header, image->bytes, inflated)
               : xlri_no_memory();
}

xlr_error *xlri_image_read(const void *data, size_t size, struct xlri_image *image)
{
    if (begins(data, size, "CCOB")) {
        XLR_TRY(unpack(data, &size, image));
    } else {
        image->bytes = malloc(size);
        if (!image->bytes)
            return xlri_no_memory();
        memcpy(image->bytes, data, size);
    }
    return begins(image->bytes, size, BUNDLE) ? add_bundle(image, size)
                                              : add_object(image, image->bytes, size);
}

void xlri_image_free(struct xlri_image *image)
{
    for (size_t i = 0; i < image->count; i++)
        free((void *)image->objects[i].target);
    free(image->objects);
    free(image->bytes);
}
