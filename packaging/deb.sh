#!/bin/bash
# Packs DIST/tree as a Debian package in DIST, and prints its path. Usage: deb.sh DIST VERSION
set -euo pipefail

tree=$1/tree
architecture=$(dpkg --print-architecture)
package=$1/rocm-doctor_$2_$architecture.deb

# Debian's zsh looks only here for the completions of packages.
mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"
gzip -9n "$tree"/usr/share/man/man*/*
cat "$tree"/usr/share/doc/rocm-doctor/{LICENSE,NOTICES} >"$tree/usr/share/doc/rocm-doctor/copyright"
mkdir "$tree/DEBIAN"
echo 'activate-noawait ldconfig' >"$tree/DEBIAN/triggers"
cat >"$tree/DEBIAN/control" <<END
Package: rocm-doctor
Version: $2
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The rocm-doctor project}${DEBEMAIL:+ <$DEBEMAIL>}
Section: utils
Priority: optional
Depends: libc6 (>= 2.28)
Suggests: libcurl4
Installed-Size: $(du -sk "$tree" | cut -f1)
Description: says whether an AMD GPU, ROCm and JAX work, and how to fix them
 It follows the chain from the driver to JAX, and runs real kernels. The package
 also holds libxlr, a small runtime for every ROCm release, with its headers.
END
chmod -R u=rwX,go=rX "$tree"
dpkg-deb --root-owner-group -Zxz --build "$tree" "$package" >/dev/null
echo "$package"
