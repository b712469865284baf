package packaging

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tfwheel/pipeline/venv"
)

// Download saves to dir the wheels that Create requires for r when it has no index. Their versions also
// satisfy tensorflowRequirements and constraints. workDir receives a temporary file.
func (r *Requirements) Download(ctx context.Context, env *venv.Env, dir, workDir string, tensorflowRequirements, constraints []string) error {
	if len(r.Hashed) > 0 {
		if err := r.downloadWheels(ctx, env, dir, workDir, r.Hashed, nil, "--no-deps", "--require-hashes"); err != nil {
			return err
		}
	}
	requirements := slices.Clone(r.Plain)
	for _, line := range r.Hashed { // again without hashes, for their dependencies
		requirement, _, _ := strings.Cut(line, " --hash")
		requirements = append(requirements, requirement)
	}
	if len(requirements) == 0 {
		return nil
	}
	// As constraints, because pip before 20.3 rejects a project that is required twice.
	constraints = slices.Concat(constraints, slices.DeleteFunc(slices.Clone(tensorflowRequirements), hasExtras))
	return r.downloadWheels(ctx, env, dir, workDir, requirements, constraints)
}

// hasExtras reports whether a requirement names extras, which pip does not allow in a constraint.
func hasExtras(requirement string) bool { return strings.Contains(requirement, "[") }

// downloadWheels passes requirements in a file, because pip accepts hashes and r.Options only there.
func (r *Requirements) downloadWheels(ctx context.Context, env *venv.Env, dir, workDir string, requirements, constraints []string, args ...string) error {
	file := filepath.Join(workDir, "requirements.txt")
	if err := writeFile(file, joinLines(slices.Concat(r.Options, requirements))); err != nil {
		return err
	}
	return env.Download(ctx, dir, []string{"--requirement", file}, constraints, args...)
}
