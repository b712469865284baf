// Package wheeltest creates small wheels for tests. It shares no code with package wheel, so that it can test that package.
package wheeltest

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Files maps each path in a wheel to its content.
type Files map[string]string

// New returns the files of a valid wheel with the given name: contents, and a .dist-info directory whose
// METADATA has the extra fields, such as "Requires-Dist: six".
func New(name string, contents Files, fields ...string) Files {
	parts := strings.Split(strings.TrimSuffix(name, ".whl"), "-")
	distInfo := parts[0] + "-" + parts[1] + ".dist-info/"
	fields = append([]string{"Metadata-Version: 2.1", "Name: " + parts[0], "Version: " + parts[1]}, fields...)
	files := Files{
		distInfo + "METADATA": strings.Join(fields, "\n") + "\n\nA description.\n",
		distInfo + "WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: " + strings.Join(parts[len(parts)-3:], "-") + "\n",
	}
	maps.Copy(files, contents)
	var record strings.Builder
	for path, content := range files { // unordered, as in the output of real tools
		sum := sha256.Sum256([]byte(content))
		fmt.Fprintf(&record, "\"%s\",sha256=%s,%d\n", path, base64.RawURLEncoding.EncodeToString(sum[:]), len(content))
	}
	files[distInfo+"RECORD"] = record.String() + distInfo + "RECORD,,\n"
	return files
}

// Zip returns a zip archive of the unmodified files.
func (f Files) Zip(t testing.TB) []byte {
	t.Helper()
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, path := range slices.Sorted(maps.Keys(f)) {
		w, err := archive.Create(path)
		requireNoError(t, err)
		_, err = io.WriteString(w, f[path])
		requireNoError(t, err)
	}
	requireNoError(t, archive.Close())
	return buffer.Bytes()
}

// Save writes data under name in a new temporary directory, and returns the path.
func Save(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	requireNoError(t, os.WriteFile(path, data, 0o644))
	return path
}

// Write saves a valid wheel in a new temporary directory, and returns its path.
func Write(t testing.TB, name string, contents Files, fields ...string) string {
	t.Helper()
	return Save(t, name, New(name, contents, fields...).Zip(t))
}

// Read returns the files of the wheel at path.
func Read(t testing.TB, path string) Files {
	t.Helper()
	archive, err := zip.OpenReader(path)
	requireNoError(t, err)
	defer archive.Close()
	files := Files{}
	for _, file := range archive.File {
		r, err := file.Open()
		requireNoError(t, err)
		content, err := io.ReadAll(r)
		requireNoError(t, err)
		files[file.Name] = string(content)
	}
	return files
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
