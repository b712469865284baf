package publish

import (
	"fmt"
	"strings"
)

// Result describes the changes that Publish made, or would make in a dry run.
type Result struct {
	Repo     string    `json:"repo"`
	DryRun   bool      `json:"dry_run,omitempty"`
	Releases []Release `json:"releases"`
	// Failed names the builds that were skipped because they failed.
	Failed []string `json:"failed,omitempty"`
}

// Release is one release, with the assets of the published artifacts.
type Release struct {
	Tag        string `json:"tag"`
	Title      string `json:"title"`
	URL        string `json:"url,omitempty"`
	Draft      bool   `json:"draft"`
	Prerelease bool   `json:"prerelease"`
	Files      []File `json:"files"`
}

// File is an asset of a release.
type File struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	URL    string `json:"url"` // valid after the release is published
	// Uploaded is false for an asset that already existed.
	Uploaded bool `json:"uploaded"`
}

func (p *publisher) buildResult(failedBuilds []string) Result {
	result := Result{Repo: p.client.FullName(), DryRun: p.options.DryRun, Failed: failedBuilds}
	for _, t := range p.targets {
		release := Release{Tag: t.tag, Title: t.title, Draft: p.options.Draft, Prerelease: p.options.Prerelease}
		if remote := t.release; remote != nil {
			release.Title, release.URL = remote.GetName(), remote.HTMLURL
			release.Draft, release.Prerelease = remote.Draft && p.options.Draft, remote.Prerelease || remote.Draft && p.options.Prerelease
		}
		for _, file := range t.listFiles() {
			release.Files = append(release.Files, File{
				Name: file.Name, Size: file.Size, SHA256: file.SHA256, URL: p.client.FormatDownloadURL(t.tag, file.Name),
				Uploaded: file.uploaded || !t.containsFile(file),
			})
		}
		result.Releases = append(result.Releases, release)
	}
	return result
}

// String lists each release and its assets.
func (r Result) String() string {
	var lines []string
	published, drafted, uploaded := "Published", "Drafted", "uploaded"
	if r.DryRun {
		published, drafted, uploaded = "Would publish", "Would draft", "would upload"
	}
	for _, release := range r.Releases {
		action := published
		if release.Draft {
			action = drafted
		}
		lines = append(lines, fmt.Sprintf("%s %s (%s) in %s", action, release.Tag, release.Title, r.Repo))
		for _, file := range release.Files {
			state := "already there"
			if file.Uploaded {
				state = uploaded
			}
			lines = append(lines, fmt.Sprintf("  %-13s  %s", state, file.Name))
		}
		if release.URL != "" {
			lines = append(lines, "  "+release.URL)
		}
	}
	if len(r.Failed) > 0 {
		lines = append(lines, "Skipped failed builds: "+strings.Join(r.Failed, ", "))
	}
	return strings.Join(lines, "\n")
}
