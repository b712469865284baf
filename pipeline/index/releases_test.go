package index

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfwheel/internal/fakegithub"
	"tfwheel/matrix"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/publish"
	"tfwheel/pipeline/publish/publishtest"
)

func startFakeGitHub(t testing.TB) (fake *fakegithub.Server, repo string) {
	fake = fakegithub.New("acme/wheels", "token")
	server := httptest.NewServer(fake)
	t.Cleanup(server.Close)
	return fake, server.URL + "/acme/wheels"
}

func publishBuilds(t testing.TB, options publish.Options, builds ...testBuild) {
	options.Token = "token"
	must(publish.Publish(t.Context(), publishtest.WriteArtifacts(t, builds...), options))
}

// countDownloads counts the downloads of assets whose name has suffix, starting at request index offset.
func countDownloads(fake *fakegithub.Server, offset int, suffix string) int {
	return len(slices.DeleteFunc(fake.ListRequests()[offset:], func(request string) bool {
		return !strings.Contains(request, "/releases/download/") || !strings.HasSuffix(request, suffix)
	}))
}

func TestIndexOfPublishedReleases(t *testing.T) {
	for _, noDigests := range []bool{false, true} {
		fake, repo := startFakeGitHub(t)
		publishBuilds(t, publish.Options{Repo: repo}, testBuild{}, testBuild{OS: "centos7"})
		publishBuilds(t, publish.Options{Repo: repo, Tag: "v1"}, testBuild{Python: "2.7"}, testBuild{CUDA: "10.0"})
		publishBuilds(t, publish.Options{Repo: repo, Tag: "next", Prerelease: true}, testBuild{TensorFlow: "1.12.0"})
		publishBuilds(t, publish.Options{Repo: repo, Tag: "later", Draft: true}, testBuild{OS: "debian12"})
		fake.NoDigests, fake.PageSize, fake.ListLimit = noDigests, 1, 2

		options := Options{Repo: repo, Out: t.TempDir()}
		summary, entries := requireWrite(t, options)
		simple := readTree(options.Out)["simple/fedora28.v3/tensorflow/index.html"]
		if summary.Wheels != 5 || len(summary.Variants) != 3 || strings.Count(simple, "data-core-metadata") != 2 || strings.Contains(simple, "1.12.0") {
			t.Errorf("%s\n%s", summary, simple)
		}
		if entry := entries[0]; !entry.Prerelease || len(entry.Checks) != 1 || entry.RequiresPython != ">=3.6" || entry.Release != repo+"/releases/tag/next" {
			t.Errorf("%+v", entry)
		}
		if downloadCount := countDownloads(fake, 0, ".whl"); downloadCount > 0 {
			t.Errorf("%d wheels were downloaded, though their hashes are known", downloadCount)
		}

		requestCount := len(fake.ListRequests())
		options.Token = "token"
		if _, secondEntries := requireWrite(t, options); countDownloads(fake, requestCount, "") > 0 || !slices.Equal(summarizeEntries(secondEntries), summarizeEntries(entries)) {
			t.Errorf("a second run returned %v, after %v", summarizeEntries(secondEntries), fake.ListRequests()[requestCount:])
		}
	}
}

func TestAPrivateRepository(t *testing.T) {
	fake, repo := startFakeGitHub(t)
	fake.Private = true
	publishBuilds(t, publish.Options{Repo: repo}, testBuild{})
	_, err := Write(t.Context(), Options{Repo: repo, Out: t.TempDir()})
	assertInvalidRequest(t, err, "GITHUB_TOKEN")
	if summary, _ := requireWrite(t, Options{Repo: repo, Token: "token", Out: t.TempDir()}); summary.Wheels != 1 || !strings.Contains(summary.String(), "pip cannot download") {
		t.Error(summary)
	}
}

func TestTheAnonymousRateLimitFailsImmediately(t *testing.T) {
	fake, repo := startFakeGitHub(t)
	fake.InjectFault = func(int, *http.Request) fakegithub.Fault { return fakegithub.PrimaryLimit }
	if _, err := Write(t.Context(), Options{Repo: repo, Out: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "set GITHUB_TOKEN") {
		t.Error(err)
	}
}

const s2iCommand = "bazel build --copt=-mavx --copt=-mavx2 --copt=-mfma --copt=-mfpmath=both --copt=-msse4.2 " +
	"--cxxopt='-D_GLIBCXX_USE_CXX11_ABI=0' --local_resources 2048,2.0,1.0 //tensorflow/tools/pip_package:build_pip_package"

// formatS2IInfo returns a build_info in tensorflow-build-s2i's format: one line, without escaping.
func formatS2IInfo(osVersion, glibc, command, extraFields string) []byte {
	builder := strings.Join(publishtest.GetCPUFlags("x86-64-v3"), " ") + " aes pclmulqdq rdrand"
	return fmt.Appendf(nil, `{ "OS_VER": "%s", "GLIBC_VER": "ldd (GNU libc) %s", "Python_version": "3.6.5", "CPUINFO_FLAGS": " %s", `+
		`"CUSTOM_BUILD": "%s",%s "march": "core-avx2" }`+"\n", osVersion, glibc, builder, command, extraFields)
}

func TestIndexOfLegacyReleases(t *testing.T) {
	fake, repo := startFakeGitHub(t)
	fake.NoDigests = true
	checksums := map[string]bool{}
	addRelease := func(title string, info []byte, pythons ...string) {
		legacyRelease := fakegithub.Release{Tag: fmt.Sprint("tf-r1.9-cpu-2018-07-24_16035", len(checksums)), Name: title}
		for _, python := range pythons {
			built, wheel, _ := testBuild{Label: "none", Python: python, Content: legacyRelease.Tag}.GenerateFiles()
			checksums[fmt.Sprintf("%x", sha256.Sum256(wheel))] = true
			legacyRelease.Assets = append(legacyRelease.Assets, &fakegithub.Asset{Name: built.Wheel.File, Data: wheel})
		}
		legacyRelease.Assets = append(legacyRelease.Assets, &fakegithub.Asset{Name: "build_info.json", Data: info})
		fake.AddRelease(legacyRelease)
	}
	addRelease("fedora28/1.9/jemalloc", formatS2IInfo("Fedora release 28 (Twenty Eight)", "2.27", s2iCommand, ""), "3.6", "2.7")
	addRelease("rhel7.5/1.9/cuda9.2+jemalloc", formatS2IInfo("Red Hat Enterprise Linux Server release 7.5 (Maipo)", "2.17",
		`bazel build -c opt --copt="-mavx" //tensorflow`, ` "TF_NEED_CUDA": "1", "TF_CUDA_VERSION": "9.2",`), "3.6")
	addRelease("<b>", formatS2IInfo("CentOS Linux release 7.5.1804 (Core)", "2.17", "bazel build --config=opt //tensorflow", ""), "3.6")
	addRelease("fedora30/1.9/", formatS2IInfo("", "2.29", "bazel build -c opt //tensorflow", ""), "3.6")
	fake.AddRelease(fakegithub.Release{Tag: "serving", Assets: []*fakegithub.Asset{{Name: "tensorflow_serving_api-1.9.0-py2.py3-none-any.whl", Data: []byte("x")}}})

	options := Options{Repo: repo, Out: t.TempDir()}
	summary, entries := requireWrite(t, options)
	if diff := cmp.Diff([]string{
		"centos7.haswell: centos7 2.17 haswell",
		"fedora28.v3: fedora28 2.27 x86-64-v3",
		"fedora30.v1: fedora30 2.29 x86-64-v1",
		"rhel75.avx.cuda9.2: rhel75 2.17 avx 9.2",
		"unlabelled:", // another job's wheel, which the release's build_info does not describe
	}, summarizeEntries(entries)); diff != "" || len(summary.Warnings) != 1 {
		t.Errorf("%s\n%s", diff, summary)
	}
	for _, entry := range entries {
		if !checksums[entry.SHA256] || entry.MetadataSHA256 != "" {
			t.Errorf("%+v", entry)
		}
	}
	if requireWrite(t, options); countDownloads(fake, 0, ".whl") != 5 {
		t.Errorf("two runs downloaded %d wheels", countDownloads(fake, 0, ".whl"))
	}
}

func TestALegacyWheelWithoutRecordedFlagsRequiresTheBuildersCPU(t *testing.T) {
	rules := must(matrix.Load())
	info := legacyInfo{"march": "knl", "CPUINFO_FLAGS": strings.Join(publishtest.GetCPUFlags("x86-64-v4"), " ")}
	if actual := info.inferCPU(rules).Name; actual != "x86-64-v4" {
		t.Error(actual)
	}
	if actual := (legacyInfo{"march": "haswell"}).inferCPU(rules).Name; actual != "" {
		t.Error(actual)
	}
}

func BenchmarkIndex5000Released(b *testing.B) {
	fake, repo := startFakeGitHub(b)
	for builds := range slices.Chunk(generateBuilds(5000), 20) {
		release := fakegithub.Release{Tag: fmt.Sprint("v", builds[0].TensorFlow, builds[0].OS, builds[0].CPU)}
		for _, build := range builds {
			info, wheel, metadata := build.GenerateFiles()
			name := info.Wheel.File
			release.Assets = append(release.Assets, &fakegithub.Asset{Name: name, Data: wheel}, &fakegithub.Asset{Name: name + ".metadata", Data: metadata},
				&fakegithub.Asset{Name: artifact.FormatInfoName(name, "build_info.json"), Data: must(info.JSON())})
		}
		fake.AddRelease(release)
	}
	for b.Loop() {
		if summary := must(Write(b.Context(), Options{Repo: repo, Out: b.TempDir()})); summary.Wheels != 5000 {
			b.Fatal(summary)
		}
	}
}
