package cuda_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/cuda"
)

func createDirectory(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	return testenv.Must(dir, testenv.WriteFiles(dir, files))(t)
}

func collectToolkit(t *testing.T, dirs ...string) cuda.Toolkit {
	toolkit := cuda.Toolkit{}
	for _, dir := range dirs {
		testenv.Must(dir, toolkit.AddDirectory(dir))(t)
	}
	return toolkit
}

const cudnn8 = "#define CUDNN_MAJOR 8\n#define CUDNN_MINOR 10\n#define CUDNN_PATCHLEVEL 1\n"

func TestLayouts(t *testing.T) {
	for name, test := range map[string]struct {
		files    map[string]string
		expected map[string]string // content by path in the view
		excluded []string
	}{
		"CUDA 8": {
			files:    map[string]string{"nvvm/libdevice/libdevice.compute_35.10.bc": "35", "nvvm/libdevice/libdevice.compute_50.10.bc": "50", "lib64/stubs/libcuda.so": "stub"},
			expected: map[string]string{"nvvm/libdevice/libdevice.10.bc": "50", "lib64/stubs/libcuda.so.1": "stub"},
		},
		"an installer's components": {
			files: map[string]string{
				"pkg/builds/bin/cuda-uninstaller": "", "pkg/builds/cuda_nvcc/bin/nvcc": "nvcc", "pkg/builds/cuda_nvprune/bin/nvprune": "prune",
				"pkg/builds/cuda_nvcc/targets/x86_64-linux/include/crt/a.h": "a", "pkg/builds/cuda_cupti/extras/CUPTI/include/cupti.h": "cupti",
				"pkg/builds/libcublas/targets/x86_64-linux/lib/libcublasLt.so.11": "blas",
			},
			expected: map[string]string{"bin/nvcc": "nvcc", "bin/nvprune": "prune", "include/crt/a.h": "a", "extras/CUPTI/include/cupti.h": "cupti", "lib/libcublasLt.so.11": "blas"},
			excluded: []string{"bin/cuda-uninstaller"},
		},
		"a prefix with other software": {
			files: map[string]string{
				"include/stdio.h": "", "include/sys/cudnn.h": "", "include/cudnn.h": "dnn", "bin/ld": "",
				"lib/libstdc++.so.6": "", "lib/libcurl.so": "", "lib/libcuda.so.1": "", "lib/libcudnn.so.8": "dnn",
			},
			expected: map[string]string{"include/cudnn.h": "dnn", "lib64/libcudnn.so.8": "dnn"},
			excluded: []string{"include/stdio.h", "include/sys", "bin/ld", "lib64/libstdc++.so.6", "lib64/libcurl.so", "lib64/libcuda.so.1"},
		},
	} {
		view := t.TempDir()
		testenv.Must(view, collectToolkit(t, createDirectory(t, test.files)).CreateView(view))(t)
		for path, expected := range test.expected {
			if actual, err := os.ReadFile(filepath.Join(view, path)); string(actual) != expected {
				t.Errorf("%s: %s contains %q: %v", name, path, actual, err)
			}
		}
		for _, path := range test.excluded {
			if _, err := os.Lstat(filepath.Join(view, path)); err == nil {
				t.Errorf("%s: %s was not excluded", name, path)
			}
		}
	}
}

func TestRequire(t *testing.T) {
	toolkit := collectToolkit(t, testenv.Must(testenv.CreateFakeToolkit(t.TempDir(), "11.2", "7.6"))(t), createDirectory(t, map[string]string{"cuda/include/cudnn_version.h": cudnn8}))
	for component, expected := range map[spec.Component]string{
		{Name: spec.ComponentCUDA, Version: "11.2"}:  "",
		{Name: spec.ComponentCuDNN, Version: "8"}:    "",
		{Name: spec.ComponentCUDA, Version: "11.8"}:  "version 11.2 was found",
		{Name: spec.ComponentCuDNN, Version: "8.1"}:  "version 8.10.1 was found; set --cudnn-folder to another installation, or --cudnn to this version",
		{Name: spec.ComponentTensorRT, Version: "7"}: "TensorRT 7 was not found with its headers; set --tensorrt-folder",
	} {
		if err := toolkit.RequireComponents([]spec.Component{component}); (err == nil) != (expected == "") || err != nil && !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", component, err, expected)
		}
	}
}

func TestDigestCoversEveryFile(t *testing.T) {
	toolkit := collectToolkit(t, testenv.Must(testenv.CreateFakeToolkit(t.TempDir(), "9.2", "7.1"))(t))
	seen := map[string]bool{testenv.Must(toolkit.Digest())(t): true}
	for name, source := range toolkit {
		testenv.Must(name, os.WriteFile(source, []byte("changed"), 0o755))(t)
		seen[testenv.Must(toolkit.Digest())(t)] = true
	}
	if len(seen) != len(toolkit)+1 {
		t.Errorf("%d changes produced %d digests", len(toolkit), len(seen))
	}
}

// createInstaller packages a directory with makeself, as NVIDIA does. Its setup command creates a marker file.
func createInstaller(t *testing.T, content, path string) string {
	pkg := filepath.Join(t.TempDir(), "pkg")
	testenv.Must(pkg, os.Rename(content, pkg))(t)
	testenv.Must(exec.Command(testenv.Must(testenv.InstallExecutable("makeself"))(t), pkg, path, "CUDA", "touch", "started").Output())(t)
	return path
}

func TestUnpackExtractsANestedInstaller(t *testing.T) {
	outer := createDirectory(t, map[string]string{"run_files/driver.run": ""})
	createInstaller(t, testenv.Must(testenv.CreateFakeToolkit(t.TempDir(), "9.2", ""))(t), filepath.Join(outer, "run_files", "cuda-linux.9.2.88.run"))
	dir := t.TempDir()
	testenv.Must(dir, cuda.ExtractArchive(t.Context(), createInstaller(t, outer, filepath.Join(t.TempDir(), "cuda_9.2_linux")), dir))(t)
	markerFiles, _ := exec.Command("find", dir, "-name", "started").Output()
	if actual := collectToolkit(t, dir).ReadVersion(spec.ComponentCUDA); actual != "9.2" || len(markerFiles) > 0 {
		t.Errorf("found CUDA %q, and ran %s", actual, markerFiles)
	}
	page := filepath.Join(createDirectory(t, map[string]string{"cudnn.tgz": "<html>Log in</html>"}), "cudnn.tgz")
	if err := cuda.ExtractArchive(t.Context(), page, dir); err == nil || !strings.Contains(err.Error(), "neither") {
		t.Errorf("Unpack of a web page returned %v", err)
	}
}
