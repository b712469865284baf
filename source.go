// Package tfwheel embeds tfwheel's own source, from which a Dagger engine builds the binary that
// runs inside builders. Neither a Dagger module nor a macOS command line can supply it themselves.
package tfwheel

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

// Source is all that `go build ./cmd/tfwheel` reads.
//
//go:embed go.mod go.sum source.go cmd dockerfiles matrix pipeline
var Source embed.FS

const release = "0.1.0"

// Version is the release and a hash of the source. It is in the key of every cached wheel, so no
// changed tfwheel reuses an older version's result.
var Version = sync.OnceValue(func() string {
	hash := sha256.New()
	_ = fs.WalkDir(Source, ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !strings.HasSuffix(name, "_test.go") && !strings.Contains(name, "/testdata/") {
			data, _ := Source.ReadFile(name) // embedded files always read
			fmt.Fprintf(hash, "%s %d %s", name, len(data), data)
		}
		return nil
	})
	return fmt.Sprintf("%s+%x", release, hash.Sum(nil)[:6])
})
