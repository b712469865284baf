#!/bin/sh
# The `bazel` that configure and `tfwheel shell` find. Configure only needs the version, which is
# known already, and would start a JVM for it once for every Python.
case "$*" in
--version) echo "bazel $TFWHEEL_BAZEL_VERSION" ;;
--*" version") echo "Build label: $TFWHEEL_BAZEL_VERSION" ;;
*) PATH=$TFWHEEL_ACTION_PATH exec "$TFWHEEL_BAZEL" "$@" ;;
esac
