package wheel

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"
)

// The limits of an archive. A large CUDA wheel is 1 GiB, extracts to 3 GiB and has 15,000 files.
const (
	maxFileBytes         = 8 << 30
	maxUncompressedBytes = 32 << 30
	maxMembers           = 200_000
	// maxMetadataBytes limits the data that is read into memory: the central directory, and each file in .dist-info.
	maxMetadataBytes = 32 << 20
)

// Archive is an open wheel whose layout is safe to read and to extract.
type Archive struct {
	Name     Name
	DistInfo string      // the name of the .dist-info directory
	Files    []*zip.File // sorted by name, without directories
	file     *os.File
}

// Open rejects a file that is truncated, is not a wheel, contains a path outside its root or exceeds a limit.
// It reads only the central directory.
func Open(path string) (*Archive, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	a := &Archive{file: file}
	if a.Name, err = ParseName(path); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	if err := a.readMembers(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return a, nil
}

// Close closes the file.
func (a *Archive) Close() error { return a.file.Close() }

func (a *Archive) readMembers() error {
	info, err := a.file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > maxFileBytes {
		return fmt.Errorf("the file size of %d bytes exceeds the limit of %d GiB", info.Size(), maxFileBytes>>30)
	}
	entries, err := readCentralDirectory(a.file, info.Size())
	if err != nil {
		return err
	}
	if err := checkSizes(entries, uint64(info.Size())); err != nil {
		return err
	}
	slices.SortFunc(entries, func(x, y *zip.File) int { return strings.Compare(x.Name, y.Name) })
	for i, entry := range entries {
		name, isDir := strings.CutSuffix(entry.Name, "/")
		switch {
		case !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, "\\\x00\r\n"):
			return fmt.Errorf("member path %q is not a normalized relative path: do not install this wheel", entry.Name)
		case isDir:
			continue
		case i > 0 && entries[i-1].Name == name:
			return fmt.Errorf("member %q occurs twice: do not install this wheel", name)
		}
		a.Files = append(a.Files, entry)
	}
	return a.findDistInfo()
}

func (a *Archive) findDistInfo() error {
	for _, file := range a.Files {
		dir, _, nested := strings.Cut(file.Name, "/")
		if !nested || !strings.HasSuffix(dir, ".dist-info") || dir == a.DistInfo {
			continue
		}
		if a.DistInfo != "" {
			return fmt.Errorf("not a wheel: the archive contains both %q and %q", a.DistInfo, dir)
		}
		a.DistInfo = dir
	}
	if a.DistInfo == "" {
		return errors.New("not a wheel: the archive has no .dist-info directory")
	}
	return nil
}

func checkSizes(entries []*zip.File, fileSize uint64) error {
	if len(entries) > maxMembers {
		return fmt.Errorf("the member count %d exceeds the limit of %d", len(entries), maxMembers)
	}
	var compressedBytes, uncompressedBytes uint64
	for _, entry := range entries {
		if entry.UncompressedSize64 > maxUncompressedBytes-uncompressedBytes {
			return fmt.Errorf("the uncompressed size exceeds the limit of %d GiB", maxUncompressedBytes>>30)
		}
		if entry.CompressedSize64 > fileSize-compressedBytes {
			return errors.New("the members' compressed size exceeds the file size, so the wheel is corrupt: copy or download it again")
		}
		uncompressedBytes += entry.UncompressedSize64
		compressedBytes += entry.CompressedSize64
	}
	return nil
}

var errDirectoryTooLarge = fmt.Errorf("the central directory exceeds the limit of %d MiB", maxMetadataBytes>>20)

func readCentralDirectory(file io.ReaderAt, size int64) ([]*zip.File, error) {
	limited := &limitedReaderAt{ReaderAt: file, limit: maxMetadataBytes}
	reader, err := zip.NewReader(limited, size)
	if errors.Is(err, errDirectoryTooLarge) {
		return nil, errDirectoryTooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("truncated, or not a wheel: copy or download it again (%w)", err)
	}
	limited.limit = math.MaxInt64
	reader.RegisterDecompressor(zip.Deflate, newInflater)
	return reader.File, nil
}

// limitedReaderAt prevents archive/zip from loading an arbitrarily large central directory.
type limitedReaderAt struct {
	io.ReaderAt
	limit, readBytes int64
}

func (r *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if r.limit != math.MaxInt64 { // after the limit is removed, members are read concurrently
		if r.readBytes += int64(len(p)); r.readBytes > r.limit {
			return 0, errDirectoryTooLarge
		}
	}
	return r.ReaderAt.ReadAt(p, offset)
}

// inflater is a reusable decompressor: a wheel has thousands of small files.
type inflater struct {
	io.ReadCloser
	input *bufio.Reader
}

var inflaters = sync.Pool{New: func() any {
	input := bufio.NewReaderSize(nil, 256<<10)
	return &inflater{flate.NewReader(input), input}
}}

func newInflater(compressed io.Reader) io.ReadCloser {
	i := inflaters.Get().(*inflater)
	i.input.Reset(compressed)
	_ = i.ReadCloser.(flate.Resetter).Reset(i.input, nil) // never fails
	return i
}

func (i *inflater) Close() error {
	inflaters.Put(i)
	return nil
}

// ReadDistInfoFile returns a file from the .dist-info directory, such as "METADATA".
func (a *Archive) ReadDistInfoFile(name string) ([]byte, error) {
	name = a.DistInfo + "/" + name
	i, found := slices.BinarySearchFunc(a.Files, name, func(f *zip.File, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		return nil, fmt.Errorf("%s: not a wheel: %q is missing", a.file.Name(), name)
	}
	if a.Files[i].UncompressedSize64 > maxMetadataBytes {
		return nil, fmt.Errorf("%s: %q exceeds the limit of %d MiB", a.file.Name(), name, maxMetadataBytes>>20)
	}
	content, err := a.OpenMember(a.Files[i])
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

// ErrCorrupt is wrapped by every error in opening or reading a member. Its text follows the member's name.
var ErrCorrupt = errors.New("is corrupt: copy or download the wheel again")

// OpenMember returns the decompressed content of member. It may be called concurrently.
func (a *Archive) OpenMember(member *zip.File) (io.ReadCloser, error) {
	wrapError := func(err error) error {
		return fmt.Errorf("%s: %q %w (%w)", a.file.Name(), member.Name, ErrCorrupt, err)
	}
	content, err := member.Open()
	if err != nil {
		return nil, wrapError(err)
	}
	return memberReader{content, wrapError}, nil
}

type memberReader struct {
	io.ReadCloser
	wrapError func(error) error
}

func (r memberReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = r.wrapError(err)
	}
	return n, err
}
