# shellcheck shell=bash
# Real JAX.

# install_jax WHEELS N: into a new $ENV, with the plugin jax-rocmN.
install_jax() {
    new_venv
    $PYTHON -m pip --isolated install -q --no-compile --no-index --find-links "$1" --target "$SITE" jax "jax-rocm$2-plugin" 2>pip.log
}

# stand_in_for_missing FOLDER: makes a library for each that JAX's files need and the loader does not find. Their
# functions do nothing.
stand_in_for_missing() {
    local files=("$SITE"/jax_plugins/*/*.so "$SITE"/jax_rocm*_plugin/*.so) source
    source=$(ldd -r "${files[@]}" 2>&1 | awk '/^undefined symbol/ && $3 !~ /^_?Py/ {sub(",", "", $3); print "long " $3 "(void) { return 0; }"}' | sort -u)
    for name in $(ldd "${files[@]}" 2>&1 | awk '/=> not found/ {print $1}' | sort -u); do
        shared_object "$1/$name" "$source" "$BUILD/tests/libfake.so"
    done
}
