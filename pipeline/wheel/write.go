package wheel

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/flate"

	"tfwheel/pipeline/fsutil"
)

func writeZip(w io.Writer, members []member) error {
	buffered := bufio.NewWriterSize(w, 1<<20)
	archive, buffer := zip.NewWriter(buffered), make([]byte, 1<<20)
	for _, m := range members {
		if err := m.write(archive, buffer); err != nil {
			return fmt.Errorf("%q: %w", m.name, err)
		}
	}
	return errors.Join(archive.Close(), buffered.Flush())
}

const (
	zipEpoch   = 1<<5 | 1 // 1 January 1980, as an MS-DOS date
	zipVersion = 20       // 2.0, which has deflate
	zipUTF8    = 1 << 11
)

func (m member) write(archive *zip.Writer, buffer []byte) error {
	header := &zip.FileHeader{Name: m.name, CreatorVersion: zipVersion, ReaderVersion: zipVersion, Flags: zipUTF8}
	header.ModifiedDate = zipEpoch //nolint:staticcheck // CreateRaw ignores Modified
	var raw io.Reader
	var err error
	mode := fs.FileMode(0o644)
	if source := m.source; source != nil {
		header.Method, header.CRC32 = source.Method, source.CRC32
		header.CompressedSize64, header.UncompressedSize64 = source.CompressedSize64, source.UncompressedSize64
		if source.Mode()&0o111 != 0 {
			mode = 0o755
		}
		raw, err = source.OpenRaw()
	} else {
		raw, err = compressContent(header, m.content)
	}
	if err != nil {
		return err
	}
	header.SetMode(mode)
	w, err := archive.CreateRaw(header)
	if err != nil {
		return err
	}
	copiedBytes, err := io.CopyBuffer(w, raw, buffer)
	if err == nil && uint64(copiedBytes) != header.CompressedSize64 {
		return io.ErrUnexpectedEOF
	}
	return err
}

// compressContent deflates content, and sets the method, checksum and sizes in header.
func compressContent(header *zip.FileHeader, content []byte) (io.Reader, error) {
	var compressed bytes.Buffer
	w, err := flate.NewWriter(&compressed, flate.DefaultCompression)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(content)
	err = errors.Join(err, w.Close())
	header.Method, header.CRC32 = zip.Deflate, crc32.ChecksumIEEE(content)
	header.CompressedSize64, header.UncompressedSize64 = uint64(compressed.Len()), uint64(len(content))
	return &compressed, err
}

// writeZipFile creates or replaces path atomically.
func writeZipFile(path string, members []member) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return fsutil.WriteAtomically(path, func(file io.Writer) error { return writeZip(file, members) },
		renameio.WithTempDir(dir), renameio.WithStaticPermissions(0o644))
}
