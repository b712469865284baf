// Package bundle reads and writes the output directory of `fetch`: every input that one Build requires
// offline. The Python packages are top-level files, so the directory also serves as their index.
package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
)

// FormatVersion is the version of the bundle that this release writes.
const FormatVersion = 1

// The files of a bundle, in addition to its wheels and SHA256SUMS.
const (
	ManifestFile = "bundle.json"
	// InputsFile contains the entries below. An archive preserves their symlinks and modes however it is copied.
	InputsFile   = "inputs.tar.zst"
	BuilderImage = "builder.tar"
	RuntimeImage = "runtime.tar"
)

// The entries of Inputs.
const (
	SourceDir    = "source"
	BazelFile    = "bazel"
	DownloadsDir = "downloads" // Bazel's repository cache
	// RepositoriesDir contains the fetched external repositories that Bazel does not cache, such as git and pip repositories.
	RepositoriesDir = "repositories"
)

// Manifest describes the build that a bundle was fetched for.
type Manifest struct {
	FormatVersion  int    `json:"format_version"`
	TfwheelVersion string `json:"tfwheel_version"`
	// Request is resolved again on the machine that uses the bundle, whose compiler and distro may differ.
	Request matrix.Request `json:"request"`
	Build   spec.Build     `json:"build"`
	Rules   []string       `json:"rules,omitempty"` // the text of each --rules file
	Image   string         `json:"image,omitempty"` // the reference that BuilderImage was exported from, with its digest
}

// Bundle is a directory whose checksums have been verified.
type Bundle struct {
	Manifest
	Dir string
	// Sums maps each file name to its SHA-256.
	Sums map[string]string
}

// Finalize writes manifest to dir, and then the checksum file, which marks the bundle as complete.
func Finalize(dir string, manifest Manifest) error {
	manifest.FormatVersion = FormatVersion
	text, err := json.MarshalIndent(manifest, "", "  ")
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, ManifestFile), append(text, '\n'), 0o644)); err != nil {
		return err
	}
	return artifact.WriteSums(dir)
}

// Open reads the bundle in dir. Its error names every file that is missing or modified.
func Open(dir string) (b Bundle, err error) {
	b.Dir = dir
	if b.Sums, err = artifact.VerifySums(dir, ManifestFile, InputsFile); err != nil {
		return b, fmt.Errorf("the bundle is incomplete or corrupt; copy or fetch it again: %w", err)
	}
	text, err := os.ReadFile(filepath.Join(dir, ManifestFile))
	if err := errors.Join(err, json.Unmarshal(text, &b.Manifest)); err != nil {
		return b, fmt.Errorf("%s: %w", ManifestFile, err)
	}
	if b.FormatVersion > FormatVersion {
		return b, fmt.Errorf("the bundle has format %d and this tfwheel reads up to %d: upgrade tfwheel", b.FormatVersion, FormatVersion)
	}
	return b, b.Build.Validate()
}
