// Package download fetches files over HTTP, with retries and checksum verification.
package download

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"github.com/hashicorp/go-retryablehttp"

	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/safeurl"
)

// ErrChecksum is wrapped by the error of a download whose SHA-256 is not the expected one.
var ErrChecksum = errcode.Errorf(errcode.ChecksumMismatch, "checksum mismatch")

const (
	maxRetries    = 2
	minRetryDelay = 500 * time.Millisecond
	// maxRetryDelay also limits a server's Retry-After, since callers have other mirrors to try.
	maxRetryDelay = 10 * time.Second
)

var client = &retryablehttp.Client{
	HTTPClient: http.DefaultClient, ErrorHandler: retryablehttp.PassthroughErrorHandler,
	RetryMax: maxRetries, CheckRetry: shouldRetry,
	Backoff: func(_, _ time.Duration, attempt int, response *http.Response) time.Duration {
		return min(retryablehttp.DefaultBackoff(minRetryDelay, maxRetryDelay, attempt, response), maxRetryDelay)
	},
}

// FetchFile downloads fileURL to an executable file at path, and returns its SHA-256, which must equal
// expectedSHA256 unless that is empty. It replaces path atomically, and only on success.
func FetchFile(ctx context.Context, fileURL, path, expectedSHA256 string) (actualSHA256 string, err error) {
	err = fetchURL(ctx, fileURL, func(body io.Reader) error {
		return fsutil.WriteAtomically(path, func(file io.Writer) error {
			hash := sha256.New()
			if _, err := io.Copy(io.MultiWriter(file, hash), body); err != nil {
				return err
			}
			if actualSHA256 = hex.EncodeToString(hash.Sum(nil)); expectedSHA256 != "" && actualSHA256 != expectedSHA256 {
				return fmt.Errorf("%w: SHA-256 is %s, expected %s", ErrChecksum, actualSHA256, expectedSHA256)
			}
			return nil
		}, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o755))
	})
	return actualSHA256, err
}

// FetchPrefix returns the first maxBytes of fileURL.
func FetchPrefix(ctx context.Context, fileURL string, maxBytes int64) (data []byte, err error) {
	err = fetchURL(ctx, fileURL, func(body io.Reader) (err error) {
		data, err = io.ReadAll(io.LimitReader(body, maxBytes))
		return err
	})
	return data, err
}

// fetchURL calls readBody for each attempt that has the status 200, so that a truncated body is retried too.
func fetchURL(ctx context.Context, fileURL string, readBody func(io.Reader) error) (err error) {
	defer func() {
		if urlError, ok := errors.AsType[*url.Error](err); ok { // its text repeats the URL, unredacted
			err = urlError.Err
		}
		if err != nil {
			err = fmt.Errorf("GET %s: %w", safeurl.Redact(fileURL), err)
		}
	}()
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, fileURL, nil)
	if err != nil {
		return err
	}
	request.SetResponseHandler(func(response *http.Response) error {
		if response.StatusCode != http.StatusOK {
			return nil
		}
		return readBody(response.Body)
	})
	response, err := client.Do(request)
	if response != nil {
		defer response.Body.Close()
	}
	if err == nil && response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return err
}

// shouldRetry excludes checksum mismatches and local file errors from the default policy.
func shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if _, isFileError := errors.AsType[*fs.PathError](err); isFileError || errors.Is(err, ErrChecksum) {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}
