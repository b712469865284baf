package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"tfwheel/matrix"
	"tfwheel/pipeline/errcode"
)

const catalogueTimeout = 2 * time.Minute

// pageSuffixPattern matches the path of a page within a site, which users often pass instead of the site's URL.
var pageSuffixPattern = regexp.MustCompile(`/(simple/[^/]+/?|index\.html|catalogue\.json)$`)

// loadIndex reads the index at source, a URL or a directory. The URLs of entries are relative to baseURL.
func loadIndex(ctx context.Context, rules *matrix.Rules, source string) (entries []Entry, baseURL *url.URL, err error) {
	source = strings.TrimSpace(source)
	if !strings.Contains(source, "://") {
		return loadDirectory(ctx, rules, source)
	}
	parsed, err := url.Parse(source)
	switch {
	case err == nil && parsed.Scheme == "file":
		return loadDirectory(ctx, rules, parsed.Path)
	case err != nil || !isHTTPURL(parsed):
		return nil, nil, errcode.Invalidf("invalid index: use a directory or an https:// URL")
	}
	baseURL = &url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: strings.TrimSuffix(pageSuffixPattern.ReplaceAllString(parsed.Path, ""), "/") + "/"}
	entries, err = fetchCatalogue(ctx, baseURL, parsed.User)
	return entries, baseURL, err
}

// fetchCatalogue takes credentials separately from baseURL, so that they appear in no message or command.
func fetchCatalogue(ctx context.Context, baseURL *url.URL, credentials *url.Userinfo) ([]Entry, error) {
	ctx, cancel := context.WithTimeout(ctx, catalogueTimeout)
	defer cancel()
	catalogueURL := baseURL.String() + CatalogueName
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, catalogueURL, nil)
	if err != nil {
		return nil, err
	}
	if credentials != nil {
		password, _ := credentials.Password()
		request.SetBasicAuth(credentials.Username(), password)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return nil, errcode.Invalidf("%s was not found: use the URL of a site that `tfwheel index` wrote", catalogueURL)
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("%s: %s", catalogueURL, response.Status)
	}
	entries, err := decodeCatalogue(response.Body)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", catalogueURL, err)
	}
	return entries, nil
}

// loadDirectory reads a site, or else a directory of wheels or artifacts.
func loadDirectory(ctx context.Context, rules *matrix.Rules, directory string) ([]Entry, *url.URL, error) {
	directory, err := filepath.Abs(directory)
	if err != nil {
		return nil, nil, err
	}
	if siteDirectory := pageSuffixPattern.ReplaceAllString(directory, ""); !isMissing(filepath.Join(siteDirectory, CatalogueName)) {
		entries, err := readSite(siteDirectory)
		return entries, newFileURL(siteDirectory + "/"), err
	}
	c := &collector{rules: rules}
	if err := c.readDirectory(ctx, directory, nil); err != nil {
		return nil, nil, err
	}
	if len(c.entries) == 0 {
		return nil, nil, c.newNoWheelsError(directory)
	}
	for index, entry := range c.entries {
		c.entries[index].URL = "file://" + escapePath(entry.sourcePath)
	}
	return c.entries, newFileURL(directory + "/"), nil
}

func newFileURL(path string) *url.URL { return &url.URL{Scheme: "file", Path: path} }

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
