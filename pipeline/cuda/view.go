package cuda

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/parallel"
	"tfwheel/pipeline/process"
)

// nvccProfile gives nvcc the paths of a View. The toolkit's own profile describes its original layout.
//
//go:embed nvcc.profile
var nvccProfile []byte

const (
	driverStub = "lib64/stubs/libcuda.so"
	libdevice  = "nvvm/libdevice/libdevice.10.bc"
)

// Digest covers every file's content and source path, since a View links to it.
func (t Toolkit) Digest() (string, error) {
	resolved := map[string]string{}
	for name, source := range t {
		resolved[name], _ = filepath.EvalSymlinks(source) // HashFile reports a missing file
	}
	sources := slices.Compact(slices.Sorted(maps.Values(resolved)))
	files, err := parallel.Map(sources, runtime.GOMAXPROCS(0), fsutil.HashFile)
	return fsutil.HashValues(t, resolved, files, nvccProfile), err
}

// Libraries returns the files of the toolkit that a built wheel loads.
func (t Toolkit) Libraries() Toolkit {
	libraries := maps.Clone(t)
	maps.DeleteFunc(libraries, func(name, _ string) bool { return !strings.Contains(name, "lib64/") })
	return libraries
}

// View is a directory that CreateView populated.
type View string

// CreateView populates dir with the toolkit, and adds the symlinks that old releases expect and toolkits omit.
func (t Toolkit) CreateView(dir string) error {
	files := maps.Clone(t)
	if stub := t[driverStub]; stub != "" {
		files[driverStub+".1"] = stub
	}
	for _, name := range t.listPaths() { // CUDA 8 has one for each capability, and the last is the newest
		if strings.HasPrefix(name, "nvvm/libdevice/libdevice.compute_") && t[libdevice] == "" {
			files[libdevice] = t[name]
		}
	}
	for name, source := range files {
		target := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(target), 0o755)
		// nvcc locates the toolkit from its own real path, and Bazel rejects a header that resolves elsewhere.
		switch {
		case err != nil:
		case name == "bin/nvcc":
			err = errors.Join(fsutil.CopyFile(source, target, 0o755), os.WriteFile(target+".profile", nvccProfile, 0o644))
		case strings.Contains(name, "include/"):
			err = fsutil.CopyFile(source, target, 0o644)
		default:
			err = os.Symlink(source, target)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(os.MkdirAll(dir, 0o755), os.Symlink("lib64", filepath.Join(dir, "lib")))
}

// Env returns the variables from which configure reads the components' paths.
func (v View) Env() (env []string) {
	for _, name := range []string{"CUDA_TOOLKIT_PATH", "TF_CUDA_PATHS", "CUDNN_INSTALL_PATH", "NCCL_INSTALL_PATH", "TENSORRT_INSTALL_PATH"} {
		env = append(env, name+"="+string(v))
	}
	return append(env, "NCCL_HDR_PATH="+v.path("include"))
}

// LibraryPath returns the directories for LD_LIBRARY_PATH. withStub lets a library load without a driver.
func (v View) LibraryPath(withStub bool) []string {
	dirs := []string{v.path("lib64"), v.path("extras/CUPTI/lib64")}
	if withStub {
		dirs = append(dirs, v.path(filepath.Dir(driverStub)))
	}
	return dirs
}

func (v View) path(name string) string { return filepath.Join(string(v), name) }

// TestCompile compiles a kernel for each capability, to detect a compiler that nvcc rejects before the build starts.
func (v View) TestCompile(ctx context.Context, compiler string, env, capabilities []string, dir string) error {
	source := filepath.Join(dir, "test_kernel.cu")
	if err := os.WriteFile(source, []byte("#include <cmath>\n__global__ void kernel(float* x) { *x = sinf(*x); }\n"), 0o644); err != nil {
		return err
	}
	args := []string{v.path("bin/nvcc"), "--compiler-bindir", compiler, "--fatbin", source, "-o", source + ".fatbin"}
	for _, capability := range capabilities {
		args = append(args, fmt.Sprintf("-gencode=arch=compute_%s,code=sm_%[1]s", strings.ReplaceAll(capability, ".", "")))
	}
	if err := (process.Command{Args: args, Dir: dir, Env: append(slices.Clone(env), "TMPDIR="+dir)}).Run(ctx); err != nil {
		return fmt.Errorf("nvcc cannot compile a kernel with %s: %w", compiler, err)
	}
	return nil
}
