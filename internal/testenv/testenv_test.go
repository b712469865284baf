package testenv

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestInstallRunsOnceAndDiscardsFailedAttempt(t *testing.T) {
	t.Setenv("TFWHEEL_TOOLS", t.TempDir())
	_, err := installOnce("tool", func(dir string) error {
		return errors.Join(os.Mkdir(dir, 0o755), io.ErrUnexpectedEOF)
	})
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Fatalf("the failed attempt returned %v", err)
	}

	var populateCount atomic.Int32
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			_, err := installOnce("tool", func(dir string) error {
				populateCount.Add(1)
				return os.Mkdir(dir, 0o755)
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	if populateCount.Load() != 1 {
		t.Errorf("populate was called %d times, expected 1", populateCount.Load())
	}
}

func TestConvertEggRequires(t *testing.T) {
	actual := convertEggRequires("six>=1.10\n\n[:python_version<'3']\nenum34\n\n[test]\npytest\n\n[docs:os_name=='nt']\nsphinx\n")
	if expected := "Requires-Dist: six>=1.10\nRequires-Dist: enum34; python_version<'3'\n"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestIndex(t *testing.T) {
	const wheel = "absl_py-1.0-py3-none-any.whl"
	dir := t.TempDir()
	metadata := map[string]string{"METADATA": "Name: absl-py\nRequires-Python: >=3.6\n"}
	if err := writeWheel(filepath.Join(dir, wheel), "absl_py-1.0.dist-info", nil, metadata); err != nil {
		t.Fatal(err)
	}
	for path, expected := range map[string]string{
		"/":                        `href="absl-py/"`,
		"/simple/":                 `href="absl-py/"`,
		"/absl-py/":                `href="` + wheel + `" data-requires-python="&gt;=3.6"`,
		"/simple/absl-py/" + wheel: "absl_py-1.0.dist-info/RECORD",
		"/simple/numpy/":           "404",
	} {
		response := httptest.NewRecorder()
		NewIndexHandler(dir).ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
		if !strings.Contains(response.Body.String(), expected) {
			t.Errorf("GET %s returned %q, expected it to contain %q", path, response.Body, expected)
		}
	}
}
