package wheel

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"tfwheel/pipeline/wheel/wheeltest"
)

const smallName = "a-1-py3-none-any.whl"

// createHeaderOnlyZip returns an archive with count member headers and no data.
func createHeaderOnlyZip(t *testing.T, count int, createHeader func(i int) zip.FileHeader) []byte {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for i := range count {
		if _, err := archive.CreateRaw(new(createHeader(i))); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func TestOpenRejectsInvalidArchives(t *testing.T) {
	createWheelWith := func(path string) []byte { return wheeltest.New(smallName, wheeltest.Files{path: "x"}).Zip(t) }
	intact := createWheelWith("a.py")
	for name, c := range map[string]struct {
		data     []byte
		expected string
	}{
		"empty":            {nil, "truncated, or not a wheel"},
		"truncated":        {intact[:len(intact)-30], "truncated, or not a wheel"},
		"an error page":    {[]byte("<html>Not Found</html>"), "truncated, or not a wheel"},
		"another zip":      {wheeltest.Files{"a.txt": ""}.Zip(t), "no .dist-info"},
		"two wheels":       {createWheelWith("b-1.dist-info/METADATA"), "both"},
		"a parent path":    {createWheelWith("a/../../b"), "not a normalized relative path"},
		"an absolute path": {createWheelWith("/b"), "not a normalized relative path"},
		"a Windows path":   {createWheelWith(`..\b`), "not a normalized relative path"},
		"a duplicate name": {createHeaderOnlyZip(t, 2, func(int) zip.FileHeader { return zip.FileHeader{Name: "a"} }), "twice"},
		"too much data": {
			createHeaderOnlyZip(t, 2, func(i int) zip.FileHeader { return zip.FileHeader{Name: fmt.Sprint(i), UncompressedSize64: 17 << 30} }),
			"limit of 32 GiB",
		},
		"overlapping data": {
			createHeaderOnlyZip(t, 9, func(i int) zip.FileHeader { return zip.FileHeader{Name: fmt.Sprint(i), CompressedSize64: 400} }),
			"exceeds the file size",
		},
		"too many files": {
			createHeaderOnlyZip(t, maxMembers+1, func(i int) zip.FileHeader { return zip.FileHeader{Name: fmt.Sprint(i)} }),
			"limit of 200000",
		},
		"a large central directory": {
			createHeaderOnlyZip(t, 600, func(i int) zip.FileHeader {
				return zip.FileHeader{Name: fmt.Sprint(i), Comment: strings.Repeat("x", 60_000)}
			}),
			"limit of 32 MiB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Open(wheeltest.Save(t, smallName, c.data))
			if err == nil || !strings.Contains(err.Error(), c.expected) || !strings.Contains(err.Error(), smallName) {
				t.Errorf("got %v, expected %q and the file name", err, c.expected)
			}
		})
	}
}

func TestOpenRejectsAnOversizedFile(t *testing.T) {
	path := wheeltest.Save(t, smallName, nil)
	if err := os.Truncate(path, maxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "limit of 8 GiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte("\"a,b\",sha256=x,1\r\nRECORD,,\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		record, err := parseRecord(data)
		if err != nil {
			return
		}
		encoded, err := record.encode()
		if err != nil {
			t.Fatal(err)
		}
		// CSV reads a quoted CR LF as LF, and no path in a wheel has either.
		if decoded, err := parseRecord(encoded); !bytes.Contains(encoded, []byte("\r")) && (err != nil || !maps.Equal(record, decoded)) {
			t.Errorf("%q round-tripped to %q, %v", record, decoded, err)
		}
	})
}
