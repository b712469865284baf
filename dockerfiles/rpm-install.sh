#!/bin/sh
# Installs the packages in the arguments, without weak dependencies, which would include compilers.
set -eu
[ $# -gt 0 ] || exit 0

# Old rpm iterates over every possible file descriptor before each scriptlet, and some engines allow a billion.
# shellcheck disable=SC3045 # Every sh here has -n.
ulimit -n 1024

# Removes every file that identifies the account or grants access, so that no image layer contains one.
unregister() {
    subscription-manager unregister || echo "Remove this system at https://console.redhat.com." >&2
    subscription-manager clean || true
    rm -rf /etc/pki/consumer/* /etc/pki/entitlement/* /etc/yum.repos.d/redhat.repo \
        /var/lib/rhsm/cache/* /var/lib/rhsm/facts/* /var/lib/rhsm/packages/* /var/lib/rhsm/repo_server_val/* \
        /var/log/rhsm/* /var/cache/yum/*
}

if [ -n "${SUBSCRIPTION_REPOSITORIES:-}" ]; then
    if [ ! -s /run/secrets/rhsm_username ] || [ ! -s /run/secrets/rhsm_password ]; then
        echo "This distro requires a Red Hat subscription: pass --rhsm-username and --rhsm-password." >&2
        exit 1
    fi
    trap unregister EXIT
    trap 'exit 1' INT TERM
    subscription-manager register \
        --username="$(tr -d '\r\n' </run/secrets/rhsm_username)" \
        --password="$(tr -d '\r\n' </run/secrets/rhsm_password)"
    for repository in $SUBSCRIPTION_REPOSITORIES; do
        subscription-manager repos --enable="$repository"
    done
fi

if command -v dnf >/dev/null; then
    dnf install --assumeyes --setopt=install_weak_deps=False --setopt=strict=True "$@"
    dnf clean all
else
    yum install --assumeyes --setopt=skip_missing_names_on_install=False "$@"
    yum clean all
fi
# Registers the libraries that were installed in LIBRARY_DIRS.
/sbin/ldconfig
