"""Prints, as JSON, the requirements of the wheel of the TensorFlow tree in this directory."""

import json
import os
import sys

import setuptools  # type: ignore[import-untyped]

SETUP_PATH = "tensorflow/tools/pip_package/setup.py"


def main():
    # type: () -> None
    path = SETUP_PATH if os.path.exists(SETUP_PATH) else SETUP_PATH + ".tpl"
    setup_arguments = {}  # type: dict
    setattr(setuptools, "setup", setup_arguments.update)  # noqa: B010
    namespace = {"__name__": "__main__", "__file__": path}  # type: dict
    sys.argv = [path, "--project_name", "tensorflow"]
    try:
        with open(path, "rb") as source:
            exec(compile(source.read(), path, "exec"), namespace)  # noqa: S102 - the build runs it anyway
    except Exception:
        # Its later lines look for files that only the build creates.
        if "REQUIRED_PACKAGES" not in namespace:
            raise
    requirements = setup_arguments.get("install_requires") or namespace["REQUIRED_PACKAGES"]
    sys.stdout.write("\n" + json.dumps(list(filter(None, requirements))))


main()
