#!/bin/sh
# Prints the C file that embeds the kernels' source and code objects.
# Usage: embed.sh SOURCE FOLDER TARGET...   (FOLDER holds TARGET.hsaco)
set -eu
source=$1
folder=$2
shift 2

echo '#include "kernels/embed.h"'
echo '#include "kernels/proof.h"'
echo "EMBED(smoke_source, \"$source\");"
for target; do
    echo "EMBED(smoke_$(echo "$target" | tr - _), \"$folder/$target.hsaco\");"
done
echo 'static const xlr_code_object OBJECTS[] = {'
for target; do
    echo "    {\"$target\", smoke_$(echo "$target" | tr - _), $(wc -c <"$folder/$target.hsaco")},"
done
echo '};'
echo "const xlr_program SMOKE_PROGRAM = {sizeof(xlr_program), smoke_source, OBJECTS, $#};"
