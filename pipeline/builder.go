package pipeline

import (
	"context"
	"path"

	"tfwheel/pipeline/bundle"
	"tfwheel/pipeline/compile"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/image"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/plan"
	"tfwheel/pipeline/process"
	"tfwheel/pipeline/runner"
	"tfwheel/pipeline/schedule"
	"tfwheel/pipeline/tasks"
)

// Builder returns the image that a request compiles in. It also contains Bazel, QEMU and tfwheel, so
// that `tfwheel --runner host` works in it under any UID.
func (p Pipeline) Builder(ctx context.Context, o options.Builder) (runner.Container, error) {
	exporter, canExport := p.Runner.(runner.ImageExporter)
	if !canExport {
		return nil, errcode.Invalidf("builder requires a Dagger engine; omit --runner host")
	}
	_, job, err := p.createSingleJob(ctx, "builder", o, false)
	if err != nil {
		return nil, err
	}
	_, bazel, err := tasks.ExportBazel.Run(ctx, p.Runner, job.Compile, job.Request)
	if err != nil {
		return nil, err
	}
	build, builder := job.Request.Build, *job.Compile.Image
	if builder.Executables, err = image.DescribeEmulator(build.Distro, o.Downloads); err != nil {
		return nil, err
	}
	const home = "/tmp" // the only directory that every UID can write
	return exporter.CreateContainer(ctx, builder, runner.ContainerConfig{
		Executables: bazel, WorkingDirectory: home, Command: []string{"tfwheel", "--help"},
		Env: map[string]string{"HOME": home, "PATH": process.SystemPath + ":" + path.Dir(build.Python.Path), "CC": build.Compiler.Path},
	})
}

// Shell opens a shell in the configured source tree, with the caches mounted.
func (p Pipeline) Shell(ctx context.Context, o options.Builder) error {
	_, job, err := p.createSingleJob(ctx, "shell", o, true)
	if err != nil {
		return err
	}
	job.Compile.Interactive = true
	_, _, err = tasks.OpenShell.Run(ctx, p.Runner, job.Compile, job.Request)
	return err
}

// Fetch writes a bundle with every input of one build, and returns its path.
func (p Pipeline) Fetch(ctx context.Context, o options.Fetch) (string, error) {
	if o.Bundle != "" || o.From != "" {
		return "", errcode.Invalidf("fetch takes the flags of a build, and neither --bundle nor --from")
	}
	requirements, err := plan.ReadRequirements(o.Requirements)
	if err != nil {
		return "", err
	}
	pinned, job, err := p.createSingleJob(ctx, "fetch", o.Builder, true)
	if err != nil {
		return "", err
	}
	if exporter, canExport := p.Runner.(runner.ImageExporter); canExport {
		images, err := exporter.SaveImages(ctx, map[string]*runner.Image{bundle.BuilderImage: job.Compile.Image, bundle.RuntimeImage: job.Check.Image})
		if err != nil {
			return "", err
		}
		job.Compile = job.Compile.WithInput(compile.InputImages, images)
	}
	request := compile.BundleRequest{Request: job.Request, Manifest: pinned.CreateManifest(p.Version), Requirements: requirements}
	_, files, err := tasks.CreateBundle.Run(ctx, p.Runner, job.Compile, request)
	if err != nil {
		return "", err
	}
	directory, err := p.Output.Write(ctx, "bundle-"+request.Build.Cell(), files, nil)
	if err == nil {
		p.Printf("Copy this directory, and build from it with: %s", p.Invocation.FormatCommand("build-wheel", &options.Tools{Bundle: options.Directory(directory)}))
	}
	return directory, err
}

// createSingleJob plans the one cell of a command. If withSource is true, it also fetches the source.
func (p Pipeline) createSingleJob(ctx context.Context, command string, o options.Builder, withSource bool) (plan.Plan, schedule.Job, error) {
	if err := o.RequireSingleValues(command); err != nil {
		return plan.Plan{}, schedule.Job{}, err
	}
	build := options.Build{Builder: o}
	planner, resolved, err := p.resolveBuilds(ctx, options.Matrix{Build: build})
	var sources plan.Sources
	if err == nil && withSource {
		resolved, sources, err = planner.Pin(ctx, resolved)
	}
	if err != nil {
		return plan.Plan{}, schedule.Job{}, err
	}
	jobs, err := p.createJobs(ctx, resolved, sources, build)
	if err != nil {
		return plan.Plan{}, schedule.Job{}, err
	}
	return resolved, jobs[0], nil
}
