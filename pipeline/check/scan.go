package check

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/sha512"
	"debug/elf"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"tfwheel/pipeline/parallel"
	"tfwheel/pipeline/wheel"
)

// member is the result of scanning one file in the wheel.
type member struct {
	path   string
	entry  wheel.Entry
	binary *binary // nil unless it is an ELF file
}

// hashAlgorithms are those that the wheel format allows in RECORD.
var hashAlgorithms = map[string]func() hash.Hash{"sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New}

// scanMembers decompresses each member once, in parallel, and returns the results in the order of archive.Files.
func scanMembers(archive *wheel.Archive, record wheel.Record) ([]member, error) {
	// Largest first: one library is most of the wheel, and determines the total time.
	files := slices.SortedFunc(slices.Values(archive.Files), func(a, b *zip.File) int { return cmp.Compare(b.UncompressedSize64, a.UncompressedSize64) })
	members, err := parallel.Map(files, min(runtime.GOMAXPROCS(0), 8), func(file *zip.File) (member, error) {
		return scanMember(archive, file, record[file.Name])
	})
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.path, b.path) })
	return members, err
}

func scanMember(archive *wheel.Archive, file *zip.File, recorded wheel.Entry) (member, error) {
	algorithm, _, _ := strings.Cut(recorded.Hash, "=")
	if hashAlgorithms[algorithm] == nil {
		algorithm = "sha256"
	}
	content, err := archive.OpenMember(file)
	if err != nil {
		return member{}, err
	}
	defer content.Close()
	digest := hashAlgorithms[algorithm]()
	parsed, err := readIfELF(file.Name, io.TeeReader(content, digest))
	if err != nil && !errors.Is(err, wheel.ErrCorrupt) {
		err = fmt.Errorf("cannot extract a library; set TMPDIR to a directory with more free space: %w", err)
	}
	return member{file.Name, wheel.NewEntry(algorithm, digest.Sum(nil), file.UncompressedSize64), parsed}, err
}

// readIfELF reads all of content, and returns nil unless it is an ELF file. It copies such a file to a
// temporary file, because parsing requires random access.
func readIfELF(path string, content io.Reader) (*binary, error) {
	magic, err := io.ReadAll(io.LimitReader(content, int64(len(elf.ELFMAG))))
	if err != nil {
		return nil, err
	}
	if string(magic) != elf.ELFMAG {
		_, err := io.Copy(io.Discard, content)
		return nil, err
	}
	file, err := os.CreateTemp("", "tfwheel-elf-")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := os.Remove(file.Name()); err != nil { // an unlinked file is deleted even after a crash
		return nil, err
	}
	if _, err := io.Copy(file, io.MultiReader(bytes.NewReader(magic), content)); err != nil {
		return nil, err
	}
	return readBinary(path, file), nil
}
