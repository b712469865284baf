package bazel

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/errcode"
)

func hashText(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func serveFiles(t *testing.T, files map[string]string) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		content, found := files[request.URL.Path]
		if !found {
			writer.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(writer, content)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestDownloadVerifiesAndCaches(t *testing.T) {
	const executable = "#!/bin/sh\necho bazel 5.4.1\n"
	var installer strings.Builder
	installer.WriteString("#!/bin/sh\nexit 1\n")
	archive := zip.NewWriter(&installer)
	testenv.Must(io.WriteString(testenv.Must(archive.Create("bazel-real"))(t), executable))(t)
	testenv.Must(archive, archive.Close())(t)

	for name, release := range map[string]spec.Bazel{
		"bazel":        {Version: "5.4.1"},
		"installer.sh": {Version: "5.4.1", Installer: true, SHA256: hashText(installer.String())},
	} {
		server := serveFiles(t, map[string]string{
			"/mirror/5.4.1/bazel": executable, "/mirror/5.4.1/bazel.sha256": hashText(executable) + "  bazel\n",
			"/mirror/5.4.1/installer.sh": installer.String(),
		})
		release.URLs = []string{server.URL + "/missing/" + name}
		store := cache.Cache(t.TempDir())
		for range 2 {
			path := testenv.Must(Download(t.Context(), store, release, server.URL+"/mirror/", io.Discard))(t)
			if version, err := ReadVersion(t.Context(), path, t.TempDir()); version != "5.4.1" {
				t.Errorf("%s: got the version %q, error %v", name, version, err)
			}
			server.Close() // the second call must be a cache hit
		}
	}
}

func TestDownloadErrorCodes(t *testing.T) {
	server := serveFiles(t, map[string]string{"/corrupt": "corrupt"})
	for path, expected := range map[string]errcode.Code{"/missing": errcode.BazelDownload, "/corrupt": errcode.ChecksumMismatch} {
		release := spec.Bazel{Version: "5.4.1", SHA256: hashText("bazel"), URLs: []string{server.URL + "/first", server.URL + path}}
		_, err := Download(t.Context(), cache.Cache(t.TempDir()), release, "", io.Discard)
		if errcode.Of(err) != expected || !strings.Contains(fmt.Sprint(err), server.URL+path) {
			t.Errorf("%s: got %s, expected %s: %v", path, errcode.Of(err), expected, err)
		}
	}
}

func TestDownloadsTriesEachMirrorOnce(t *testing.T) {
	files := map[string]string{}
	server := serveFiles(t, files)
	origin := strings.TrimPrefix(server.URL, "http://") + "/a.tgz"
	files["/stale/"+origin], files["/current/"+origin] = "stale", "current"
	newDownloads := func() *Downloads {
		mirrors := []string{server.URL + "/empty", server.URL + "/stale", server.URL + "/current"}
		return &Downloads{Cache: t.TempDir(), ScratchDir: t.TempDir(), Mirrors: mirrors, Log: io.Discard}
	}

	downloads := newDownloads()
	for _, expected := range []string{"stale", "current", ""} {
		downloads.RecordFailedURL("ERROR: Error downloading [http://" + origin + "] to /a.tgz")
		fetchedAny := downloads.RetryFromMirrors(t.Context())
		if data, _ := os.ReadFile(downloads.Path(hashText(expected))); string(data) != expected || fetchedAny != (expected != "") {
			t.Errorf("RetryFromMirrors = %t, and the cache contains %q; expected %q", fetchedAny, data, expected)
		}
	}

	downloads = newDownloads()
	err := downloads.Prefetch(t.Context(), spec.Download{URLs: []string{"http://" + origin}, SHA256: hashText("current")})
	if data, _ := os.ReadFile(downloads.Path(hashText("current"))); err != nil || string(data) != "current" {
		t.Errorf("Prefetch stored %q, error %v", data, err)
	}
}
