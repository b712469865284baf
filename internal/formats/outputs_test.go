package formats

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/bundle"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/index"
	"tfwheel/pipeline/options"
)

const (
	artifactDir       = "testdata/artifacts/tf1.9.0-py3.6-fedora28.v3.h84c34b4"
	failedArtifactDir = "testdata/artifacts/failed/tf1.15.5-py3.6-centos7.v3.cuda10.0"
)

func TestArtifactsOpenAndResolveToTheirBuilds(t *testing.T) {
	for dir, expectFailure := range map[string]bool{artifactDir: false, failedArtifactDir: true} {
		opened, err := artifact.Open(dir)
		requireNoError(t, err)
		if err := opened.Info.Err(); (err != nil) != expectFailure {
			t.Errorf("%s: Info.Err() is %v", dir, err)
		}
		stored := readFile(t, dir, "build_info.json")
		assertPreserved(t, stored, opened.Info)
		fromYAML, err := artifact.ParseInfo(readFile(t, dir, "build_info.yaml"))
		requireNoError(t, err)
		assertPreserved(t, stored, fromYAML)

		var o options.Plan
		o.From = options.File(filepath.Join(dir, "build_info.json"))
		var keys map[string]json.RawMessage
		requireNoError(t, json.Unmarshal(stored, &keys))
		assertPreserved(t, keys["build"], planBuilds(t, o)[0])
	}
}

func TestVerifyArtifactsReadsAnOutputDirectory(t *testing.T) {
	report, err := newPipeline().VerifyArtifacts(t.Context(), options.Verify{Artifacts: "testdata/artifacts"})
	requireNoError(t, err)
	if len(report.Outcomes) != 2 || report.Err() == nil {
		t.Errorf("expected one successful and one failed build, got:\n%s", report)
	}
}

func TestBundleOpensAndResolvesToItsBuild(t *testing.T) {
	opened, err := bundle.Open("testdata/bundle")
	requireNoError(t, err)
	assertPreserved(t, readFile(t, opened.Dir, "bundle.json"), opened.Manifest)

	inputsDir := t.TempDir()
	_, err = fsutil.ExtractArchive(bytes.NewReader(readFile(t, opened.Dir, bundle.InputsFile)), inputsDir, func(string, bool) bool { return true })
	requireNoError(t, err)
	for path, expected := range map[string]string{
		bundle.BazelFile: "bazel\n", bundle.SourceDir + "/link": "configure\n", bundle.RepositoriesDir + "/git_dependency/BUILD": "BUILD\n",
		bundle.DownloadsDir + "/content_addressable/sha256/0eb3e36bfb24dcd9bb1d1bece1531216b59539a8fde17ee80224af0653c92aa3/file": "file\n",
	} {
		if content := string(readFile(t, inputsDir, path)); content != expected {
			t.Errorf("%s: expected %q, got %q", path, expected, content)
		}
	}

	var o options.Plan
	o.Bundle = "testdata/bundle"
	// A build from a bundle requires the bundled Bazel, whatever the release's default is now.
	if build := planBuilds(t, o)[0]; build.Wheel.Label != opened.Build.Wheel.Label || build.Bazel.Version != opened.Build.Bazel.Version {
		t.Errorf("expected %s with Bazel %s, got %s with %s", opened.Build.Wheel.Label, opened.Build.Bazel.Version, build.Wheel.Label, build.Bazel.Version)
	}
}

func TestCacheExportImports(t *testing.T) {
	store := cache.Cache(t.TempDir())
	fileCount, err := store.Import(bytes.NewReader(readFile(t, "testdata/cache.tar.zst")))
	requireNoError(t, err)
	if fileCount != 14 {
		t.Errorf("expected 14 files, got %d", fileCount)
	}
	findOnlyMatch := func(kind cache.Kind, pattern string) string {
		matches, _ := filepath.Glob(store.Path(kind, pattern))
		if len(matches) != 1 {
			t.Fatalf("%s/%s matches %q", kind, pattern, matches)
		}
		return matches[0]
	}
	download := readFile(t, findOnlyMatch(cache.Downloads, "repository/content_addressable/sha256/*/file"))
	object := readFile(t, findOnlyMatch(cache.Actions, "*/cas/*"))
	if string(download) != "archive" || string(object) != "object" {
		t.Errorf("imported the download %q and the object %q", download, object)
	}
	for _, kind := range []cache.Kind{cache.Wheels, cache.Artifacts} {
		opened, err := artifact.Open(findOnlyMatch(kind, "*"))
		requireNoError(t, err)
		assertPreserved(t, readFile(t, artifactDir, "build_info.json"), opened.Info)
	}
}

func TestCatalogueRoundTrips(t *testing.T) {
	stored := readFile(t, "testdata/index/catalogue.json")
	var catalogue index.Catalogue
	requireNoError(t, json.Unmarshal(stored, &catalogue))
	assertPreserved(t, stored, catalogue)

	entry := catalogue.Wheels[0]
	machine := index.Machine{Python: "3.6", ABI: "cp36m", Glibc: "2.27", OS: "fedora28", CPUFlags: entry.CPUFlags}
	command, err := index.Pick(t.Context(), "testdata/index", machine, index.PickOptions{})
	requireNoError(t, err)
	if !strings.Contains(command, entry.Label) {
		t.Errorf("the command does not install %s: %s", entry.Label, command)
	}

	siteDir := filepath.Join(t.TempDir(), "site")
	_, err = index.Write(t.Context(), index.Options{Dir: "testdata/artifacts", Out: siteDir})
	requireNoError(t, err)
	assertPreserved(t, stored, json.RawMessage(readFile(t, siteDir, "catalogue.json")))
}
