package artifact

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tfwheel/pipeline/fsutil"
)

// WriteSums writes the checksums of the files in dir, in the format of sha256sum. It must be the last write,
// because the file marks dir as complete.
func WriteSums(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, entry := range entries {
		if entry.Name() == SumsFile {
			continue
		}
		file, err := fsutil.HashFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%s  %s\n", file.SHA256, entry.Name())
	}
	return os.WriteFile(filepath.Join(dir, SumsFile), []byte(sums.String()), 0o644)
}

// VerifySums returns the SHA-256 of each listed file by name. Its error names every listed file that is
// missing or modified, and every required file that is not listed.
func VerifySums(dir string, required ...string) (map[string]string, error) {
	listing, err := os.ReadFile(filepath.Join(dir, SumsFile))
	if err != nil {
		return nil, err
	}
	sums := map[string]string{}
	var errs []error
	for line := range strings.Lines(string(listing)) {
		expected, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s has an invalid line: %q", SumsFile, line)
		}
		file, err := fsutil.HashFile(filepath.Join(dir, name))
		if err == nil && file.SHA256 != expected {
			err = fmt.Errorf("%s has changed since it was built: its SHA-256 does not match %s", name, SumsFile)
		}
		sums[name], errs = expected, append(errs, err)
	}
	for _, name := range required {
		if sums[name] == "" {
			errs = append(errs, fmt.Errorf("%s does not list %s", SumsFile, name))
		}
	}
	return sums, errors.Join(errs...)
}
