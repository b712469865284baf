package testenv

import (
	"archive/zip"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// NewIndexHandler serves the wheels in dirs as a PEP 503 index, both at its root and under /simple/.
// The directories are read on each request.
func NewIndexHandler(dirs ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		wheels := map[string]string{}
		for _, dir := range dirs {
			files, _ := filepath.Glob(filepath.Join(dir, "*.whl"))
			for _, file := range files {
				wheels[filepath.Base(file)] = file
			}
		}
		requestedName := path.Base(r.URL.Path)
		if file, ok := wheels[requestedName]; ok {
			http.ServeFile(w, r, file)
			return
		}
		var links []string
		for _, name := range slices.Sorted(maps.Keys(wheels)) {
			distribution, _, _ := strings.Cut(name, "-")
			switch project := normalizeName(distribution); requestedName {
			case "/", "simple":
				links = append(links, fmt.Sprintf(`<a href="%[1]s/">%[1]s</a>`, html.EscapeString(project)))
			case project:
				links = append(links, fmt.Sprintf(`<a href="%[1]s" data-requires-python="%[2]s">%[1]s</a>`,
					html.EscapeString(name), html.EscapeString(readRequiresPython(wheels[name]))))
			}
		}
		if len(links) == 0 {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprintf(w, "<!DOCTYPE html>\n<html><body>\n%s\n</body></html>\n", strings.Join(slices.Compact(links), "\n"))
	})
}

var separators = regexp.MustCompile(`[-_.]+`)

func normalizeName(project string) string {
	return strings.ToLower(separators.ReplaceAllString(project, "-"))
}

// readRequiresPython returns "" for a corrupt wheel, so that the client is the one to reject it.
func readRequiresPython(wheel string) string {
	archive, err := zip.OpenReader(wheel)
	if err != nil {
		return ""
	}
	defer func() { _ = archive.Close() }()
	matches, _ := fs.Glob(archive, "*.dist-info/METADATA")
	if len(matches) == 0 {
		return ""
	}
	metadata, _ := fs.ReadFile(archive, matches[0])
	return getMetadataField(string(metadata), "Requires-Python")
}

// getMetadataField returns the first value of a field of a package's metadata.
func getMetadataField(metadata, name string) string {
	for line := range strings.Lines(metadata) {
		if value, ok := strings.CutPrefix(line, name+":"); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
