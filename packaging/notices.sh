#!/bin/bash
# Prints the licences of the Debian libraries that are linked into the tool. Usage: notices.sh LIBRARY...
set -euo pipefail

for library; do
    package=$(dpkg-query --search "$(realpath "$(cc -print-file-name="lib$library.a")")" | cut -d: -f1)
    printf '==== lib%s, from the Debian package %s ====\n\n' "$library" "$package"
    # Slim images keep these files, and only these.
    cat "/usr/share/doc/$package/copyright"
    echo
done
