package packaging_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/bundle"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/packaging"
	"tfwheel/pipeline/venv"
	"tfwheel/pipeline/wheel/wheeltest"
)

func TestDownloadAppliesTensorFlowsRequirements(t *testing.T) {
	index, dir := t.TempDir(), t.TempDir()
	for name, fields := range map[string][]string{
		"plain-1.0": {"Requires-Dist: shared"}, "hashed-1.0": {"Requires-Dist: indirect"}, "indirect-1.0": nil, "shared-1.0": nil, "shared-2.0": nil,
	} {
		name += "-py3-none-any.whl"
		requireNoError(t, os.WriteFile(filepath.Join(index, name), wheeltest.New(name, nil, fields...).Zip(t), 0o644))
	}
	hash := testenv.Must(fsutil.HashFile(filepath.Join(index, "hashed-1.0-py3-none-any.whl")))(t).SHA256
	var requirements packaging.Requirements
	requireNoError(t, requirements.Add("extra.txt", []byte("tensorflow\nplain\nhashed==1.0 --hash=sha256:"+hash)))

	spec := venv.Spec{Python: testenv.Must(testenv.InstallPython("3.12"))(t), Dir: t.TempDir(), Index: venv.Index{URL: index}, Log: io.Discard}
	env := testenv.Must(venv.Create(t.Context(), spec))(t)
	requireNoError(t, requirements.Download(t.Context(), env, dir, t.TempDir(), []string{"shared<2", "other[extra]"}, nil))

	var actual []string
	for _, entry := range testenv.Must(os.ReadDir(dir))(t) {
		actual = append(actual, entry.Name())
	}
	expected := []string{"hashed-1.0-py3-none-any.whl", "indirect-1.0-py3-none-any.whl", "plain-1.0-py3-none-any.whl", "shared-1.0-py3-none-any.whl"}
	if !slices.Equal(actual, expected) {
		t.Errorf("downloaded %q, expected %q", actual, expected)
	}
}

func TestPackageUsesABundleAsItsIndex(t *testing.T) {
	cell, dir := newCentOS7Cell("3.12", "x86-64-v2"), createIndex(t)
	info, _, _ := cell.GenerateFiles()
	info.Build.Bazel.Version, info.Build.Recipe.Target = "0.24.1", "//tensorflow/tools/pip_package:build_pip_package"
	requireNoError(t, os.WriteFile(filepath.Join(dir, bundle.InputsFile), nil, 0o644))
	requireNoError(t, bundle.Finalize(dir, bundle.Manifest{Build: info.Build}))

	summary, _, err := packageOnHost(t, t.TempDir(), options.Package{
		Artifact: createArtifact(t, cell, createFakeTensorFlow(t, "centos7.v2")), Python: testenv.Must(testenv.InstallPython("3.12"))(t),
		Bundle: options.Directory(dir), Requirements: writeRequirements(t, "keras"),
	})
	requireNoError(t, err)
	if summary.Import.Status != artifact.Passed || summary.Packages[0].Name != "keras" {
		t.Errorf("import: %v; packages: %v", summary.Import, summary.Packages)
	}
}
