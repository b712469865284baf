package check

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfwheel/internal/testenv"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/check/probe/probetest"
	"tfwheel/pipeline/venv"
	"tfwheel/pipeline/wheel/wheeltest"
)

var (
	avx    = spec.CPU{Name: "avx", Features: []string{"avx"}, QEMU: "SandyBridge"}
	v3     = spec.CPU{Name: "x86-64-v3", Features: []string{"avx", "avx2"}, QEMU: "Haswell"}
	avx512 = spec.CPU{Name: "x86-64-v4", Features: []string{"avx", "avx2", "avx512f"}}
)

// newHaswellOptions returns the options of a full check on a machine with AVX2, which these tests require.
func newHaswellOptions(t *testing.T, python string, cpu spec.CPU) RuntimeOptions {
	return RuntimeOptions{
		Level: spec.CheckFull, Python: testenv.Must(testenv.InstallPython(python))(t),
		CPU: cpu, MachineFlags: v3.Features, QEMU: testenv.Must(testenv.InstallExecutable("qemu-x86_64"))(t),
		WorkDir: t.TempDir(), Pip: venv.Index{URL: t.TempDir()}, Log: io.Discard,
	}
}

// fakeGPUTemplate is formatted with a device name, and a statement that runs on entry to the device's context.
const fakeGPUTemplate = `
import contextlib, os
class test:
    is_built_with_cuda = lambda: True
    gpu_device_name = lambda: "" if "CUDA_VISIBLE_DEVICES" in os.environ else %q
@contextlib.contextmanager
def device(name):
    import tensorflow as tf
    %s
    yield
`

func TestCheckInstallation(t *testing.T) {
	const skippedAfterExit = "not checked: Python exited before this check"
	prependCode := func(text string, files wheeltest.Files) wheeltest.Files {
		files["tensorflow/__init__.py"] = text + "\n" + files["tensorflow/__init__.py"]
		return files
	}
	correct, vectorized := probetest.NewFakeTensorFlow(t), probetest.NewFakeTensorFlow(t, "-DAVX2_IN_VECTOR_LOOP")
	withDependency := prependCode("import numpy", maps.Clone(correct))
	withDependency["numpy.py"] = "import ctypes; ctypes.CDLL('./blas.so')"
	withDependency["blas.so"] = probetest.NewFakeTensorFlow(t, "-DAVX2_ON_LOAD")["tensorflow/kernels.so"]
	// A working dependency that imports TensorFlow itself, as Keras does.
	crashOnLoad := prependCode("import keras", probetest.NewFakeTensorFlow(t, "-DAVX2_ON_LOAD"))
	crashOnLoad["keras.py"] = "import tensorflow"
	newGPUFake := func(name, entryStatement string) wheeltest.Files {
		return prependCode(fmt.Sprintf(fakeGPUTemplate, name, entryStatement), maps.Clone(correct))
	}
	enableGPU := func(o *RuntimeOptions) { o.GPU = true }
	writeScript := func(script string) string {
		path := wheeltest.Save(t, "qemu", []byte("#!/bin/sh\n"+script))
		if err := os.Chmod(path, 0o755); err != nil {
			t.Fatal(err)
		}
		return path
	}

	for name, c := range map[string]struct {
		files    wheeltest.Files
		python   string
		cpu      spec.CPU
		modify   func(*RuntimeOptions)
		expected expectations
	}{
		"AVX2 with a v3 label": {files: vectorized, python: "2.7", cpu: v3},
		"AVX2 with an avx label": {files: vectorized, cpu: avx, expected: expectations{
			"oldest cpu": "failed: large matmul: under QEMU as SandyBridge, the code requires instructions that this CPU does not support",
		}},
		"AVX2 at import":      {files: crashOnLoad, cpu: avx, expected: expectations{"oldest cpu": "failed: import: .*requires instructions"}},
		"CPU feature guard":   {files: probetest.NewFakeTensorFlow(t, "-DGUARD"), cpu: avx, expected: expectations{"oldest cpu": "failed: import: .*requires instructions.*AVX2"}},
		"crashing dependency": {files: withDependency, cpu: avx, expected: expectations{"oldest cpu": "failed: import: numpy crashes under QEMU.*bounds"}},
		"incorrect values": {files: probetest.NewFakeTensorFlow(t, "-DOUTPUT_ERROR=1"), expected: expectations{
			"matmul": "failed: 2x3 by 3x2 returned 65.0 as value 4, expected 64", "training": "failed", "large matmul": "failed",
			"oldest cpu": "not checked: no CPU was specified",
		}},
		"NaN": {
			files: probetest.NewFakeTensorFlow(t, "-DOUTPUT_ERROR=0.0/0.0"), modify: func(o *RuntimeOptions) { o.Level = spec.CheckSmoke },
			expected: expectations{"import": "passed", "matmul": "failed: .*nan", "*": "not checked: --check smoke"},
		},
		"an exception": {files: prependCode("raise TypeError('Descriptors cannot be created')", maps.Clone(correct)), cpu: v3, expected: expectations{
			"import": "failed: on this machine, TypeError: Descriptors cannot be created$", "oldest cpu": "not checked|failed", "*": skippedAfterExit,
		}},
		"a silent exit": {files: prependCode("import os; os._exit(0)", maps.Clone(correct)), expected: expectations{"import": "failed", "*": "not checked"}},
		"killed":        {files: prependCode("import os; os.kill(os.getpid(), 9)", maps.Clone(correct)), expected: expectations{"import": "not checked: killed", "*": "not checked"}},
		"no driver": {files: prependCode("import ctypes; ctypes.CDLL('libcudart.so.0')", maps.Clone(correct)), expected: expectations{
			"import": "not checked: NVIDIA's libcudart.so.0 is not installed", "*": "not checked",
		}},
		"GPU": {files: newGPUFake("/device:GPU:0", ""), cpu: v3, modify: enableGPU, expected: expectations{"gpu": "passed: .* on /device:GPU:0"}},
		"GPU with incorrect values": {files: newGPUFake("/device:GPU:0", "tf.square = lambda a: a"), cpu: v3, modify: enableGPU, expected: expectations{
			"gpu": "failed: training: .* on the GPU",
		}},
		"GPU that cannot be used": {files: newGPUFake("", ""), cpu: v3, modify: enableGPU, expected: expectations{"gpu": "not checked: TensorFlow cannot use this machine's GPU"}},
		"GPU of another generation": {files: newGPUFake("/device:GPU:0", "raise OSError('no kernel image is available')"), cpu: v3, modify: enableGPU, expected: expectations{
			"gpu": "not checked: the wheel was not built for this GPU",
		}},
		"CUDA": {files: prependCode("class test: is_built_with_cuda = lambda: True", maps.Clone(correct)), expected: expectations{
			"gpu": "not checked", "oldest cpu": "not checked",
		}},
		"no QEMU": {files: correct, cpu: v3, modify: func(o *RuntimeOptions) { o.QEMU = "" }, expected: expectations{"oldest cpu": "not checked: qemu-x86_64 was not found"}},
		"a broken QEMU": {
			files: correct, cpu: v3, modify: func(o *RuntimeOptions) { o.QEMU = writeScript("exit 1") },
			expected: expectations{"oldest cpu": "not checked: import: Python does not start"},
		},
		"a Python for a newer CPU": {
			files: correct, cpu: v3, modify: func(o *RuntimeOptions) { o.QEMU = writeScript("kill -ILL $$") },
			expected: expectations{"oldest cpu": "failed: import: the Python interpreter"},
		},
		"a glibc for a newer CPU": {
			files: correct, cpu: v3,
			modify: func(o *RuntimeOptions) {
				o.QEMU = writeScript("echo 'Fatal glibc error: CPU does not support x86-64-v2' >&2; exit 127")
			},
			expected: expectations{"oldest cpu": "failed: import: the Python interpreter or its C library"},
		},
		"QEMU without a required feature": {
			files: vectorized, cpu: spec.CPU{Name: "x86-64-v4", Features: avx512.Features, QEMU: "SandyBridge,+avx512f"},
			modify:   func(o *RuntimeOptions) { o.MachineFlags = avx512.Features },
			expected: expectations{"oldest cpu": "not checked: .*cannot emulate avx512f"},
		},
		"an older machine": {
			files: vectorized, cpu: v3, modify: func(o *RuntimeOptions) { o.MachineFlags = avx.Features },
			expected: expectations{"*": "passed: .*under QEMU as Haswell"},
		},
		"AVX-512 target on an AVX2 machine": {files: correct, cpu: avx512, expected: expectations{"*": "not checked: this machine does not support avx512f, and QEMU cannot"}},
		"AVX-512 target on an AVX-512 machine": {
			files: correct, cpu: avx512, modify: func(o *RuntimeOptions) { o.MachineFlags = avx512.Features },
			expected: expectations{"oldest cpu": "not checked: QEMU cannot emulate x86-64-v4"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.python == "" {
				c.python = "3.6"
			}
			options := newHaswellOptions(t, c.python, c.cpu)
			if c.modify != nil {
				c.modify(&options)
			}
			checks := checkInstallation(t.Context(), probetest.InstallFiles(t, options.Python, c.files), options)
			assertChecks(t, checks, c.expected)
			assertRuntimeCheckNames(t, checks)
		})
	}
}

func TestEmptyVisibleDevicesDisablesTheGPU(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	files := probetest.NewFakeTensorFlow(t)
	files["tensorflow/__init__.py"] = fmt.Sprintf(fakeGPUTemplate, "/device:GPU:0", "") + files["tensorflow/__init__.py"]
	installation := probetest.InstallFiles(t, testenv.Must(testenv.InstallPython("3.12"))(t), files)
	got := checkGPU(t.Context(), installation, RuntimeOptions{GPU: true, Log: io.Discard}, selectKernels(spec.CheckFull))
	assertChecks(t, []artifact.Check{got}, expectations{"gpu": "not checked: .*CUDA_VISIBLE_DEVICES"})
}

func assertRuntimeCheckNames(t *testing.T, checks []artifact.Check) {
	t.Helper()
	var names []string
	for _, check := range checks {
		names = append(names, check.Name)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "gpu" })
	if diff := cmp.Diff([]string{"import", "matmul", "convolution", "training", "large matmul", "oldest cpu"}, names); diff != "" {
		t.Error(diff)
	}
}

func TestRunRuntimeChecks(t *testing.T) {
	t.Setenv("OPENBLAS_CORETYPE", "Haswell") // the fake fails to import if it inherits this variable
	files := probetest.NewFakeTensorFlow(t)
	files["tensorflow/__init__.py"] += "import protobuf\n"
	path := wheeltest.Write(t, probetest.WheelName, files, "Requires-Dist: protobuf")
	index := httptest.NewServer(testenv.NewIndexHandler(
		filepath.Dir(wheeltest.Write(t, "protobuf-3.19-py3-none-any.whl", wheeltest.Files{"protobuf.py": ""})),
		filepath.Dir(wheeltest.Write(t, "protobuf-4.21-py3-none-any.whl", wheeltest.Files{"protobuf.py": "raise TypeError('too new')"})),
	))
	t.Cleanup(index.Close)
	closedServer := httptest.NewServer(nil)
	closedServer.Close()

	for name, c := range map[string]struct {
		modify   func(*RuntimeOptions)
		expected expectations
	}{
		"full":      {func(o *RuntimeOptions) { o.Constraints = []string{"protobuf<3.20"} }, expectations{"install": "passed: .*constrained to protobuf<3.20"}},
		"conflict":  {func(o *RuntimeOptions) { o.Constraints = []string{"protobuf<1"} }, expectations{"install": "failed: .*protobuf", "*": "not checked"}},
		"no index":  {func(o *RuntimeOptions) { o.Pip.URL = closedServer.URL }, expectations{"install": "not checked: .*index cannot be reached", "*": "not checked"}},
		"no Python": {func(o *RuntimeOptions) { o.Python += "-missing" }, expectations{"*": "not checked"}},
		"static":    {func(o *RuntimeOptions) { o.Level = spec.CheckStatic }, expectations{"*": "not checked: --check static"}},
	} {
		t.Run(name, func(t *testing.T) {
			options := newHaswellOptions(t, "3.6", avx)
			options.Pip.URL = index.URL
			c.modify(&options)
			checks := RunRuntimeChecks(t.Context(), path, options)
			assertChecks(t, checks, c.expected)
			assertRuntimeCheckNames(t, checks[1:])
			if entries, _ := os.ReadDir(options.WorkDir); len(entries) > 0 {
				t.Errorf("WorkDir still contains %v", entries)
			}
		})
	}
}

func TestCanceledRunFailsNoCheck(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	options := newHaswellOptions(t, "3.6", avx)
	assertChecks(t, checkInstallation(ctx, probetest.InstallFiles(t, options.Python, probetest.NewFakeTensorFlow(t)), options), expectations{"import": "not checked: canceled", "*": "not checked"})
}
