package github

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	gogithub "github.com/google/go-github/v93/github"
)

// maxInMemoryBytes limits the size of a build_info or METADATA asset.
const maxInMemoryBytes = 32 << 20

// Assets are the assets of one release.
type Assets []*Asset

// Find returns the asset with name in any state, or nil.
func (a Assets) Find(name string) *Asset {
	if index := slices.IndexFunc(a, func(asset *Asset) bool { return asset.GetName() == name }); index >= 0 {
		return a[index]
	}
	return nil
}

// FindComplete returns the asset with name if its upload is complete, or nil.
func (a Assets) FindComplete(name string) *Asset {
	if asset := a.Find(name); IsComplete(asset) {
		return asset
	}
	return nil
}

// IsComplete reports whether the upload of asset has finished. asset may be nil.
func IsComplete(asset *Asset) bool { return asset.GetState() == "uploaded" }

// GetSHA256 returns "" if GitHub has no digest of asset, as for uploads before June 2025.
func GetSHA256(asset *Asset) string {
	if checksum, ok := strings.CutPrefix(asset.GetDigest(), "sha256:"); ok {
		return checksum
	}
	return ""
}

// ListAssets includes incomplete uploads, which Release.Assets may omit.
func (c *Client) ListAssets(ctx context.Context, releaseID int64) (Assets, error) {
	return c.collectPages(c.retrying.Repositories.ListReleaseAssetsIter(ctx, c.owner, c.repo, releaseID, largestPage))
}

// DeleteAsset succeeds if asset does not exist.
func (c *Client) DeleteAsset(ctx context.Context, asset *Asset) error {
	_, err := c.retrying.Repositories.DeleteReleaseAsset(ctx, c.owner, c.repo, asset.GetID())
	return ignoreNotFound(c.unwrapError(err))
}

// AssetSpec is the expected state of an asset.
type AssetSpec struct {
	Name, MediaType string
	Size            int64
	SHA256          string
}

// UploadAsset streams content, and deletes the asset unless its name, size and digest match expected.
//
// It makes one attempt, because it is not idempotent. Call it from Retry, and inspect the existing asset
// before a retry: a name conflict counts as transient, since a failed attempt or another job may cause it.
func (c *Client) UploadAsset(ctx context.Context, release *Release, expected AssetSpec, content io.Reader) error {
	operation := "upload " + expected.Name
	var asset *Asset
	err := c.runAttempt(ctx, operation, expected.Size, func(ctx context.Context) (response *gogithub.Response, err error) {
		options := &gogithub.UploadOptions{Name: expected.Name, MediaType: expected.MediaType}
		asset, response, err = c.singleAttempt.Repositories.UploadReleaseAssetFromRelease(ctx, release, options, content, expected.Size)
		return response, err
	})
	if failure, ok := errors.AsType[*requestError](err); ok && IsAlreadyExists(err) {
		failure.transient = true
	}
	if err != nil {
		return err
	}
	if equal, err := c.HasContent(ctx, asset, expected); err != nil || equal && asset.GetName() == expected.Name {
		return err
	}
	if err := c.DeleteAsset(ctx, asset); err != nil {
		return err
	}
	if asset != nil && asset.GetName() != expected.Name {
		return fmt.Errorf("%s: GitHub renamed the asset to %s, so it was deleted", operation, asset.GetName())
	}
	return &requestError{operation: operation, message: "the stored content differs from the artifact", transient: true}
}

// HasContent compares the size and SHA-256 of asset with expected. It downloads asset only if GitHub has no digest.
func (c *Client) HasContent(ctx context.Context, asset *Asset, expected AssetSpec) (equal bool, err error) {
	if !IsComplete(asset) || int64(asset.GetSize()) != expected.Size {
		return false, nil
	}
	checksum := GetSHA256(asset)
	if checksum == "" {
		checksum, err = c.streamAsset(ctx, asset, func() (io.Writer, error) { return io.Discard, nil })
	}
	return checksum == expected.SHA256, err
}

// ReadAsset returns the content of a small asset, such as a build_info.
func (c *Client) ReadAsset(ctx context.Context, asset *Asset) ([]byte, error) {
	if asset.GetSize() > maxInMemoryBytes {
		return nil, fmt.Errorf("asset %s has %d bytes, which exceeds the limit of %d MiB", asset.GetName(), asset.GetSize(), maxInMemoryBytes>>20)
	}
	var content bytes.Buffer
	_, err := c.streamAsset(ctx, asset, func() (io.Writer, error) {
		content.Reset()
		return &content, nil
	})
	return content.Bytes(), err
}

// DownloadAsset writes asset to file, and returns its SHA-256.
func (c *Client) DownloadAsset(ctx context.Context, asset *Asset, file *os.File) (string, error) {
	c.Log.Printf("downloading %s (%.1f MiB)", asset.GetName(), float64(asset.GetSize())/(1<<20))
	return c.streamAsset(ctx, asset, func() (io.Writer, error) { return io.NewOffsetWriter(file, 0), file.Truncate(0) })
}

// streamAsset downloads and verifies asset, and returns its SHA-256. Each attempt calls
// resetDestination for an empty writer.
func (c *Client) streamAsset(ctx context.Context, asset *Asset, resetDestination func() (io.Writer, error)) (checksum string, err error) {
	operation, size := "download "+asset.GetName(), int64(asset.GetSize())
	err = c.Retry(ctx, func(bool) error {
		destination, err := resetDestination()
		if err != nil {
			return err
		}
		// Repositories.DownloadReleaseAsset cannot use the public URL.
		request, err := c.singleAttempt.NewRequest(ctx, http.MethodGet, c.selectDownloadURL(asset), nil)
		if err != nil {
			return err
		}
		request.Header.Set("Accept", "application/octet-stream")
		return c.runAttempt(ctx, operation, size, func(ctx context.Context) (*gogithub.Response, error) {
			response, err := c.singleAttempt.BareDo(request.WithContext(ctx))
			if err != nil {
				return response, err
			}
			defer response.Body.Close()
			hash := sha256.New()
			byteCount, err := io.Copy(io.MultiWriter(destination, hash), io.LimitReader(response.Body, size+1))
			checksum = fmt.Sprintf("%x", hash.Sum(nil))
			if expected := GetSHA256(asset); err == nil && (byteCount != size || expected != "" && expected != checksum) {
				err = errors.New("the content does not match the size or digest that GitHub reports")
			}
			return response, err
		})
	})
	return checksum, err
}

// selectDownloadURL defaults to the API, which also serves drafts and private repositories. An
// Enterprise server may require a login at the public URL even for a public repository.
func (c *Client) selectDownloadURL(asset *Asset) string {
	if c.options.PublicDownloads && !c.private && (!c.HasToken() || c.webURL.Host == publicHost) {
		return asset.GetBrowserDownloadURL()
	}
	return fmt.Sprintf("repos/%s/releases/assets/%d", c.FullName(), asset.GetID())
}
