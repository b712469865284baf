// Package venv creates Python virtual environments, and installs packages only into them.
package venv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
)

// ErrIndexUnreachable means that pip could not reach its package index, which implies nothing about the packages.
var ErrIndexUnreachable = errors.New("the Python package index cannot be reached")

var unreachablePattern = regexp.MustCompile(`connection broken by|Max retries exceeded|Could not fetch URL .*(connection error|ssl certificate)`)

// Index is a source of packages.
type Index struct {
	// URL is a PEP 503 index or a directory of wheels. If it is empty, pip uses its own configuration.
	URL string
	// Cache stores pip's downloads, and pip itself. It may be empty.
	Cache cache.Cache
}

// GetPipEnv returns the variables that select the index for pip. Unlike flags, they keep credentials out of command lines.
func (i Index) GetPipEnv() []string {
	if i.URL == "" {
		return process.InheritEnv("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS", "PIP_NO_INDEX", "PIP_TRUSTED_HOST")
	}
	indexURL, err := url.Parse(i.URL)
	switch {
	case err != nil || indexURL.Scheme == "":
		wheelDir, _ := filepath.Abs(i.URL)
		return []string{"PIP_NO_INDEX=1", "PIP_FIND_LINKS=" + (&url.URL{Scheme: "file", Path: wheelDir}).String()}
	case indexURL.Scheme == "http":
		return []string{"PIP_INDEX_URL=" + i.URL, "PIP_TRUSTED_HOST=" + indexURL.Hostname()}
	default:
		return []string{"PIP_INDEX_URL=" + i.URL}
	}
}

// GetCacheKeyParts returns values that change with the index's URL, and with the files of a wheel directory.
func (i Index) GetCacheKeyParts() []string {
	identity := i.GetPipEnv()
	entries, _ := os.ReadDir(i.URL)
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(i.URL, entry.Name())); err == nil {
			identity = append(identity, fmt.Sprint(entry.Name(), info.Size(), info.ModTime().UnixNano()))
		}
	}
	return identity
}

// Spec describes an environment to create.
type Spec struct {
	Python    string // the base interpreter
	Dir       string
	Bootstrap []string // installed first, since the pip that an old Python bundles selects incompatible versions
	Index     Index
	Log       io.Writer
}

// Env is a virtual environment.
type Env struct{ spec Spec }

// Open returns an existing environment.
func Open(spec Spec) *Env { return &Env{spec} }

// Create creates an environment that is isolated from the base interpreter's packages.
func Create(ctx context.Context, spec Spec) (*Env, error) {
	env := &Env{spec}
	versionText, err := env.newCommand(spec.Python, "-S", "-c", "import sys; print(sys.version)").Output(ctx)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(versionText, "2.") {
		return env, env.createWithModule(ctx, "virtualenv")
	}
	if spec.Index.Cache == "" {
		return env, env.createWithModule(ctx, "venv")
	}
	templateKey := "pip-" + fsutil.HashValues(spec.Python, versionText, spec.Bootstrap)[:16]
	if found, err := env.createFromTemplate(ctx, templateKey); found {
		return env, err
	}
	if err := env.createWithModule(ctx, "venv"); err != nil {
		return nil, err
	}
	return env, env.storeTemplate(templateKey)
}

func (e *Env) createWithModule(ctx context.Context, module string) error {
	if err := e.newCommand(e.spec.Python, "-m", module, e.spec.Dir).Run(ctx); err != nil {
		return fmt.Errorf("%s cannot create a virtual environment; install its %s module: %w", e.spec.Python, module, err)
	}
	if len(e.spec.Bootstrap) == 0 {
		return nil
	}
	return e.runPip(ctx, append([]string{"install"}, e.spec.Bootstrap...))
}

// Python returns the path of the environment's interpreter.
func (e *Env) Python() string { return filepath.Join(e.spec.Dir, "bin", "python") }

// Install runs `pip install` with args.
func (e *Env) Install(ctx context.Context, args ...string) error {
	return e.runPip(ctx, append([]string{"install", "--no-compile"}, args...))
}

// Download writes into dir the wheels of requirements and of their transitive dependencies, subject to constraints.
func (e *Env) Download(ctx context.Context, dir string, requirements, constraints []string, flags ...string) error {
	if len(requirements) == 0 {
		return nil
	}
	constraintsPath := filepath.Join(dir, "constraints.txt")
	if err := os.WriteFile(constraintsPath, []byte(strings.Join(constraints, "\n")), 0o644); err != nil {
		return err
	}
	defer os.Remove(constraintsPath)
	return e.runPip(ctx, slices.Concat([]string{"wheel", "--wheel-dir", dir, "--constraint", constraintsPath}, flags, requirements))
}

func (e *Env) runPip(ctx context.Context, args []string) error {
	command := e.newCommand(append([]string{e.Python(), "-m", "pip"}, args...)...)
	command.Env = slices.Concat(command.Env, process.GetNetworkEnv(), e.spec.Index.GetPipEnv(), []string{
		"PIP_DISABLE_PIP_VERSION_CHECK=1", "PIP_NO_INPUT=1", "PIP_RETRIES=2",
		// A newer source release would need a compiler, which the runtime environment of a check does not have.
		"PIP_PREFER_BINARY=1",
	})
	if store := e.spec.Index.Cache; store != "" {
		command.Env = append(command.Env, "PIP_CACHE_DIR="+store.Path(cache.Downloads, "pip"))
	}
	err := command.Run(ctx)
	if processError, ok := errors.AsType[*process.Error](err); ok && unreachablePattern.MatchString(processError.OutputTail) {
		_, lastLine, _ := strings.CutLast("\n"+processError.OutputTail, "\n")
		return fmt.Errorf("%w; set --pip-index to another: %s", ErrIndexUnreachable, lastLine)
	}
	return err
}

func (e *Env) newCommand(args ...string) process.Command {
	// HOME keeps virtualenv's and pip's own files inside the environment, so the base installation is not modified.
	return process.Command{Args: args, Log: e.spec.Log, Env: []string{"HOME=" + e.spec.Dir, "PYTHONDONTWRITEBYTECODE=1", "VIRTUALENV_NO_DOWNLOAD=1"}}
}
