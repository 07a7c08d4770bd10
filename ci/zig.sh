#!/bin/bash
# Prints the path of a C compiler that links against glibc 2.28: Zig's, which it first installs into .cache/.
set -euo pipefail

cache=$(cd "$(dirname "$0")/.." && pwd)/.cache/zig
if [ ! -x "$cache/cc" ]; then
    echo "Installing Zig with pip into $cache" >&2
    /usr/bin/python3 -m venv "$cache"
    "$cache/bin/pip" install -q --no-cache-dir ziglang==0.14.1 >&2
    cat >"$cache/cc" <<'END'
#!/bin/sh
here=$(dirname "$0")
ZIG_GLOBAL_CACHE_DIR=$here/cache exec "$here"/lib/python3*/site-packages/ziglang/zig cc -target "$(uname -m)-linux-gnu.2.28" "$@"
END
    chmod +x "$cache/cc"
fi
echo "$cache/cc"
