#!/bin/sh
# Replaces the image's own repositories with those under the URL $1, unless it is empty. Signatures are still verified.
# shellcheck disable=SC2086 # The build arguments are lists and patterns.
set -eu
host=${1%/}
[ -n "$host" ] || exit 0
if [ -z "${REPOSITORIES:-}" ]; then
    echo "This distro's packages cannot be installed from $host: remove --package-mirror." >&2
    exit 1
fi

import_keys_and_remove_stock_repositories() {
    (cd /etc/pki/rpm-gpg && rpm --import $GPG_KEYS)
    (cd /etc/yum.repos.d && rm -f $STOCK_REPOSITORIES)
}

for path in $REPOSITORIES; do
    printf '[tfwheel-%s]\nname=%s\nbaseurl=%s\ngpgcheck=1\nskip_if_unavailable=0\n\n' \
        "$(echo "$path" | tr / -)" "$path" "$host/$path/"
done >/etc/yum.repos.d/tfwheel.repo
import_keys_and_remove_stock_repositories

# KEY_PACKAGES install signing keys, and also more repositories on the original host.
if [ -n "${KEY_PACKAGES:-}" ]; then
    /usr/local/sbin/install-packages $KEY_PACKAGES
    import_keys_and_remove_stock_repositories
fi
