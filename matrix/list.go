package matrix

import (
	"slices"
	"strings"

	"tfwheel/matrix/version"
)

// Listing is the combinations that can be built.
type Listing struct {
	Entries []ListingEntry `json:"offers"`
	CPUs    []string       `json:"cpus"`
	CUDAs   []string       `json:"cudas"`
}

// ListingEntry is the releases that are compatible with one Python on one distro.
type ListingEntry struct {
	OS         string   `json:"os"`
	Python     string   `json:"python"`
	Origin     string   `json:"python_origin"`
	TensorFlow []string `json:"tensorflow"`
	// Ranges is TensorFlow as ranges of minor versions: "1.7-1.15, 2.2".
	Ranges string `json:"ranges"`
}

// List returns the buildable combinations that match filter. A malformed filter returns a *RequestError.
func (r *Rules) List(filter Request) (Listing, error) {
	listing := Listing{Entries: []ListingEntry{}, CPUs: mapSlice(r.data.CPUs, func(c *cpuRow) string { return c.Name })}
	listing.CUDAs = mapSlice(r.data.CUDAs, func(c *cudaRow) string { return c.Version.String() })
	filter.Force = false
	for _, os := range listFilterValues(filter.OS, r.data.Distros, func(d *distroRow) string { return d.Name }) {
		for _, python := range listFilterValues(filter.Python, r.data.Pythons, func(p *pythonRow) string { return p.Version.String() }) {
			req := filter
			req.OS, req.Python = os, python
			entry, err := r.resolveListingEntry(req)
			if err != nil {
				return Listing{}, err
			}
			if len(entry.TensorFlow) > 0 {
				listing.Entries = append(listing.Entries, entry)
			}
		}
	}
	return listing, nil
}

func listFilterValues[Row any](value string, rows []Row, name func(Row) string) []string {
	if value != "" {
		return []string{value}
	}
	return mapSlice(rows, name)
}

func (r *Rules) resolveListingEntry(req Request) (ListingEntry, error) {
	base := r.newResolver(req, ResolveInputs{})
	base.resolveRequestFields()
	if violation := base.findBlockingViolation(); violation != nil {
		if violation.severity == knownToFail {
			return ListingEntry{}, nil
		}
		return ListingEntry{}, violation.toError()
	}
	entry := ListingEntry{OS: base.target.Name, Python: base.python.String()}
	_, entry.Origin = r.findInterpreter(base.target, base.python)
	releases := []*releaseRow{base.release} // nil for latest
	if req.TensorFlow == "" {
		releases = slices.DeleteFunc(r.listPublishedReleases(), func(release *releaseRow) bool { return !release.Pythons.Contains(base.python) })
	}
	var compatible []*releaseRow
	for _, release := range releases {
		s := *base
		s.release = release
		s.selectCandidate()
		if s.findBlockingViolation() == nil {
			compatible = append(compatible, s.release)
			entry.TensorFlow = append(entry.TensorFlow, s.tensorflow.String())
		}
	}
	entry.Ranges = r.formatRanges(compatible)
	return entry, nil
}

// formatRanges joins consecutive releases into ranges.
func (r *Rules) formatRanges(releases []*releaseRow) string {
	var groups [][]*releaseRow
	for i, release := range releases {
		if i == 0 || slices.Index(r.data.Releases, release) != slices.Index(r.data.Releases, releases[i-1])+1 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], release)
	}
	return strings.ReplaceAll(strings.Join(mapSlice(groups, formatReleaseRange), ", "), " to ", "-")
}

// buildGrid returns a table with a row for each distro and a column for each Python.
func (l Listing) buildGrid() [][]string {
	pythons := mapSlice(l.Entries, func(entry ListingEntry) string { return entry.Python })
	slices.SortFunc(pythons, func(a, b string) int { return version.Parse(a).Compare(version.Parse(b)) })
	pythons = slices.Compact(pythons)
	rows := [][]string{append([]string{"Python"}, pythons...)}
	for i, entry := range l.Entries {
		if i == 0 || entry.OS != l.Entries[i-1].OS {
			rows = append(rows, append([]string{entry.OS}, slices.Repeat([]string{"-"}, len(pythons))...))
		}
		mark := map[string]string{originConda: "*"}[entry.Origin]
		rows[len(rows)-1][1+slices.Index(pythons, entry.Python)] = entry.Ranges + mark
	}
	return rows
}

func (l Listing) String() string {
	if len(l.Entries) == 0 {
		return "No compatible release. `tfwheel plan` with the same flags prints the reason.\n"
	}
	return "TensorFlow releases by distro and Python (* marks a Python from conda-forge):\n\n" + formatTable(l.buildGrid()) +
		"\nCPU targets: " + strings.Join(l.CPUs, ", ") + ", " + native + "\nCUDA: " + strings.Join(l.CUDAs, ", ") + ", " + auto + "\n"
}
