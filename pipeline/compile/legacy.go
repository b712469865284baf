package compile

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"tfwheel/pipeline/process"
	"tfwheel/pipeline/sysinfo"
)

// unusedKeys describe tools and settings that a build does not have. They are written, empty, for scripts that read them.
var unusedKeys = []string{
	"PROTOC_VER", "swig_version", "Java_version", "PORT", "BUILD_OPTS", "HOST_ON_HTTP_SERVER", "GIT_RELEASE_REPO",
	"NVIDIA_driver_version", "CUDA_device_names", "CUDA_toolkit_version",
	"GCC_HOST_COMPILER_PATH", "CUDA_TOOLKIT_PATH", "CUDNN_INSTALL_PATH", "JAVA_HOME", "LD_LIBRARY_PATH",
	// A target is a set of instructions, not one processor.
	"CPU_FAMILY", "CPU_MODEL",
}

var vectorFeature = regexp.MustCompile(`sse|fma|avx`)

// collectLegacyFields returns the keys of tensorflow-build-s2i's build_info. Those about instructions describe the
// target, not the machine that built it; the kernel and the counts of cores are the builder's.
func collectLegacyFields(ctx context.Context, t tree) map[string]string {
	build, cpu := t.env.Build, cpuid.CPU
	readFirstLine := func(args ...string) string {
		text, _ := process.Command{Args: args}.Output(context.WithoutCancel(ctx)) // a failed build may not have the tool
		line, _, _ := strings.Cut(text, "\n")
		return line
	}
	kernel, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	compiler, cores := readFirstLine(t.tools.compiler.path, "--version"), max(cpu.PhysicalCores, 1)
	fields := map[string]string{
		"source_HEAD": build.Source.Commit, "source_remote_origin": build.Source.Repo,

		"OS": "Linux", "OS_VER": sysinfo.ReadOSRelease()["PRETTY_NAME"], "GLIBC_VER": readFirstLine("ldd", "--version"),
		"kernel": strings.TrimSpace(string(kernel)), "LOGICAL_CPUS": strconv.Itoa(t.env.machine.Cores),
		"CORES_PER_PCPU": strconv.Itoa(cores), "PHYSICAL_CPUS": strconv.Itoa(max(1, t.env.machine.Cores/max(cpu.LogicalCores, 1))),

		"architecture": build.CPU.Name, "march": build.CPU.Name, "processor": build.CPU.Name,
		"GCC_FLAGS": strings.Join(build.CPU.Flags, " "), "CPUINFO_FLAGS": strings.Join(build.CPU.Features, " "),
		"CPUINFO_FLAGS_TENSORFLOW": strings.Join(slices.DeleteFunc(slices.Clone(build.CPU.Features), func(feature string) bool { return !vectorFeature.MatchString(feature) }), " "),

		"GCC_VER": compiler, "gpp_version": compiler, "Bazel_version": "Build label: " + build.Bazel.Version,
		"Python_version": t.tools.python.Base.FullVersion, "PYTHON_VERSION": build.Python.Version, "PIP_VER": "",
		"PYTHON_BIN_PATH": t.tools.python.Bin(), "PYTHON_LIB_PATH": t.tools.python.SitePackages(), "PATH": t.getActionPath(),
		"CUDA_device_count": "0", "TEST_WHEEL_FILE": "y", "TF_GIT_BRANCH": build.Source.Ref,
		"CUSTOM_BUILD": strings.Join(slices.Concat([]string{"bazel", "build"}, build.Recipe.Flags, []string{build.Recipe.Target}), " "),
	}
	for name := range t.tools.python.Packages {
		if version, isPip := strings.CutPrefix(name, "pip-"); isPip {
			fields["PIP_VER"] = "pip " + version
		}
	}
	for _, key := range unusedKeys {
		fields[key] = ""
	}
	if build.CUDA != nil {
		fields["CUDA_toolkit_version"] = build.CUDA.Version
	}
	for _, setting := range t.createCommand().Environ() {
		if name, value, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "TF") || slices.Contains(unusedKeys, name) {
			fields[name] = value
		}
	}
	return fields
}
