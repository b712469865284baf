package python

import (
	"context"
	_ "embed"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/venv"
)

// ownHeadersScript is installed into every environment, so any edit of it changes Env.Hash.
//
//go:embed own_headers.py
var ownHeadersScript string

// resolutionTTL is how long resolved package versions are reused before the index is queried again.
const resolutionTTL = 24 * time.Hour

// Env is a build environment. Its path is a hash of its interpreter, headers and packages, so every
// Bazel action keyed by that path is keyed by their content.
type Env struct {
	Base     Interpreter
	Dir      string
	Hash     string
	Packages map[string]string // "numpy-1.18.5" to the hash of its files
}

// Bin returns the path of the environment's interpreter.
func (e Env) Bin() string { return filepath.Join(e.Dir, "bin", "python") }

// SitePackages returns the directory of the environment's packages.
func (e Env) SitePackages() string {
	return filepath.Join(e.Dir, "lib", "python"+e.Base.Version, "site-packages")
}

// OpenVenv returns the environment's pip, for downloading wheels. Installing with it would invalidate the hash.
func (e Env) OpenVenv(index venv.Index, log io.Writer) *venv.Env {
	return venv.Open(venv.Spec{Dir: e.Dir, Index: index, Log: log})
}

// Spec describes an environment.
type Spec struct {
	Base   Interpreter
	Python spec.Python
	Distro string // packages built from source are tied to it
	// Pins constrain packages to the versions of an earlier build: "numpy==1.18.5".
	Pins  []string
	Index venv.Index
}

// PrepareEnv returns the cached environment after verifying all of its content, or else creates it.
func PrepareEnv(ctx context.Context, store cache.Cache, spec Spec, log io.Writer) (Env, error) {
	baseHash, err := spec.Base.computeHash()
	if err != nil {
		return Env{}, err
	}
	requestKey := fsutil.HashValues(baseHash, spec.Base.Executable, spec.Python, spec.Distro, spec.Pins, spec.Index.GetCacheKeyParts(), ownHeadersScript)[:24]
	unlock, err := store.Lock(ctx, cache.Pythons, requestKey, func() {})
	if err != nil {
		return Env{}, err
	}
	defer unlock()

	pointerPath := store.Path(cache.Pythons, requestKey+".txt")
	name, _ := os.ReadFile(pointerPath)
	cached, isValid := openCachedEnv(store, spec.Base, baseHash, string(name))
	if info, err := os.Stat(pointerPath); isValid && err == nil && time.Since(info.ModTime()) < resolutionTTL {
		return cached, nil
	}
	env, err := createEnv(ctx, store, spec, baseHash, log)
	if isValid && errors.Is(err, venv.ErrIndexUnreachable) {
		return cached, nil
	}
	if err != nil {
		return Env{}, err
	}
	return env, os.WriteFile(pointerPath, []byte(filepath.Base(env.Dir)), 0o644)
}

// getDirName returns a name that is short enough for #! lines, and differs for identical interpreters at two paths.
func (e Env) getDirName() string { return fsutil.HashValues(e.Hash, e.Base.Executable)[:24] }

// openCachedEnv returns a cached environment, unless it was modified after its creation.
func openCachedEnv(store cache.Cache, base Interpreter, baseHash, name string) (Env, bool) {
	dir, found := store.Get(cache.Pythons, name)
	if name == "" || !found {
		return Env{}, false
	}
	env, err := hashEnv(base, baseHash, dir)
	if err != nil || env.getDirName() != name {
		store.Remove(dir)
		return Env{}, false
	}
	return env, true
}

func createEnv(ctx context.Context, store cache.Cache, spec Spec, baseHash string, log io.Writer) (Env, error) {
	scratchDir, removeScratch, err := store.CreateScratch()
	if err != nil {
		return Env{}, err
	}
	defer removeScratch()
	dir, pinsPath := filepath.Join(scratchDir, "env"), filepath.Join(scratchDir, "pins.txt")
	if err := os.WriteFile(pinsPath, []byte(strings.Join(spec.Pins, "\n")), 0o644); err != nil {
		return Env{}, err
	}
	virtualEnv, err := venv.Create(ctx, venv.Spec{Python: spec.Base.Executable, Dir: dir, Bootstrap: spec.Python.Bootstrap, Index: spec.Index, Log: log})
	if err != nil {
		return Env{}, err
	}
	install := func(packages []string, flags ...string) error {
		if len(packages) == 0 {
			return nil
		}
		return virtualEnv.Install(ctx, slices.Concat([]string{"--constraint", pinsPath}, flags, packages)...)
	}
	if err := install(spec.Python.Packages); err != nil {
		return Env{}, err
	}
	if err := install(spec.Python.PackagesNoDeps, "--no-deps"); err != nil {
		return Env{}, err
	}
	if err := copyHeaders(Env{Base: spec.Base, Dir: dir}); err != nil {
		return Env{}, err
	}
	env, err := hashEnv(spec.Base, baseHash, dir)
	if err != nil {
		return Env{}, err
	}
	if identical, found := openCachedEnv(store, spec.Base, baseHash, env.getDirName()); found {
		return identical, nil
	}
	env.Dir, err = store.Put(cache.Pythons, env.getDirName(), dir)
	return env, err
}

// copyHeaders creates the environment's "base" directory, which equals the interpreter's prefix except that it has a
// copy of the headers, and installs the module that redirects sysconfig to it.
func copyHeaders(env Env) error {
	base := filepath.Join(env.Dir, "base")
	include := filepath.Join(base, "include", filepath.Base(env.Base.Include))
	for _, dir := range env.Base.listHeaderDirs() {
		if err := fsutil.CopyDereferenced(dir, include); err != nil {
			return err
		}
	}
	return errors.Join(
		os.Symlink(filepath.Join(env.Base.Prefix, "lib"), filepath.Join(base, "lib")),
		os.Symlink(filepath.Join(env.Base.Prefix, "lib64"), filepath.Join(base, "lib64")),
		os.WriteFile(filepath.Join(env.SitePackages(), "_tfwheel_headers.py"), []byte(ownHeadersScript), 0o644),
		os.WriteFile(filepath.Join(env.SitePackages(), "_tfwheel_headers.pth"), []byte("import _tfwheel_headers\n"), 0o644),
	)
}

// hashEnv hashes an environment. It excludes bytecode, and RECORD files, which depend on the directory it was created in.
func hashEnv(base Interpreter, baseHash, dir string) (Env, error) {
	env := Env{Base: base, Dir: dir, Packages: map[string]string{}}
	files, err := fsutil.Scanner{Skip: func(_ string, entry fs.DirEntry) bool {
		return entry.Name() == "RECORD" || entry.Name() == "__pycache__" || filepath.Ext(entry.Name()) == ".pyc"
	}}.ListFiles(env.SitePackages())
	if err != nil {
		return env, err
	}
	headers, err := fsutil.Scanner{}.ListFiles(filepath.Join(dir, "base", "include"))
	if err != nil {
		return env, err
	}
	env.Hash = fsutil.HashValues(baseHash, headers, files)

	records, _ := fs.Glob(os.DirFS(env.SitePackages()), "*.dist-info/RECORD")
	for _, record := range records {
		text, err := os.ReadFile(filepath.Join(env.SitePackages(), record))
		if err != nil {
			return env, err
		}
		packageFiles := fsutil.Listing{}
		for line := range strings.Lines(string(text)) {
			if name, _, _ := strings.Cut(line, ","); files[name] != (fsutil.File{}) {
				packageFiles[name] = files[name]
			}
		}
		env.Packages[strings.TrimSuffix(filepath.Dir(record), ".dist-info")] = packageFiles.Digest()
	}
	return env, nil
}
