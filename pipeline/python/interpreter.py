"""Prints, as JSON, the properties that identify this interpreter. Runs on Python 2.7 and 3."""

import json
import os
import sys
import sysconfig


def main():
    # type: () -> None
    get_config_var = sysconfig.get_config_var
    include = get_config_var("INCLUDEPY") or ""
    if not os.path.isdir(include):
        include = sysconfig.get_path("include")
    properties = {
        "Executable": sys.executable,
        "Version": sysconfig.get_python_version(),
        "FullVersion": ".".join(map(str, sys.version_info[:3])),
        "Banner": sys.version,
        "ABI": getattr(sys, "abiflags", "mu" if sys.maxunicode > 0xFFFF else "m"),
        "Prefix": getattr(sys, "real_prefix", getattr(sys, "base_prefix", sys.prefix)),
        "Include": include,
        "Multiarch": get_config_var("MULTIARCH") or "",
        "Library": os.path.join(get_config_var("LIBDIR") or "", get_config_var("INSTSONAME") or ""),
    }
    json.dump(properties, sys.stdout)


main()
