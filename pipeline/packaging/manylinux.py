"""The _manylinux module of PEP 600. It makes pip reject wheels that require a newer glibc than the target's."""

import os

with open(os.path.splitext(__file__)[0] + ".txt") as version_file:
    GLIBC = tuple(int(part) for part in version_file.read().split(".")[:2] if part)


def manylinux_compatible(major, minor, arch):
    # type: (int, int, str) -> bool
    return not GLIBC or (major, minor) <= GLIBC


# pip before 20.3 reads these attributes.
manylinux2010_compatible = manylinux_compatible(2, 12, "")
manylinux2014_compatible = manylinux_compatible(2, 17, "")
