package options

import (
	"io"
	"os"
	"path/filepath"

	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/safeurl"
)

// maxFileBytes is far above the size of any real matrix, rules file, patch or CPU listing.
const maxFileBytes = 32 << 20

// Read returns the content of f. Any error is an invalid request.
func (f File) Read() ([]byte, error) {
	file, err := os.Open(string(f))
	if err != nil {
		return nil, errcode.Invalidf("%w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, errcode.Invalidf("%w", err)
	}
	if len(data) > maxFileBytes {
		return nil, errcode.Invalidf("%s is over the limit of %d MiB", f, maxFileBytes>>20)
	}
	return data, nil
}

// ReadText returns the content of f without a byte order mark.
func (f File) ReadText() (string, error) {
	data, err := f.Read()
	return string(fsutil.DecodeText(data)), err
}

// ReadPublicText is ReadText for a file that is copied into build_info or a bundle, so must contain no credentials.
func (f File) ReadPublicText() (string, error) {
	text, err := f.ReadText()
	if safeurl.ContainsCredentials(text) {
		return "", errcode.Invalidf("%s contains a URL with credentials, which would be logged and stored; remove them", f)
	}
	return text, err
}

// Name returns the last element of f.
func (f File) Name() string { return filepath.Base(string(f)) }
