"""Tensors, operations and gradients: a small part of TensorFlow 2's eager API."""

import numpy as np

from tensorflow.python import gen_ops

float32 = np.float32
_recording = []  # type: list[GradientTape]


class Tensor(object):
    """An array. All are float32."""

    __array_priority__ = 100  # so that array - tensor is a tensor

    def __init__(self, value, dtype=None):
        # type: (object, object) -> None
        if dtype not in (None, float32):
            raise TypeError("the miniature has only float32")
        self._array = np.asarray(value, float32)

    @property
    def shape(self):
        # type: () -> tuple
        return self._array.shape

    def numpy(self):
        # type: () -> np.ndarray
        return self._array.copy()[()]

    def __array__(self, dtype=None, copy=None):
        # type: (object, object) -> np.ndarray
        return np.array(self._array, dtype)

    def __float__(self):
        # type: () -> float
        return float(self._array)

    def __sub__(self, other):
        # type: (object) -> Tensor
        return subtract(self, other)

    def __rsub__(self, other):
        # type: (object) -> Tensor
        return subtract(other, self)

    def __mul__(self, other):
        # type: (object) -> Tensor
        return multiply(self, other)

    __rmul__ = __mul__


class Variable(Tensor):
    """A mutable tensor that every tape watches."""

    def assign_sub(self, delta):
        # type: (object) -> Variable
        self._array = self._array - _value(delta)
        return self


class GradientTape(object):
    """Records operations inside a with statement, to differentiate them afterwards."""

    def __init__(self):
        # type: () -> None
        self._steps = []  # type: list[tuple]
        self._watched = set()  # type: set[Tensor]

    def __enter__(self):
        # type: () -> GradientTape
        _recording.append(self)
        return self

    def __exit__(self, *error):
        # type: (*object) -> None
        _recording.remove(self)

    def watch(self, tensor):
        # type: (Tensor) -> None
        self._watched.add(tensor)

    def _record(self, result, operand, backward):
        # type: (Tensor, Tensor, object) -> None
        if isinstance(operand, Variable) or operand in self._watched:
            self.watch(result)
            self._steps.append((result, operand, backward))

    def gradient(self, target, sources):
        # type: (Tensor, Tensor | list) -> Tensor | list | None
        if isinstance(sources, Tensor):
            return self.gradient(target, [sources])[0]
        sums = {target: np.ones(target.shape, float32)}
        for result, operand, backward in reversed(self._steps):
            if result in sums:
                sums[operand] = sums.get(operand, 0) + _unbroadcast(backward(sums[result]), operand.shape)
        return [Tensor(sums[source]) if source in sums else None for source in sources]


def _unbroadcast(gradient, shape):
    # type: (np.ndarray, tuple) -> np.ndarray
    gradient = np.sum(gradient, axis=tuple(range(np.ndim(gradient) - len(shape))))
    return np.sum(gradient, axis=tuple(i for i, size in enumerate(shape) if size == 1), keepdims=True)


def _value(operand):
    # type: (object) -> np.ndarray
    return operand._array if isinstance(operand, Tensor) else np.asarray(operand, float32)


def _result(array, *inputs):
    # type: (np.ndarray, *tuple) -> Tensor
    """Each input is an operand, and a function from the result's gradient to that operand's."""
    result = Tensor(array)
    for tape in _recording:
        for operand, backward in inputs:
            if isinstance(operand, Tensor):
                tape._record(result, operand, backward)
    return result


def executing_eagerly():
    # type: () -> bool
    return True


def constant(value, dtype=None):
    # type: (object, object) -> Tensor
    return Tensor(np.array(value), dtype)


def subtract(a, b):
    # type: (object, object) -> Tensor
    return _result(_value(a) - _value(b), (a, lambda g: g), (b, lambda g: -g))


def multiply(a, b):
    # type: (object, object) -> Tensor
    x, y = _value(a), _value(b)
    return _result(x * y, (a, lambda g: g * y), (b, lambda g: g * x))


def square(a):
    # type: (object) -> Tensor
    return multiply(a, a)


def reduce_sum(a):
    # type: (object) -> Tensor
    x = _value(a)
    return _result(x.sum(), (a, lambda g: g * np.ones_like(x)))


def reduce_mean(a):
    # type: (object) -> Tensor
    return reduce_sum(a) * (1.0 / _value(a).size)


def matmul(a, b):
    # type: (object, object) -> Tensor
    x, y = _value(a), _value(b)
    return _result(
        gen_ops.mat_mul(x, y),
        (a, lambda g: gen_ops.mat_mul(g, y.T)),
        (b, lambda g: gen_ops.mat_mul(x.T, g)),
    )


def conv2d(input, filters, strides, padding):
    # type: (object, object, int | list, str) -> Tensor
    if np.any(np.not_equal(strides, 1)) or padding != "VALID":
        raise ValueError("the miniature convolves only with strides of 1 and VALID padding")
    return Tensor(gen_ops.conv2d(_value(input), _value(filters)))
