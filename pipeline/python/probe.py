"""Imports the modules named as arguments, then prints TensorFlow's candidate header directories."""

import importlib
import json
import sys
import sysconfig


def main():
    # type: () -> None
    for name in sys.argv[1:]:
        importlib.import_module(name)
    try:
        header_directories = [importlib.import_module("distutils.sysconfig").get_python_inc()]
    except ImportError:
        header_directories = []
    if sys.version_info[0] > 2:  # noqa: UP036 - it runs on 2.7 too
        header_directories.append(sysconfig.get_path("include"))
    if "numpy" in sys.modules:
        header_directories.append(sys.modules["numpy"].get_include())
    sys.stdout.write("\n" + json.dumps(header_directories))


main()
