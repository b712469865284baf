package bazel

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/download"
)

// defaultMirrors each serve a file under the host and path of its original URL.
//
//go:embed mirrors.txt
var defaultMirrors string

var (
	failedDownload   = regexp.MustCompile(`Error downloading \[([^\]]+)\]`)
	failedRepository = regexp.MustCompile(`fetch of repository '@*([\w.+~-]+)'|no such package '@+([\w.+~-]+)//`)
)

// ParseFailedRepository returns the external repository whose fetch a line of Bazel's output reports as failed, or "".
func ParseFailedRepository(line string) string {
	if match := failedRepository.FindStringSubmatch(line); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// Downloads fills Bazel's repository cache with the files that Bazel cannot download. A file is stored under
// its own hash and Bazel looks up only the pinned hash, so no mirror can change what is built.
type Downloads struct {
	Cache      string
	ScratchDir string   // on the same file system as Cache
	Mirrors    []string // if set, they replace defaultMirrors
	Log        io.Writer

	failedURLLists []string            // comma-separated, as Bazel prints them
	untriedURLs    map[string][]string // by failed URL list
}

// Prefetch downloads an archive from URLs that the source tree does not list.
func (d *Downloads) Prefetch(ctx context.Context, archive spec.Download) error {
	if _, err := os.Stat(d.Path(archive.SHA256)); err == nil {
		return nil
	}
	var failures []error
	for _, url := range d.listCandidateURLs(archive.URLs) {
		err := d.fetchIntoCache(ctx, url, archive.SHA256)
		if err == nil {
			return nil
		}
		failures = append(failures, err)
	}
	return errors.Join(append(failures, fmt.Errorf("no URL served a file with the SHA-256 %s", archive.SHA256))...)
}

// RecordFailedURL records the URLs of a failed download, if line reports one.
func (d *Downloads) RecordFailedURL(line string) {
	if match := failedDownload.FindStringSubmatch(line); match != nil && !slices.Contains(d.failedURLLists, match[1]) {
		d.failedURLLists = append(d.failedURLLists, match[1])
	}
}

// RetryFromMirrors fetches each download that failed since its last call from an untried URL, and reports
// whether it added a file to the cache.
func (d *Downloads) RetryFromMirrors(ctx context.Context) (fetchedAny bool) {
	if d.untriedURLs == nil {
		d.untriedURLs = map[string][]string{}
	}
	for _, urlList := range d.failedURLLists {
		urls, isRepeated := d.untriedURLs[urlList]
		if !isRepeated {
			urls = d.listCandidateURLs(strings.Split(urlList, ", "))
		}
		for fetched := false; len(urls) > 0 && !fetched; urls = urls[1:] {
			err := d.fetchIntoCache(ctx, urls[0], "")
			if fetched = err == nil; fetched {
				fetchedAny = true
				fmt.Fprintln(d.Log, "INFO: tfwheel fetched", urls[0])
			} else {
				fmt.Fprintln(d.Log, "INFO: tfwheel's download failed too:", err)
			}
		}
		d.untriedURLs[urlList] = urls
	}
	d.failedURLLists = nil
	return fetchedAny
}

// listCandidateURLs returns the mirrors' URLs and then urls, which may have failed only because Bazel's JVM
// supports neither current TLS versions nor the site's CA.
func (d *Downloads) listCandidateURLs(urls []string) (candidates []string) {
	defaults := strings.Fields(defaultMirrors)
	mirrors := d.Mirrors
	if len(mirrors) == 0 {
		mirrors = defaults
	}
	for _, mirror := range mirrors {
		for _, url := range urls {
			for _, defaultMirror := range defaults {
				url = strings.Replace(url, strings.TrimPrefix(defaultMirror, "https://")+"/", "", 1)
			}
			_, origin, _ := strings.Cut(url, "://")
			candidates = append(candidates, strings.TrimSuffix(mirror, "/")+"/"+origin)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(candidates, urls...), func(url string) (isDuplicate bool) {
		isDuplicate, seen[url] = seen[url], true
		return isDuplicate
	})
}

// Path returns the path in the repository cache of the file with the hash sha256.
func (d *Downloads) Path(sha256 string) string {
	return filepath.Join(d.Cache, "content_addressable", "sha256", sha256, "file")
}

// fetchIntoCache stores url under its hash, which must equal expectedSHA256 unless that is empty.
func (d *Downloads) fetchIntoCache(ctx context.Context, url, expectedSHA256 string) error {
	downloadPath := filepath.Join(d.ScratchDir, "download")
	sha256, err := download.FetchFile(ctx, url, downloadPath, expectedSHA256)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(d.Path(sha256)), 0o755), os.Rename(downloadPath, d.Path(sha256)))
}
