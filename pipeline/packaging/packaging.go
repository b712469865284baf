package packaging

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/process"
	"tfwheel/pipeline/venv"
)

// The names in the output directory of Create.
const (
	WheelhouseDir = "wheelhouse"
	PinsFile      = "requirements.txt" // in WheelhouseDir
)

// Request is the input of Create.
type Request struct {
	Artifact     artifact.Artifact
	Layout       Layout
	Requirements Requirements

	Python             string // an interpreter of the artifact's version, on this machine
	Pip                venv.Index
	MachineFlags       []string // this machine's CPU features
	WorkDir, OutputDir string   // empty directories
	Log                *buildlog.Log
}

// Summary describes the output of Create.
type Summary struct {
	Directory          string         `json:"folder"`
	RPM                string         `json:"rpm"` // a file name in Directory
	Root               string         `json:"root"`
	ModuleDir          string         `json:"module_dir"`
	Module             string         `json:"module"`
	ModuleDependencies []string       `json:"loads,omitempty"`
	Python             string         `json:"python"`
	Packages           []Pin          `json:"packages"`
	Import             artifact.Check `json:"import"`
}

func (s Summary) String() string {
	quotePath := func(names ...string) string {
		return process.Quote(filepath.Join(s.Directory, filepath.Join(names...)))
	}
	lines := []string{
		fmt.Sprintf("Packaged %d wheels for %s. Import %s: %s", len(s.Packages), s.Python, s.Import.Status, s.Import.Detail),
		"Into a virtual environment:",
		"  pip install --no-index --no-deps --require-hashes -r " + quotePath(WheelhouseDir, PinsFile),
		"Into " + s.Root + ":",
		"  rpm -U " + quotePath(s.RPM),
		"  module use " + s.ModuleDir,
		"  module load " + s.Module,
	}
	if len(s.ModuleDependencies) > 0 {
		lines = append(lines, "The module also loads "+strings.Join(s.ModuleDependencies, " and ")+".")
	}
	return strings.Join(lines, "\n")
}

// packager contains the state of one call to Create.
type packager struct {
	Request
	env     *venv.Env
	summary Summary
}

// Create writes a wheelhouse and an RPM to request.Out. The RPM contains the files that pip installs from that wheelhouse.
func Create(ctx context.Context, request Request) (Summary, error) {
	layout := request.Layout
	p := &packager{Request: request, summary: Summary{
		Directory: "package-" + layout.Package(), Root: layout.Root(), ModuleDir: layout.ModuleDir, Module: layout.Module(), ModuleDependencies: layout.Modules, Python: layout.Python,
	}}
	for _, step := range []struct {
		name string
		run  func(context.Context) error
	}{{"wheelhouse", p.createWheelhouse}, {"install", p.stagePackages}, {"import", p.checkImport}, {"rpm", p.writeRPM}} {
		if err := request.Log.RunStep(ctx, step.name, step.run); err != nil {
			return Summary{}, fmt.Errorf("%s: %w", step.name, err)
		}
	}
	return p.summary, nil
}
