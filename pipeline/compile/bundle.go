package compile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"tfwheel/pipeline/bazel"
	"tfwheel/pipeline/bundle"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/packaging"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/source"
)

// BundleRequest describes a bundle to create.
type BundleRequest struct {
	Request
	Manifest bundle.Manifest
	// Requirements are additional Python packages, for `package --bundle`.
	Requirements packaging.Requirements
}

// CreateBundle writes a bundle into task.Output, with the images of InputImages, and verifies that Bazel needs nothing else.
func CreateBundle(ctx context.Context, task runner.TaskEnvironment, request BundleRequest) error {
	destination := task.Output
	// A cold build downloads everything, including what this machine has cached.
	task.Output, request.Limits.NoCache = task.Scratch, true
	env, recorder, err := openEnvironment(task, request.Request)
	if err != nil {
		return err
	}
	defer env.cleanups.Run()
	env.bundleStaging = filepath.Join(env.scratch, "inputs")

	results, err := runStages(ctx, env, exits{afterConfigure: true})
	s, t := &sequence{ctx: ctx, log: env.log, err: err}, results.tree
	run(s, "Python packages", func(ctx context.Context) (any, error) {
		return nil, downloadPackages(ctx, t, request.Requirements, destination)
	})
	run(s, "downloads", func(ctx context.Context) (any, error) { return nil, downloadDependencies(ctx, t) })
	run(s, "offline trial", func(ctx context.Context) (any, error) { return nil, collectRepositories(ctx, t) })
	run(s, "archive", func(context.Context) (any, error) { return nil, archiveInputs(t, destination) })
	if s.err != nil {
		return recorder.explainError(s.err)
	}
	if images := task.Inputs[InputImages]; images != "" {
		if err := CopyArtifact(images, destination); err != nil {
			return err
		}
	}
	request.Manifest.Image = task.Image
	return bundle.Finalize(destination, request.Manifest)
}

func downloadPackages(ctx context.Context, t tree, extra packaging.Requirements, destination string) error {
	required, err := t.tools.python.ReadRequirements(ctx, t.workspace.sourcePath())
	if err != nil {
		return err
	}
	env := t.env
	planned, constraints := env.Build.Python, env.Build.Wheel.Constraints
	pip := t.tools.python.OpenVenv(env.Downloads.PipIndex.Resolve(env.task), env.log)
	return errors.Join(
		pip.Download(ctx, destination, slices.Concat(planned.Bootstrap, planned.Packages), nil),
		pip.Download(ctx, destination, planned.PackagesNoDeps, nil, "--no-deps"),
		pip.Download(ctx, destination, required, constraints),
		extra.Download(ctx, pip, destination, env.task.Scratch, required, constraints),
	)
}

// collectRepositories repeats the analysis offline, with an empty output base. Each repository that
// fails there is copied from the online output base.
func collectRepositories(ctx context.Context, online tree) (err error) {
	online.workspace.stopServer()
	offline := online
	offline.workspace.outputName = "trial"
	defer offline.workspace.stopServer()
	if offline.deps, err = blockNetwork(online.env, online.deps); err != nil {
		return err
	}
	for copied := map[string]bool{}; ; {
		if err := offline.writeGeneratedRC(); err != nil {
			return err
		}
		missing := map[string]bool{}
		err := analyze(ctx, offline, listAllTargets(online.env.Build), func(line string) {
			if name := bazel.ParseFailedRepository(line); name != "" && !copied[name] {
				missing[name] = true
			}
		})
		if err == nil || len(missing) == 0 {
			return err
		}
		for name := range missing {
			online.env.log.Infof("the repository %s is not a download with a checksum, so it is bundled as fetched", name)
			fetched := filepath.Join(online.workspace.outputBase(), "external", name)
			if err := fsutil.CopyDereferenced(fetched, filepath.Join(online.deps.bundleInputs, bundle.RepositoriesDir, name)); err != nil {
				return fmt.Errorf("cannot bundle the repository %s: %w", name, err)
			}
			copied[name] = true
		}
	}
}

// archiveInputs adds Bazel and the unpatched source to the downloads, and writes them as one archive.
func archiveInputs(t tree, destination string) error {
	staging := t.deps.bundleInputs
	if _, err := source.Copy(t.env.Build, t.deps.source, filepath.Join(staging, bundle.SourceDir)); err != nil {
		return err
	}
	if err := fsutil.CopyFile(t.tools.bazel.path, filepath.Join(staging, bundle.BazelFile), 0o755); err != nil {
		return err
	}
	listing, err := fsutil.Scanner{}.ListFiles(staging)
	if err != nil {
		return err
	}
	archive, err := os.Create(filepath.Join(destination, bundle.InputsFile))
	if err != nil {
		return err
	}
	return errors.Join(fsutil.WriteArchive(archive, staging, slices.Sorted(maps.Keys(listing))), archive.Close())
}
