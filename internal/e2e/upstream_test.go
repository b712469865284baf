package e2e

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/artifact"
)

// blockNetwork configures a proxy that rejects every request. The returned function lists the requested hosts.
func (f *fixture) blockNetwork() (getRequestedHosts func() []string) {
	var hosts sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hosts.Store(r.Host, true)
		w.WriteHeader(http.StatusForbidden)
	}))
	f.Cleanup(proxy.Close)
	f.env = append(f.env, "HTTPS_PROXY="+proxy.URL, "HTTP_PROXY="+proxy.URL)
	return func() (names []string) {
		for host := range hosts.Range {
			names = append(names, host.(string))
		}
		return names
	}
}

// lowResourceRules lower only the disk and memory requirements of a real release, for tests that never compile it.
const lowResourceRules = `
recipes:
  - {name: low-resource, when: {tensorflow: "1.7:"}, disk_mib: 1000, memory_mib: 512}
`

// useUpstreamSource selects a real source tree and the Python packages that its build needs.
func (f *fixture) useUpstreamSource(source, python string, packages ...string) {
	f.sourceDir = source
	f.setFlag("--source", source)
	f.setFlag("--rules", f.writeFile("low-resource.yaml", lowResourceRules))
	f.setFlag("--pip-index", testenv.Must(testenv.CreateWheelhouse(python, packages...))(f))
}

func TestUpstream214ReachesItsFirstDownload(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "3.11")
	f.useUpstreamSource(testenv.Must(testenv.DownloadTensorFlowSource214())(t), "3.11")
	f.path = append(f.path, filepath.Dir(testenv.Must(testenv.InstallExecutable("patchelf"))(t)))
	getRequestedHosts := f.blockNetwork()

	c := f.parseCells(f.startCommand(f.newBuildCommand("--bazel-binary", testenv.Must(testenv.InstallBazel("6"))(t), "--compiler", "gcc"))(1))[0]
	f.assertContains(c.Cell, "tf2.14.1-py3.11")
	if c.Failure.Step != "download" || !strings.Contains(c.Failure.Cause, "a download failed") {
		t.Fatalf("expected a download failure, got %v\n%s", c.Failure, f.readFile(c.Directory, artifact.LogFile))
	}
	f.assertContains(f.readFile(c.Directory, "tf_configure.bazelrc"), "--python_path=")
	f.assertContains(f.readFile(filepath.Join(c.Directory, "tfwheel.bazelrc")), "--copt=-march=x86-64-v3")
	if !slices.Contains(getRequestedHosts(), "mirror.bazel.build:443") {
		t.Errorf("no mirror was tried, only %q", getRequestedHosts())
	}
}
