package matrix_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
)

func parseRC(files map[string]string) matrix.BazelRC {
	return matrix.ReadBazelRC(slices.Concat(spec.SystemRCFiles, spec.TreeRCFiles), func(path string) ([]byte, error) {
		if text, inputs := files[path]; inputs {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	})
}

// createCheckout returns a checkout of 2.19 whose .bazelrc imports .bazelrc.user.
func createCheckout(files map[string]string) matrix.ResolveInputs {
	inputs := newCheckoutInputs("2.19.1")
	files[".bazelrc"] = "build:avx_linux --copt=-mavx\nbuild --define=PREFIX=/usr\ntry-import %workspace%/.tf_configure.bazelrc\ntry-import %workspace%/.bazelrc.user\n"
	inputs.BazelRC = parseRC(files)
	return inputs
}

func TestEquivalentRequestsResolveToEqualBuilds(t *testing.T) {
	for args, equivalent := range map[string]string{
		"--bazel-args '--verbose_failures --keep_going -j 4 --local_ram_resources=2048 --color yes'": "",
		"--bazel-args '--copt=-O3 -s'":                                                                                     "--bazel-args=--copt=-O3",
		"--bazel-args '--verbose_failures tensorflow/tools/pip_package:wheel'":                                             "",
		"--bazel-args 'bazel --output_base /x build -c opt --config=opt -- //tensorflow/tools/pip_package:wheel'":          "",
		"--bazel-args 'build //tensorflow/tools/pip_package:wheel --repo_env=WHEEL_NAME=tensorflow'":                       "",
		"--bazel-args '--copt=-mno-avx --copt=-mno-avx2'":                                                                  "--cpu v2",
		"--bazel-args=--copt=-mno-avx2":                                                                                    "--cpu avx",
		"--cuda auto --bazel-args '--config=cuda --config=cuda_wheel //tensorflow/tools/pip_package:build_pip_package -k'": "--cuda auto",
	} {
		actual, expected := mustResolveBuild(t, "--tensorflow 2.19 "+args), mustResolveBuild(t, "--tensorflow 2.19 "+equivalent)
		actual.Recipe.RunFlags = nil
		if diff := cmp.Diff(expected, actual); diff != "" {
			t.Errorf("%s differs from %q:\n%s", args, equivalent, diff)
		}
	}
	if flags := mustResolveBuild(t, "--bazel-args '-k -j 2'").Recipe.RunFlags; !slices.Equal(flags, []string{"--keep_going", "--jobs=2"}) {
		t.Errorf("RunFlags = %q", flags)
	}
}

func TestWheelNameFlagNamesTheWheel(t *testing.T) {
	b := mustResolveBuild(t, "--tensorflow 2.19 --bazel-args=--repo_env=WHEEL_NAME=tensorflow_cpu")
	names := slices.DeleteFunc(slices.Clone(b.Recipe.Flags), func(flag string) bool { return !strings.Contains(flag, "WHEEL_NAME") })
	if b.Wheel.Name != "tensorflow_cpu" || b.Variant == "" || !slices.Equal(names, []string{"--repo_env=WHEEL_NAME=tensorflow_cpu"}) {
		t.Errorf("wheel %+v, flags %q", b.Wheel, names)
	}
}

func TestEveryVariableOfTheRecipeIsProtected(t *testing.T) {
	for _, line := range []string{"--tensorflow 2.19 --cuda auto", "--os fedora28 --tensorflow 1.15"} {
		env := mustResolveBuild(t, line).Recipe.Env
		for name, value := range env {
			assertErrorContains(t, requireRequestError(t, line+" --force --bazel-args=--action_env="+name+"=other", matrix.ResolveInputs{}), name)
			mustResolveBuild(t, line+" --bazel-args=--action_env="+name+"="+value)
		}
	}
	assertErrorContains(t, requireRequestError(t, "--tensorflow 2.19 --cuda auto --bazel-args=--repo_env=HERMETIC_CUDA_VERSION=12.8.1", matrix.ResolveInputs{}), "use --cuda")
}

func TestRCFlagsAreValidated(t *testing.T) {
	for _, c := range []struct{ line, rc, expected string }{
		{"--cpu v1", "build --copt=-mavx2", "--copt=-mavx2 in .bazelrc.user would use avx2"},
		{"--cpu v1", "common --copt \\\n '-mavx2' # comment", "would use avx2"},
		{"--cpu v1", "import /site.bazelrc", "in /site.bazelrc would use fma"},
		{"--cpu v1", "build --config=avx_linux", "in .bazelrc would use avx"},
		{"--cpu v1 --bazel-args=--config=a", "build:a --config=b\nbuild:b --config=a --cxxopt=-mavx", "would use avx"},
		{"--cpu v1", "build --enable_platform_specific_config\nbuild:linux --copt=-mavx", "would use avx"},
		{"", "build --copt=-march=native", "--cpu native"},
		{"--cuda auto", "build --repo_env HERMETIC_CUDA_VERSION=12.8.1", "use --cuda"},
		{"", "build --config=cuda", "use --cuda"},
	} {
		inputs := createCheckout(map[string]string{".bazelrc.user": c.rc, "/site.bazelrc": "build --copt=-mfma"})
		assertErrorContains(t, requireRequestError(t, c.line, inputs), c.expected)
	}
	unused := createCheckout(map[string]string{
		".bazelrc.user":  "# build --copt=-mavx2\nbuild:unused --copt=-mavx2\nquery --copt=-mavx2",
		spec.ConfigureRC: "build --copt=-march=native",
		"/etc/bazel/bazelrc": "try-import /etc/bazel.bazelrc\nstartup --install_base=/usr/share/bazel\n" +
			"build --host_javabase=@local_jdk//:jdk\nbuild --sandbox_debug",
		"/etc/bazel.bazelrc": "startup --host_jvm_args=-Djavax.net.ssl.trustStore=/etc/pki/java/cacerts",
	})
	if diff := cmp.Diff(mustResolve(t, "--cpu v1", newCheckoutInputs("2.19.1")).Build, mustResolve(t, "--cpu v1", unused).Build); diff != "" {
		t.Errorf("rc lines without effect changed the Build:\n%s", diff)
	}
}

func TestExternalRCFlagsAreInTheLabel(t *testing.T) {
	original := mustResolve(t, "", createCheckout(map[string]string{})).Build
	labels := map[string]bool{original.Wheel.Label: true}
	for _, files := range []map[string]string{
		{"/etc/bazel.bazelrc": "build --copt=-O1"},
		{".bazelrc.user": "import /site.bazelrc", "/site.bazelrc": "build --copt=-O2"},
		{".bazelrc.user": "import /site.bazelrc", "/site.bazelrc": "build --copt=-O3"},
	} {
		inputs := createCheckout(files)
		b := mustResolve(t, "", inputs).Build
		if labels[b.Wheel.Label] || len(b.Recipe.ExternalFlags) != 1 {
			t.Errorf("%v: label %s, external flags %q", files, b.Wheel.Label, b.Recipe.ExternalFlags)
		}
		labels[b.Wheel.Label] = true
		if err := rules.VerifyBazelRC(b, inputs.BazelRC); err != nil {
			t.Error(err)
		}
		assertErrorContains(t, rules.VerifyBazelRC(original, inputs.BazelRC), "not in the label")
		if repeated, err := rules.WithBazelRC(original, inputs.BazelRC); err != nil || repeated.Wheel.Label == original.Wheel.Label {
			t.Errorf("%v: a repeated build has label %s, error %v", files, repeated.Wheel.Label, err)
		}
	}
	assertErrorContains(t, rules.VerifyBazelRC(original, parseRC(map[string]string{".bazelrc": "build --linkopt=/site.o"})), "/site.o, which is not in the cache keys")
}

func TestFlagsOfUserRulesAreValidatedAndLabelled(t *testing.T) {
	resolve := func(flag string) (spec.Build, error) {
		custom, err := matrix.Load([]byte("recipes: [{name: site, flags: [" + flag + "]}]"))
		if err != nil {
			t.Fatal(err)
		}
		resolved, err := custom.Resolve(matrix.Request{OS: "fedora28"}, matrix.ResolveInputs{})
		return resolved.Build, err
	}
	if b, err := resolve("--linkopt=/site.o"); err != nil || b.Variant == "" || len(b.Recipe.InputPaths) != 1 {
		t.Errorf("variant %q, paths %v, error %v", b.Variant, b.Recipe.InputPaths, err)
	}
	if b, err := resolve("--keep_going"); err != nil || b.Variant != "" {
		t.Errorf("variant %q, error %v", b.Variant, err)
	}
	_, err := resolve("--copt=-mavx512f")
	assertErrorContains(t, err, "in --rules would use avx512f")
}

func TestInputPaths(t *testing.T) {
	for args, expected := range map[string]string{
		"--linkopt=/abs/site.o":                                                                            "/abs/site.o tree",
		"--linkopt=-Wl,--version-script=/a.lds,-rpath,/b:/c":                                               "/a.lds tree",
		"--linkopt=-L/a --linkopt=-L --linkopt=/b --linkopt=/c":                                            "/a children /b children /c tree",
		"--copt=-include --copt=/a.h --copt=-I/b --copt=-DA=/c":                                            "/a.h tree /c file",
		"--per_file_copt=.*@-I/a --override_repository=zlib=/b/":                                           "/a tree /b tree",
		"--action_env=TMP=/tmp --disk_cache=/a --crosstool_top=//a:b --repo_env=URL=https://example.com/a": "",
	} {
		var actual []string
		for _, input := range mustResolveBuild(t, "--bazel-args '"+args+"'").Recipe.InputPaths {
			actual = append(actual, input.Path, string(input.Scope))
		}
		if strings.Join(actual, " ") != expected {
			t.Errorf("%s: paths %q, expected %q", args, actual, expected)
		}
	}
}

func TestConfigureValuesAreInputPaths(t *testing.T) {
	actual := mustResolveBuild(t, "--os fedora28 --configure TF_MKL_ROOT=/opt/mkl").Recipe.InputPaths
	if len(actual) != 1 || actual[0].Path != "/opt/mkl" || actual[0].Scope != "tree" {
		t.Errorf("paths %v, expected the tree /opt/mkl", actual)
	}
}

func TestCredentialsInFlagsAreRejectedWithoutEcho(t *testing.T) {
	assertRejected := func(line string, inputs matrix.ResolveInputs) {
		if text := requireRequestError(t, line+" --force", inputs).Error(); !strings.Contains(text, "--secret-env") || strings.Contains(text, "hunter2") {
			t.Errorf("%s: %s", line, text)
		}
	}
	for _, flag := range []string{
		"--action_env=API_TOKEN=hunter2", `--repo_env AWS_SECRET_ACCESS_KEY="hunter2"`, "--remote_cache=http://hunter2@host",
		"--remote_header=x-api-key=hunter2", "--define=password=hunter2", "--copt=-DAPI_KEY=hunter2", "--remote_cache=https://host/?token=hunter2",
	} {
		assertRejected("--os misspelled --bazel-args '"+flag+"'", matrix.ResolveInputs{})
		assertRejected("", createCheckout(map[string]string{".bazelrc.user": "build " + flag}))
	}
	assertRejected("--configure GITHUB_TOKEN=hunter2", matrix.ResolveInputs{})
	assertRejected("--bazel-args 'API_TOKEN=hunter2 bazel build'", matrix.ResolveInputs{})
	mustResolveBuild(t, "--bazel-args '--action_env=API_TOKEN --copt=-DMAX_TOKEN_LENGTH=9 --copt=-DUSE_AUTH=1 --google_credentials=/key.json'")
}
