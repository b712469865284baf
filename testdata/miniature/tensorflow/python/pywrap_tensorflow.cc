// The only file that includes Python's headers.
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include "tensorflow/core/kernels/kernels.h"
#include "tensorflow/core/util/build_info.h"

namespace {

// A contiguous float32 array of a given rank. If it is not ok, a Python exception is set.
class Input {
 public:
  Input(PyObject* value, int rank)
      : array_(reinterpret_cast<PyArrayObject*>(PyArray_FROMANY(value, NPY_FLOAT32, rank, rank, NPY_ARRAY_IN_ARRAY))) {}
  ~Input() { Py_XDECREF(array_); }
  Input(const Input&) = delete;

  bool ok() const { return array_ != nullptr; }
  npy_intp dim(int axis) const { return PyArray_DIM(array_, axis); }
  const float* data() const { return static_cast<float*>(PyArray_DATA(array_)); }

 private:
  PyArrayObject* array_;
};

float* Data(PyObject* array) { return static_cast<float*>(PyArray_DATA(reinterpret_cast<PyArrayObject*>(array))); }

PyObject* MatMul(PyObject*, PyObject* args) {
  PyObject *first, *second;
  if (!PyArg_ParseTuple(args, "OO", &first, &second)) return nullptr;
  Input a(first, 2);
  if (!a.ok()) return nullptr;
  Input b(second, 2);
  if (!b.ok()) return nullptr;
  if (a.dim(1) != b.dim(0)) return PyErr_Format(PyExc_ValueError, "the matrices' inner sizes differ");

  npy_intp dims[] = {a.dim(0), b.dim(1)};
  PyObject* out = PyArray_ZEROS(2, dims, NPY_FLOAT32, 0);
  if (out) tensorflow::MatMul(a.data(), b.data(), Data(out), a.dim(0), a.dim(1), b.dim(1));
  return out;
}

PyObject* Conv2D(PyObject*, PyObject* args) {
  PyObject *first, *second;
  if (!PyArg_ParseTuple(args, "OO", &first, &second)) return nullptr;
  Input images(first, 4);
  if (!images.ok()) return nullptr;
  Input filters(second, 4);
  if (!filters.ok()) return nullptr;
  if (images.dim(3) != filters.dim(2)) return PyErr_Format(PyExc_ValueError, "the numbers of channels differ");

  const tensorflow::Conv2DShape shape = {images.dim(0),  images.dim(1),  images.dim(2), images.dim(3),
                                         filters.dim(0), filters.dim(1), filters.dim(3)};
  npy_intp dims[] = {shape.batch, shape.out_height(), shape.out_width(), shape.out_channels};
  PyObject* out = PyArray_ZEROS(4, dims, NPY_FLOAT32, 0);
  if (out) tensorflow::Conv2D(images.data(), filters.data(), Data(out), shape);
  return out;
}

PyObject* BuildInfo(PyObject*, PyObject*) {
  return Py_BuildValue("ssii", tensorflow::BuildInfo(), PY_VERSION, NPY_ABI_VERSION, NPY_API_VERSION);
}

PyMethodDef kMethods[] = {
    {"mat_mul", MatMul, METH_VARARGS, nullptr},
    {"conv2d", Conv2D, METH_VARARGS, nullptr},
    {"build_info", BuildInfo, METH_NOARGS, nullptr},
    {},
};

const char kModule[] = "_pywrap_tensorflow_internal";

}  // namespace

#if PY_MAJOR_VERSION >= 3
PyMODINIT_FUNC PyInit__pywrap_tensorflow_internal() {
  static PyModuleDef module = {PyModuleDef_HEAD_INIT, kModule, nullptr, -1, kMethods};
  import_array();
  return PyModule_Create(&module);
}
#else
PyMODINIT_FUNC init_pywrap_tensorflow_internal() {
  import_array();
  Py_InitModule(kModule, kMethods);
}
#endif
