package publish

import (
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tfwheel/internal/fakegithub"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/publish/publishtest"
	"tfwheel/pipeline/wheel"
)

type testBuild = publishtest.Build

const (
	testToken  = "token-0123456789"
	wheelName  = "tensorflow-1.9.0+fedora28.v3-cp36-cp36m-linux_x86_64.whl"
	defaultTag = "tf-r1.9-cpu-2018-07-24_160352-py3.6-fedora28.v3"
)

// fixture is a fake GitHub server, and options that use it with shortened delays.
type fixture struct {
	*fakegithub.Server
	options Options

	mu     sync.Mutex
	delays []time.Duration
}

func newFixture(t *testing.T, tag string) *fixture {
	f := &fixture{Server: fakegithub.New("acme/wheels", testToken)}
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	f.options = Options{Repo: server.URL + "/acme/wheels", Token: testToken, Tag: tag}
	f.options.adjustDelay = func(delay time.Duration) time.Duration {
		f.mu.Lock()
		f.delays = append(f.delays, delay)
		f.mu.Unlock()
		return delay / 10_000
	}
	return f
}

func (f *fixture) requirePublish(t *testing.T, directory string) Result {
	t.Helper()
	result, err := Publish(t.Context(), directory, f.options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (f *fixture) listWriteRequests() []string {
	return slices.DeleteFunc(f.ListRequests(), func(request string) bool { return strings.HasPrefix(request, "GET ") })
}

// assertRejected checks that publishing directory fails with expectedMessage, and modifies no release.
func (f *fixture) assertRejected(t *testing.T, directory, expectedMessage string) {
	t.Helper()
	before := f.ListReleases()
	_, err := Publish(t.Context(), directory, f.options)
	requireInvalidRequest(t, err, expectedMessage)
	if diff := cmp.Diff(summarizeReleases(before), summarizeReleases(f.ListReleases())); diff != "" {
		t.Errorf("a rejected request modified the releases:\n%s", diff)
	}
}

func (f *fixture) getOnlyRelease(t *testing.T) fakegithub.Release {
	t.Helper()
	releases := f.ListReleases()
	if len(releases) != 1 {
		t.Fatalf("expected one release, got %v", summarizeReleases(releases))
	}
	return releases[0]
}

func summarizeReleases(releases []fakegithub.Release) (summaries [][]any) {
	for _, release := range releases {
		summaries = append(summaries, []any{release.Tag, release.Draft, release.Body, slices.Sorted(maps.Keys(release.ListFiles()))})
	}
	return summaries
}

func requireInvalidRequest(t *testing.T, err error, expectedMessage string) {
	t.Helper()
	if errcode.Of(err) != errcode.InvalidRequest || !strings.Contains(err.Error(), expectedMessage) {
		t.Fatalf("expected an invalid-request error with %q, got %T: %v", expectedMessage, err, err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// readExpectedAssets returns the assets that a release of the artifacts in directories must contain.
func readExpectedAssets(sharedRelease bool, directories ...string) map[string][]byte {
	files := map[string][]byte{}
	for _, directory := range directories {
		for _, path := range must(filepath.Glob(filepath.Join(directory, "*", "*.whl"))) {
			name := filepath.Base(path)
			files[name], files[name+".metadata"] = must(os.ReadFile(path)), must(wheel.ReadMetadata(path))
			for _, info := range []string{artifact.InfoJSON, artifact.InfoYAML} {
				asset := info
				if sharedRelease {
					asset = strings.TrimSuffix(name, "whl") + info
				}
				files[asset] = must(os.ReadFile(filepath.Join(filepath.Dir(path), info)))
			}
		}
	}
	return files
}

// assertComplete checks that release is published, contains exactly files, and lists its wheels in the notes.
func assertComplete(t *testing.T, release fakegithub.Release, files map[string][]byte) {
	t.Helper()
	if release.Draft || len(release.Assets) != len(files) || !maps.EqualFunc(release.ListFiles(), files, slices.Equal) {
		t.Errorf("expected a published release with %v, got %d assets in %v",
			slices.Sorted(maps.Keys(files)), len(release.Assets), summarizeReleases([]fakegithub.Release{release}))
	}
	for name := range files {
		if strings.HasSuffix(name, ".whl") && strings.Count(release.Body, "### `"+name) != 1 {
			t.Errorf("the notes do not list %s once:\n%s", name, release.Body)
		}
	}
}
