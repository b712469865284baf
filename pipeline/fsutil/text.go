package fsutil

import (
	"io"
	"os"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewTextDecoder converts text that starts with a UTF-8 or UTF-16 byte order mark to UTF-8 without one.
// It copies all other input unchanged.
func NewTextDecoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// DecodeText applies NewTextDecoder to data.
func DecodeText(data []byte) []byte {
	text, _, _ := transform.Bytes(NewTextDecoder(), data) // invalid UTF-16 is replaced, not reported
	return text
}

// IsScript reports whether the file at path starts with "#!".
func IsScript(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	magic, err := io.ReadAll(io.LimitReader(file, 2))
	return string(magic) == "#!", err
}

// MustParseYAML parses an embedded data file, in which an error is a programming error.
func MustParseYAML[T any](data []byte) (value T) {
	if err := yaml.Unmarshal(data, &value); err != nil {
		panic(err)
	}
	return value
}
