"""Prompts for the same variables as TensorFlow 1.15's configure, and writes the same Bazel options."""

from __future__ import print_function

import os
import re
import subprocess
import sys

ROOT = os.path.dirname(os.path.abspath(__file__))
OLDEST_BAZEL, NEWEST_BAZEL = (0, 17), (7, 99)
YES, NO = ("1", "t", "true", "y", "yes"), ("0", "f", "false", "n", "no")

# Prompted for, off by default, and not supported by the miniature.
UNAVAILABLE = (
    "TF_NEED_OPENCL_SYCL",
    "TF_NEED_ROCM",
    "TF_DOWNLOAD_CLANG",
    "TF_NEED_MPI",
    "TF_SET_ANDROID_WORKSPACE",
)

SITE_PACKAGES = """
import site
if hasattr(site, "getsitepackages"):
    print("\\n".join(site.getsitepackages()))
else:
    from distutils.sysconfig import get_python_lib
    print(get_python_lib())
"""


def output_of(*command):
    # type: (*str) -> str
    return subprocess.check_output(command, universal_newlines=True).strip()


def prompt(question):
    # type: (str) -> str
    """Returns the user's answer, which is empty at the end of the input."""
    print(question, end=" ")
    sys.stdout.flush()
    return sys.stdin.readline().strip()


def ask(variable, default):
    # type: (str, str) -> str
    return os.environ.get(variable) or prompt("%s? [Default is %s]:" % (variable, default)) or default


def ask_flag(variable, default):
    # type: (str, bool) -> bool
    answer = os.environ.get(variable)
    if answer is not None and answer.strip().lower() not in YES + NO:
        sys.exit("%s must be 0 or 1, not %r." % (variable, answer))
    while answer is None or answer.strip().lower() not in YES + NO:
        answer = prompt("%s? [%s]:" % (variable, "Y/n" if default else "y/N")) or str(default)
    return answer.strip().lower() in YES


def check_bazel():
    # type: () -> tuple[int, int]
    """Returns Bazel's major and minor version."""
    try:
        report = output_of("bazel", "--batch", "--bazelrc=/dev/null", "version")
    except OSError:
        print("Cannot find bazel on PATH.")
        sys.exit(0)  # As TensorFlow does: a builder must detect that nothing was written.
    label = re.search(r"Build label: ((\d+)\.(\d+)[\d.]*)", report)
    if not label:
        print("WARNING: this bazel has no release label.")
        return NEWEST_BAZEL
    print("You have bazel %s installed." % label.group(1))
    version = int(label.group(2)), int(label.group(3))
    if version < OLDEST_BAZEL or (version > NEWEST_BAZEL and "TF_IGNORE_MAX_BAZEL_VERSION" not in os.environ):
        sys.exit("The miniature needs bazel %d.%d to %d.%d." % (OLDEST_BAZEL + NEWEST_BAZEL))
    return version


def replace_try_imports():
    # type: () -> None
    """Rewrites .bazelrc for Bazel 0.17, which has no try-import."""
    lines = []
    with open(os.path.join(ROOT, ".bazelrc")) as bazelrc:
        for line in bazelrc.read().splitlines():
            if not line.startswith("try-import "):
                lines.append(line)
            elif os.path.exists(line.split()[1].replace("%workspace%", ROOT)):
                lines.append(line[len("try-") :])
    write(".bazelrc", lines)


def ask_python():
    # type: () -> str
    while True:
        python = ask("PYTHON_BIN_PATH", sys.executable)
        if os.path.isfile(python) and os.access(python, os.X_OK):
            return python
        print("Invalid python path: %s" % python)
        os.environ["PYTHON_BIN_PATH"] = ""


def python_options(python):
    # type: (str) -> list[str]
    directories = output_of(python, "-c", SITE_PACKAGES).splitlines()
    library = next(directory for directory in directories if os.path.isdir(directory))
    if os.environ.get("PYTHON_LIB_PATH") or os.environ.get("USE_DEFAULT_PYTHON_LIB_PATH") != "1":
        library = ask("PYTHON_LIB_PATH", library)
    is_python2 = output_of(python, "-c", "import sys; print(sys.version_info[0])") == "2"
    return (["build --host_force_python=PY2"] if is_python2 else []) + [
        'build --action_env PYTHON_BIN_PATH="%s"' % python,
        'build --action_env PYTHON_LIB_PATH="%s"' % library,
        'build --python_path="%s"' % python,
    ]


def cuda_options():
    # type: () -> list[str]
    defaults = (
        ("CUDA_TOOLKIT_PATH", "/usr/local/cuda"),
        ("GCC_HOST_COMPILER_PATH", "/usr/bin/gcc"),
        ("TF_CUDA_COMPUTE_CAPABILITIES", "7.0"),
    )
    return ['build --action_env %s="%s"' % (name, ask(name, default)) for name, default in defaults] + ["build --config=cuda"]


def write(name, lines):
    # type: (str, list[str]) -> None
    with open(os.path.join(ROOT, name), "w") as out:
        out.writelines(line + "\n" for line in lines)


def main():
    # type: () -> None
    bazel_version = check_bazel()
    python = ask_python()
    options = python_options(python)
    if bazel_version >= (0, 27):
        # Python tools run on --python_path, as under the Bazels of TensorFlow 1.x.
        options.append("build --incompatible_use_python_toolchains=false")

    options.append("build:xla --define with_xla_support=true")
    if ask_flag("TF_ENABLE_XLA", True):
        options.append("build --config=xla")
    if ask_flag("TF_NEED_CUDA", False):
        options += cuda_options()
    if "org_sqlite" in os.environ.get("TF_SYSTEM_LIBS", "").split(","):
        options.append("build --define=system_sqlite=true")
    for variable in UNAVAILABLE:
        if ask_flag(variable, False):
            sys.exit("The miniature cannot be built with %s=1." % variable)

    flags = ask("CC_OPT_FLAGS", "-march=native -Wno-sign-compare")
    options += ["build:opt --copt=" + flag for flag in flags.split()]
    options += [
        "build:opt --host_copt=-march=native",
        "build:opt --define with_default_optimizations=true",
        "build:v2 --define=tf_api_version=2",
        "test --flaky_test_attempts=3",
        "test --test_size_filters=small,medium",
        "test --test_tag_filters=-gpu",
        "test --build_tag_filters=-gpu",
        'build --action_env TF_CONFIGURE_IOS="0"',
    ]
    write("tools/python_bin_path.sh", ['export PYTHON_BIN_PATH="%s"' % python])
    write(".tf_configure.bazelrc", options)
    if bazel_version < (0, 18):
        replace_try_imports()


if __name__ == "__main__":
    main()
