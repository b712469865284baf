"""Runs TensorFlow kernels and prints their output, which the caller verifies.

Reads one JSON request per line, and writes responses of the form "tfwheel KEY: VALUE".
Runs on Python 2.7 and 3, with TensorFlow 1 in graph mode and TensorFlow 2 in eager mode.
"""

import importlib
import json
import os
import resource
import sys
from timeit import default_timer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable  # noqa: F401
    from typing import Any  # noqa: F401

SITE_PACKAGES = tuple(directory for directory in sys.path if directory.endswith("site-packages"))


def write_response(key, value=""):
    # type: (str, object) -> None
    sys.stdout.write("\ntfwheel " + key + ": " + str(value) + "\n")
    sys.stdout.flush()


class ImportReporter:
    """Reports each module before it loads, so that a crash can be reproduced without TensorFlow."""

    def find_spec(self, name, path=None, target=None):
        # type: (str, Any, object) -> None
        write_response("importing", name)
        # The native run is faster, so the emulated run reuses the bytecode that it writes.
        # No bytecode is written to the base interpreter's directories.
        sys.dont_write_bytecode = not any(str(directory).startswith(SITE_PACKAGES) for directory in path or [])

    find_module = find_spec  # its name before Python 3.4


class Kernels:
    """Each kernel takes tensors, and returns a function that computes a NumPy array."""

    def __init__(self, tf):
        # type: (Any) -> None
        self.tf = tf
        self.eager = hasattr(tf, "executing_eagerly") and tf.executing_eagerly()
        self.session = None if self.eager else tf.Session()  # type: Any

    def create_tensor(self, values):
        # type: (Any) -> Any
        constant = self.tf.constant(values, dtype=self.tf.float32)
        if self.eager:
            return constant
        # Constant folding would evaluate a graph of constants only once.
        variable = self.tf.Variable(constant)
        self.session.run(variable.initializer)
        return variable

    def create_runner(self, compute):
        # type: (Callable[[], Any]) -> Callable[[], Any]
        if self.eager:
            return lambda: compute().numpy()
        node = compute()
        return lambda: self.session.run(node)

    def matmul(self, a, b):
        # type: (Any, Any) -> Callable[[], Any]
        return self.create_runner(lambda: self.tf.matmul(a, b))

    def convolution(self, images, filters):
        # type: (Any, Any) -> Callable[[], Any]
        return self.create_runner(lambda: self.tf.nn.conv2d(images, filters, [1, 1, 1, 1], "VALID"))

    def training(self, x, y, initial_weights):
        # type: (Any, Any, Any) -> Callable[[], Any]
        """One step of gradient descent on a least-squares fit, which returns the updated weights."""
        tf, learning_rate = self.tf, 0.125
        weights = tf.Variable(initial_weights) if self.eager else initial_weights

        def compute_loss():
            # type: () -> Any
            return tf.reduce_mean(tf.square(tf.matmul(x, weights) - y))

        def run_step():
            # type: () -> Any
            if not self.eager:
                return weights.assign_sub(tf.gradients(compute_loss(), weights)[0] * learning_rate)
            with tf.GradientTape() as tape:
                value = compute_loss()
            weights.assign_sub(tape.gradient(value, weights) * learning_rate)
            return weights

        return self.create_runner(run_step)


def measure_seconds_per_call(run, duration):
    # type: (Callable[[], Any], float) -> float
    run()  # warms the CPU caches, which another wheel's sample evicted
    start, call_count = default_timer(), 0
    while call_count == 0 or default_timer() - start < duration:
        run()
        call_count += 1
    return (default_timer() - start) / call_count


def run_tensorflow():
    # type: () -> None
    reporter = ImportReporter()  # type: Any
    sys.meta_path.insert(0, reporter)
    tf = importlib.import_module("tensorflow")
    sys.meta_path.remove(reporter)
    sys.dont_write_bytecode = True
    if hasattr(tf, "test") and tf.test.is_built_with_cuda():
        write_response("cuda")
    write_response("import", tf.__version__)

    if "TFWHEEL_ON_GPU" not in os.environ:
        serve_requests(Kernels(tf))
        return
    device = tf.test.gpu_device_name()
    write_response("gpu", device)
    if not device:
        return
    if hasattr(getattr(tf, "config", None), "set_soft_device_placement"):
        tf.config.set_soft_device_placement(False)  # otherwise a missing GPU kernel runs on the CPU
    with tf.device(device):
        serve_requests(Kernels(tf))


def serve_requests(kernels):
    # type: (Kernels) -> None
    runners = {}  # type: dict[str, Callable[[], Any]]
    for line in iter(sys.stdin.readline, ""):
        request = json.loads(line)
        name = str(request["name"])
        if "seconds" in request:
            write_response(name, repr(measure_seconds_per_call(runners[name], request["seconds"])))
            continue
        inputs = [kernels.create_tensor(values) for values in request["inputs"]]
        runners[name] = getattr(kernels, request["op"])(*inputs)
        write_response(name, " ".join(repr(value) for value in runners[name]().ravel().tolist()))


def import_dependencies():
    # type: () -> None
    """Imports the modules named on stdin, with the import of TensorFlow blocked."""
    modules = sys.modules  # type: Any
    modules["tensorflow"] = modules["tensorflow_core"] = None
    for name in sys.stdin.read().split():
        write_response("importing", name)
        try:
            importlib.import_module(name)
        except (Exception, SystemExit):  # noqa: BLE001 - only a crash is of interest
            write_response("skipped", name)


def main():
    # type: () -> None
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    write_response("started", sys.version.split()[0])
    if sys.argv[1:] == ["dependencies"]:
        import_dependencies()
    else:
        run_tensorflow()
    os._exit(0)  # TensorFlow's shutdown takes seconds


if __name__ == "__main__":
    main()
