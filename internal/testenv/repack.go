package testenv

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"encoding/base64"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	zipEpoch     = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
	metadataFile = regexp.MustCompile(`^[^/]+\.(dist-info/METADATA|egg-info/PKG-INFO|egg-info)$`)
	// Bytecode, the installer's records, and test suites, which would double the time to install NumPy.
	excludedFile = regexp.MustCompile(`\.pyc$|^[^/]+\.(dist|egg)-info(/|$)|/tests/test_[^/]*\.py$`)
)

// condaPackage is an installed package, as its record in conda-meta describes it.
type condaPackage struct {
	Files  []string `json:"files"`
	prefix string
	python string
}

func (p condaPackage) getSitePackages() string { return "lib/python" + p.python + "/site-packages/" }

// repackWheel writes the package into dir as a wheel, if it is a Python distribution.
func (p condaPackage) repackWheel(dir string) error {
	members := map[string]string{} // name in the wheel: file on disk
	var metadataPath string
	for _, file := range p.Files {
		name, ok := strings.CutPrefix(file, p.getSitePackages())
		switch {
		case ok && metadataFile.MatchString(name):
			metadataPath = filepath.Join(p.prefix, file)
		case ok && !excludedFile.MatchString(name) && p.isSitePackagesFile(file):
			members[name] = filepath.Join(p.prefix, file)
		}
	}
	if metadataPath == "" {
		return nil
	}
	metadata, err := readMetadata(metadataPath)
	if err != nil {
		return err
	}
	distributionName := strings.ReplaceAll(normalizeName(getMetadataField(metadata, "Name")), "-", "_") + "-" + getMetadataField(metadata, "Version")
	if entryPoints := filepath.Join(filepath.Dir(metadataPath), "entry_points.txt"); pathExists(entryPoints) {
		members[distributionName+".dist-info/entry_points.txt"] = entryPoints
	}

	// A virtual environment has the layout of a prefix, so conda's $ORIGIN paths resolve to its lib directory.
	libraries, compiled := p.findSharedLibraries(slices.Collect(maps.Values(members)))
	for name, file := range libraries {
		members[distributionName+".data/data/lib/"+name] = file
	}
	tag := p.getWheelTag(compiled)
	return writeWheel(filepath.Join(dir, distributionName+"-"+tag+".whl"), distributionName+".dist-info", members, map[string]string{
		"METADATA": metadata,
		"WHEEL":    fmt.Sprintf("Wheel-Version: 1.0\nGenerator: tfwheel-testenv\nRoot-Is-Purelib: %t\nTag: %s\n", !compiled, tag),
	})
}

// isSitePackagesFile is false for a symlink to a directory, or to a library outside site-packages, which
// findSharedLibraries adds if it is needed.
func (p condaPackage) isSitePackagesFile(file string) bool {
	target, _ := filepath.EvalSymlinks(filepath.Join(p.prefix, file))
	info, err := os.Stat(target)
	return err == nil && !info.IsDir() && strings.Contains(target, p.getSitePackages())
}

func (p condaPackage) getWheelTag(compiled bool) string {
	if !compiled {
		return "py" + p.python[:1] + "-none-any"
	}
	abiFlags := map[string]string{"2.7": "mu", "3.5": "m", "3.6": "m", "3.7": "m"}
	return fmt.Sprintf("cp%[1]s-cp%[1]s%[2]s-linux_x86_64", strings.ReplaceAll(p.python, ".", ""), abiFlags[p.python])
}

// findSharedLibraries returns the transitive dependencies of files in the prefix's lib directory, and
// reports whether any file is an ELF binary. libpython is excluded, because the interpreter provides it.
func (p condaPackage) findSharedLibraries(files []string) (libraries map[string]string, compiled bool) {
	libraries = map[string]string{}
	for i := 0; i < len(files); i++ {
		binary, err := elf.Open(files[i])
		if err != nil {
			continue
		}
		compiled = true
		needed, _ := binary.ImportedLibraries()
		_ = binary.Close()
		for _, name := range needed {
			file := filepath.Join(p.prefix, "lib", name)
			if libraries[name] == "" && pathExists(file) && !strings.HasPrefix(name, "libpython") {
				libraries[name] = file
				files = append(files, file)
			}
		}
	}
	return libraries, compiled
}

// readMetadata adds the requirements that an egg stores in requires.txt.
func readMetadata(file string) (string, error) {
	data, err := os.ReadFile(file)
	metadata := string(data)
	if err != nil || getMetadataField(metadata, "Requires-Dist") != "" {
		return metadata, err
	}
	requires, err := os.ReadFile(filepath.Join(filepath.Dir(file), "requires.txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return metadata, nil
	}
	_, rest, _ := strings.Cut(metadata, "\n")
	return "Metadata-Version: 2.1\n" + convertEggRequires(string(requires)) + rest, err
}

// convertEggRequires converts an egg's requires.txt, whose sections are [extra:marker], to Requires-Dist fields, without extras.
func convertEggRequires(requires string) string {
	var fields strings.Builder
	var extra, marker string
	for line := range strings.Lines(requires) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "["):
			extra, marker, _ = strings.Cut(strings.Trim(line, "[]"), ":")
		case line != "" && extra == "":
			fields.WriteString(strings.TrimSuffix("Requires-Dist: "+line+"; "+marker, "; ") + "\n")
		}
	}
	return fields.String()
}

// writeWheel packs files from disk, then metadataFiles in the distInfo directory, then RECORD.
func writeWheel(wheel, distInfo string, files, metadataFiles map[string]string) error {
	var packed, record bytes.Buffer
	archive, rows := zip.NewWriter(&packed), [][]string{{distInfo + "/RECORD", "", ""}}
	add := func(name string, mode fs.FileMode, data []byte) error {
		sum := sha256.Sum256(data)
		rows = append(rows, []string{name, "sha256=" + base64.RawURLEncoding.EncodeToString(sum[:]), strconv.Itoa(len(data))})
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: zipEpoch}
		header.SetMode(mode)
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		_, err = member.Write(data)
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		info, err := os.Stat(files[name])
		if err != nil {
			return err
		}
		data, err := os.ReadFile(files[name])
		if err := errors.Join(err, add(name, info.Mode(), data)); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(metadataFiles)) {
		if err := add(path.Join(distInfo, name), 0o644, []byte(metadataFiles[name])); err != nil {
			return err
		}
	}
	if err := csv.NewWriter(&record).WriteAll(rows); err != nil {
		return err
	}
	if err := errors.Join(add(distInfo+"/RECORD", 0o644, record.Bytes()), archive.Close()); err != nil {
		return err
	}
	return os.WriteFile(wheel, packed.Bytes(), 0o644)
}
