package download

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tfwheel/pipeline/errcode"
)

const (
	content = "content"
	// statusTruncated makes the server close the connection in the middle of the body.
	statusTruncated = 0
)

var contentSHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))

// startServer responds with statuses in order, and repeats the last. It disables the retry delay for the test.
func startServer(t *testing.T, statuses ...int) (fileURL string, requestCount *atomic.Int32) {
	requestCount = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, _ *http.Request) {
		if status := statuses[min(int(requestCount.Add(1)), len(statuses))-1]; status == statusTruncated {
			writer.Header().Set("Content-Length", "100")
		} else {
			writer.WriteHeader(status)
		}
		_, _ = io.WriteString(writer, content)
	}))
	backoff := client.Backoff
	client.Backoff = func(_, _ time.Duration, _ int, _ *http.Response) time.Duration { return 0 }
	t.Cleanup(func() { server.Close(); client.Backoff = backoff })
	return server.URL + "/file", requestCount
}

func TestFetchFile(t *testing.T) {
	for name, test := range map[string]struct {
		statuses             []int
		expectedSHA256       string
		expectedRequestCount int32
		expectedError        string
	}{
		"no checksum":       {[]int{200}, "", 1, ""},
		"transient errors":  {[]int{503, statusTruncated, 200}, contentSHA256, 3, ""},
		"not found":         {[]int{404}, "", 1, "404 Not Found"},
		"server error":      {[]int{502}, "", 3, "502 Bad Gateway"},
		"truncated":         {[]int{statusTruncated}, "", 3, "unexpected EOF"},
		"checksum mismatch": {[]int{200}, "0123", 1, "checksum mismatch: SHA-256 is " + contentSHA256 + ", expected 0123"},
	} {
		t.Run(name, func(t *testing.T) {
			fileURL, requestCount := startServer(t, test.statuses...)
			path := filepath.Join(t.TempDir(), "file")
			if err := os.WriteFile(path, []byte("previous"), 0o644); err != nil {
				t.Fatal(err)
			}
			actualSHA256, err := FetchFile(t.Context(), fileURL, path, test.expectedSHA256)
			expectedContent := content
			if test.expectedError != "" {
				expectedContent = "previous"
				if fmt.Sprint(err) != "GET "+fileURL+": "+test.expectedError {
					t.Errorf("got the error %v, expected %s", err, test.expectedError)
				}
			} else if err != nil || actualSHA256 != contentSHA256 {
				t.Errorf("got the SHA-256 %s, error %v", actualSHA256, err)
			}
			if (errcode.Of(err) == errcode.ChecksumMismatch) != (name == "checksum mismatch") {
				t.Errorf("got the code %s", errcode.Of(err))
			}
			data, _ := os.ReadFile(path)
			entries, _ := os.ReadDir(filepath.Dir(path))
			if string(data) != expectedContent || len(entries) != 1 || requestCount.Load() != test.expectedRequestCount {
				t.Errorf("content %q, directory %v, %d requests", data, entries, requestCount.Load())
			}
		})
	}
}

func TestLocalFileErrorIsNotRetried(t *testing.T) {
	fileURL, requestCount := startServer(t, 200)
	_, err := FetchFile(t.Context(), fileURL, filepath.Join(t.TempDir(), "missing", "file"), "")
	if !errors.Is(err, os.ErrNotExist) || requestCount.Load() != 1 {
		t.Errorf("got %v after %d requests", err, requestCount.Load())
	}
}

func TestFetchPrefix(t *testing.T) {
	fileURL, _ := startServer(t, 200)
	if data, err := FetchPrefix(t.Context(), fileURL, 4); err != nil || string(data) != content[:4] {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestCancellationErrorOmitsCredentials(t *testing.T) {
	fileURL, _ := startServer(t, 200)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := FetchPrefix(ctx, fileURL+"?token=SECRET", 1); !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), "SECRET") {
		t.Errorf("got %v", err)
	}
}

func TestRetryAfterIsLimited(t *testing.T) {
	response := &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"3600"}}}
	if delay := client.Backoff(0, 0, 0, response); delay != maxRetryDelay {
		t.Errorf("got a delay of %v, expected %v", delay, maxRetryDelay)
	}
}
