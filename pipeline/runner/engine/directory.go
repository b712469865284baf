package engine

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"dagger.io/dagger"

	"tfwheel/pipeline/runner"
)

// Directory is a runner.Directory on the engine.
type Directory struct{ *dagger.Directory }

// ReadFile implements runner.Directory.
func (d Directory) ReadFile(ctx context.Context, name string) ([]byte, error) {
	exists, err := d.Exists(ctx, name)
	if err != nil {
		return nil, err
	}
	if !exists {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	text, err := d.File(name).Contents(ctx)
	return []byte(text), err
}

// Export implements runner.Directory.
func (d Directory) Export(ctx context.Context, localPath string) error {
	localPath, err := filepath.Abs(localPath)
	if err == nil {
		_, err = d.Directory.Export(ctx, localPath)
	}
	return err
}

// Import implements runner.Runner.
func (r *Runner) Import(ctx context.Context, localPath string) (runner.Directory, error) {
	localPath, err := filepath.Abs(localPath)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(localPath)
	if err == nil {
		err = r.connect()
	}
	if err != nil {
		return nil, err
	}
	resolved, _ := filepath.EvalSymlinks(localPath)
	directory := r.dag.Host().Directory(resolved, dagger.HostDirectoryOpts{Exclude: []string{".git/objects", ".git/modules"}})
	if !info.IsDir() {
		directory = r.dag.Directory().WithFile(filepath.Base(localPath), r.dag.Host().File(resolved))
	}
	if directory, err = directory.Sync(ctx); err != nil { // before the files can change
		return nil, err
	}
	return Directory{directory}, nil
}

// Checkout implements runner.Runner.
func (r *Runner) Checkout(ctx context.Context, repo, ref string) (string, runner.Directory, error) {
	if err := r.connect(); err != nil {
		return "", nil, err
	}
	gitRef := r.dag.Git(repo).Ref(ref)
	commit, err := gitRef.Commit(ctx)
	if err != nil {
		return "", nil, fmt.Errorf("cannot find %s in %s (a commit requires all 40 digits): %w", ref, repo, err)
	}
	return commit, Directory{gitRef.Tree(dagger.GitRefTreeOpts{DiscardGitDir: true})}, nil
}

// LoadDirectory returns the directory with an ID from a module's generated client.
func (r *Runner) LoadDirectory(id string) (runner.Directory, error) {
	if err := r.connect(); err != nil {
		return nil, err
	}
	return Directory{dagger.Ref[*dagger.Directory](r.dag, dagger.ID(id))}, nil
}

// MergeDirectories returns one directory that contains each of directories at the path of its key.
func (r *Runner) MergeDirectories(ctx context.Context, directories map[string]runner.Directory) (Directory, error) {
	if err := r.connect(); err != nil {
		return Directory{}, err
	}
	merged := r.dag.Directory()
	for _, name := range sortKeys(directories) {
		directory := directories[name]
		if local, isLocal := directory.(runner.LocalDirectory); isLocal {
			var err error
			if directory, err = r.Import(ctx, string(local)); err != nil {
				return Directory{}, err
			}
		}
		merged = merged.WithDirectory(name, directory.(Directory).Directory)
	}
	return Directory{merged}, nil
}
