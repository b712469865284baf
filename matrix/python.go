package matrix

import (
	"cmp"
	"slices"

	"tfwheel/matrix/version"
)

// The values of spec.Python.Origin.
const (
	originDistro = "distro"
	originConda  = "conda-forge"
	originHost   = "host"
)

func (r *Rules) findPython(text string) (*pythonRow, *violation) {
	key := normalizePythonVersion(text)
	if row := findRow(r.data.Pythons, func(p *pythonRow) bool { return p.Version.String() == key }); row != nil {
		return row, nil
	}
	if key == "3.1" {
		return nil, newViolation(malformed, "unknown Python 3.1: did you mean 3.10? Quote it where YAML reads it as a number").
			withFixes(newEditFix(func(r *Request) { r.Python = "3.10" }))
	}
	return nil, newUnknownValueViolation("Python", text, mapSlice(r.data.Pythons, func(p *pythonRow) string { return p.Version.String() }),
		func(r *Request, v string) { r.Python = v })
}

// resolvePython sets the Python version, if the request or the host determines it.
func (s *resolver) resolvePython() {
	host := s.inputs.Host
	requested := s.request.Python
	if host != nil && host.Python == "" {
		s.addViolation(newViolation(unsupported, "no Python was found on this machine: add one to PATH, or use the Dagger runner"))
		return
	}
	if requested == "" && host != nil {
		requested = host.Python
	}
	if requested == "" {
		return
	}
	row, violation := s.rules.findPython(requested)
	if violation != nil {
		s.addViolation(violation)
		return
	}
	s.python = row.Version
	if host != nil && normalizePythonVersion(host.Python) != row.Version.String() {
		s.addViolation(newViolation(unsupported, "this machine's Python is %s, not %s: put that version first on PATH, or use the Dagger runner", host.Python, row.Version).
			withFixes(newEditFix(func(r *Request) { r.Python = "" })))
	}
}

// findInterpreter returns a distro's interpreter for python and its origin. The origin is empty if there is none.
func (r *Rules) findInterpreter(distro *distroRow, python version.Version) (distroPython, string) {
	if distro.host {
		return distroPython{}, originHost
	}
	for _, packaged := range distro.Pythons {
		if packaged.Version == python {
			return packaged, originDistro
		}
	}
	if slices.Contains(r.data.CondaPython.Versions, python) {
		return distroPython{Path: r.data.CondaPython.Path}, originConda
	}
	return distroPython{}, ""
}

// sortPythons returns the distro's default Python, its other Pythons, then the rest. Each group is sorted
// newest first.
func (r *Rules) sortPythons(distro *distroRow) []version.Version {
	rank := func(python version.Version) int {
		switch _, origin := r.findInterpreter(distro, python); {
		case python == distro.DefaultPython:
			return 0
		case origin == originDistro:
			return 1
		}
		return 2
	}
	pythons := mapSlice(r.data.Pythons, func(p *pythonRow) version.Version { return p.Version })
	slices.SortFunc(pythons, func(a, b version.Version) int { return cmp.Or(rank(a)-rank(b), b.Compare(a)) })
	return pythons
}
