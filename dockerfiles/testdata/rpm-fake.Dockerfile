# A fake rpm distro: Debian with real dnf, rpm and p11-kit, and an archive of one signed package.
FROM docker.io/library/debian:12-slim AS fake-tools
ARG DEBIAN_MIRROR=http://deb.debian.org
RUN find /etc/apt/sources.list* -type f -exec sed -i "s#http://deb.debian.org#${DEBIAN_MIRROR%/}#" {} + && apt-get update \
    && apt-get install --yes --no-install-recommends bzip2 ca-certificates createrepo-c dnf gpg gpg-agent p11-kit rpm

FROM fake-tools AS fake
RUN <<'SETUP'
set -e
mkdir -p /etc/dnf/vars /etc/yum.repos.d /etc/pki/rpm-gpg /etc/pki/java /etc/pki/ca-trust/source/anchors /archive/os
echo 1 >/etc/dnf/vars/releasever
gpg --batch --passphrase '' --quick-generate-key fake rsa2048 sign never
gpg --armor --export >/etc/pki/rpm-gpg/KEY-fake
for name in signed unsigned; do
    printf 'Name: %s\nVersion: 1\nRelease: 1\nSummary: x\nLicense: x\n%%description\n%%files\n' $name >/tmp/$name.spec
    rpmbuild --quiet -bb --define '_rpmdir /archive/os' /tmp/$name.spec
done
rpmsign --define '__gpg /usr/bin/gpg' --define '_gpg_name fake' --addsign /archive/os/*/signed-*.rpm
createrepo_c /archive/os
SETUP
# As on Fedora, Java's store is made from the anchors.
COPY --chmod=755 <<'SCRIPT' /usr/bin/update-ca-trust
#!/bin/sh
cat /etc/pki/ca-trust/source/anchors/* >/etc/ssl/certs/ca-certificates.crt
exec trust extract --format=java-cacerts --filter=ca-anchors --purpose=server-auth --overwrite /etc/pki/java/cacerts
SCRIPT

FROM fake AS fake-end-of-life
RUN printf '[gone]\nbaseurl=file:///gone\nskip_if_unavailable=0\n' >/etc/yum.repos.d/gone.repo

FROM fake AS fake-subscription
# Writes the credentials to every directory that the real subscription-manager writes to, and never removes them.
COPY --chmod=755 <<'SCRIPT' /usr/bin/subscription-manager
#!/bin/sh
case $1 in
register)
    for dir in /etc/pki/consumer /etc/pki/entitlement /var/lib/rhsm/cache /var/lib/rhsm/facts /var/log/rhsm; do
        mkdir -p $dir && echo "$@" >$dir/account
    done
    echo "$@" | sha256sum >/tmp/registered ;;
repos) printf '[rhel]\nbaseurl=file:///archive/os\ngpgcheck=0\n' >/etc/yum.repos.d/redhat.repo ;;
unregister) touch /tmp/unregistered ;;
esac
SCRIPT

