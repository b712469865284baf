"""The build configuration that is compiled into the library."""

from contextlib import contextmanager

from tensorflow.python import _pywrap_tensorflow_internal as _pywrap


def get_build_info():
    # type: () -> dict
    lines, python, numpy_abi, numpy_api = _pywrap.build_info()
    info = dict(line.split("=", 1) for line in lines.splitlines())
    info.update(
        cxx11_abi=int(info["cxx11_abi"]),
        features=info["features"].split(),
        is_cuda_build="has_gpu" in info,
        isa=info["isa"].split(),
        mark=info["mark"].strip('"'),
        numpy_abi=numpy_abi,
        numpy_api=numpy_api,
        python=python,
        site=info["site"].strip('"'),
    )
    return info


class _Test(object):
    """tf.test."""

    def is_built_with_cuda(self):
        # type: () -> bool
        return get_build_info()["is_cuda_build"]

    def gpu_device_name(self):
        # type: () -> str
        return "/device:GPU:0" if get_build_info().get("has_gpu") == "1" else ""


@contextmanager
def device(name):
    # type: (str) -> object
    """Matrices are multiplied on the GPU whenever there is one, so no other device can be selected."""
    if name != (test.gpu_device_name() or "/device:CPU:0"):
        raise ValueError("the miniature cannot run on " + name)
    yield


test = _Test()
CXX11_ABI_FLAG = get_build_info()["cxx11_abi"]
__version__ = get_build_info()["version"]
