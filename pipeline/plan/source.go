package plan

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/buildlog"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/source"
	"tfwheel/pipeline/tasks"
)

// treeKey identifies a remote tree. It is the zero value for the user's checkout.
type treeKey struct{ repo, ref string }

// sourceTree is a TensorFlow tree that has been read.
type sourceTree struct {
	spec.Source
	files runner.Directory // nil for a bundle, and for a local checkout until Pin imports it
	rc    matrix.BazelRC
}

// Sources are the files of each source of a pinned plan. The source of a bundle has no entry.
type Sources map[spec.Source]runner.Directory

// Pin returns a copy of plan in which every cell has the commit that it will build, and the files of those commits.
func (p *Planner) Pin(ctx context.Context, plan Plan) (Plan, Sources, error) {
	plan.Cells = slices.Clone(plan.Cells)
	sources := Sources{}
	for index, cell := range plan.Cells {
		planned := cell.Build.Source
		ref := planned.Ref
		if plan.Previous != nil {
			ref = planned.Commit
		}
		tree, err := p.getTree(ctx, planned.Repo, ref)
		if err == nil && tree.files == nil && p.bundle == nil {
			tree.files, err = p.env.Runner.Import(ctx, string(p.options.Source))
		}
		if err == nil {
			cell.Resolution, err = p.pinResolution(ctx, cell.Resolution, tree)
		}
		if err != nil {
			return Plan{}, nil, err
		}
		if plan.Cells[index] = cell; tree.files != nil {
			sources[cell.Build.Source] = tree.files
		}
	}
	return plan, sources, nil
}

// pinResolution resolves a branch again, because its current version and rc files may differ from the assumed ones.
func (p *Planner) pinResolution(ctx context.Context, resolution matrix.Resolution, tree *sourceTree) (matrix.Resolution, error) {
	if planned := resolution.Build.Source; !planned.IsMutableRef() || planned.Commit != "" {
		resolution.Build.Source.Commit = tree.Commit
		return resolution, nil
	}
	inputs, err := p.loadInputs(ctx, resolution.Request)
	if err != nil {
		return resolution, err
	}
	inputs.Source, inputs.BazelRC = new(tree.Source), tree.rc
	return p.rules.Resolve(resolution.Request, inputs)
}

// getTree returns the user's bundle or checkout if there is one, and otherwise ref of repo.
func (p *Planner) getTree(ctx context.Context, repo, ref string) (*sourceTree, error) {
	if p.bundle != nil {
		return &sourceTree{Source: p.bundle.Build.Source, rc: p.readBazelRC(ctx, nil)}, nil
	}
	key, read := treeKey{repo, ref}, func(ctx context.Context) (*sourceTree, error) { return p.fetchTree(ctx, repo, ref) }
	if p.options.Source != "" {
		key, read = treeKey{}, p.readCheckout
	}
	if tree := p.trees[key]; tree != nil {
		return tree, nil
	}
	err := buildlog.RunInSpan(ctx, "source", func(ctx context.Context) (err error) {
		p.trees[key], err = read(ctx)
		return err
	})
	return p.trees[key], err
}

func (p *Planner) fetchTree(ctx context.Context, repo, ref string) (*sourceTree, error) {
	commit, files, err := p.env.Runner.Checkout(ctx, repo, cmp.Or(ref, "HEAD"))
	if err != nil {
		return nil, err
	}
	version, err := readVersion(ctx, files, repo)
	if err != nil {
		return nil, err
	}
	return &sourceTree{spec.Source{Version: version, Repo: repo, Ref: ref, Commit: commit}, files, p.readBazelRC(ctx, files)}, nil
}

// readCheckout hashes --source where it is, so that planning a local checkout needs no engine.
func (p *Planner) readCheckout(ctx context.Context) (*sourceTree, error) {
	files := p.env.Checkout
	inspect := func() (spec.Source, error) {
		inspected, _, err := tasks.Inspect.Run(ctx, p.env.Runner, runner.Task{Pure: true}.WithInput(compile.InputSource, files), struct{}{})
		return inspected, err
	}
	if files == nil {
		local, err := runner.OpenLocalDirectory(string(p.options.Source))
		if err != nil {
			return nil, errcode.Invalidf("--source: %w", err)
		}
		files, inspect = local, func() (spec.Source, error) {
			return source.Inspect(string(local), !p.env.Runner.Capabilities().Containers)
		}
	}
	version, err := readVersion(ctx, files, "--source")
	if err != nil {
		return nil, err
	}
	inspected, err := inspect()
	if err != nil {
		return nil, err
	}
	inspected.Version = version
	return &sourceTree{inspected, p.env.Checkout, p.readBazelRC(ctx, files)}, nil
}

// readBazelRC reads the system's rc files and those of files, which may be nil.
func (p *Planner) readBazelRC(ctx context.Context, files runner.Directory) matrix.BazelRC {
	return matrix.ReadBazelRC(slices.Concat(spec.SystemRCFiles, spec.TreeRCFiles), func(path string) ([]byte, error) {
		switch {
		case filepath.IsAbs(path):
			return p.tools.readSystemFile(path)
		case files == nil:
			return nil, fs.ErrNotExist
		}
		return files.ReadFile(ctx, path)
	})
}

func readVersion(ctx context.Context, files runner.Directory, name string) (string, error) {
	version, err := matrix.ParseVersion(func(path string) ([]byte, error) { return files.ReadFile(ctx, path) })
	if err != nil {
		return "", errcode.Invalidf("%s: %w", name, err)
	}
	return version, nil
}
