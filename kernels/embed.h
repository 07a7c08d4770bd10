/* Puts a file into the program. */
#ifndef KERNELS_EMBED_H
#define KERNELS_EMBED_H

/* Defines `const char name[]` as the file's bytes and a NUL. The path is from the project's root. */
#define EMBED(name, path)              \
    __asm__(".pushsection .rodata\n"   \
            ".balign 16\n" #name ":\n" \
            ".incbin \"" path "\"\n"   \
            ".byte 0\n"                \
            ".popsection\n");          \
    __attribute__((visibility("hidden"))) extern const char(name)[]

#endif
