"""Adds the packages in ../lib to sys.path, only in the Python version that they were installed for.

The module file puts only this file on PYTHONPATH. On PYTHONPATH, the packages would shadow the
standard library, break every other Python, and have their .pth files ignored.
"""

import os
import site
import sys

STARTUP_PATH = os.path.dirname(os.path.abspath(__file__))


def run_shadowed_sitecustomize():
    # type: () -> None
    """The distro, or another module, may also provide a sitecustomize."""
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != STARTUP_PATH]
    this_module = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        pass
    finally:
        sys.modules[__name__] = this_module


def add_packages():
    # type: () -> None
    """Inserts the packages after the user's and a virtual environment's, and before the system's."""
    version = ".".join(str(part) for part in sys.version_info[:2])
    site_packages = os.path.join(os.path.dirname(STARTUP_PATH), "lib", "python" + version, "site-packages")
    if not os.path.isdir(site_packages):
        return
    base = getattr(sys, "real_prefix", getattr(sys, "base_prefix", sys.prefix))
    system_entries = []  # type: list[str]
    for index, entry in enumerate(sys.path):
        if entry.startswith((base + "/lib", base + "/local/lib")) and entry.endswith("-packages"):
            system_entries, sys.path[index:] = sys.path[index:], []
            break
    site.addsitedir(site_packages)
    sys.path.extend(system_entries)


run_shadowed_sitecustomize()
add_packages()
