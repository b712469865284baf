package plan

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tfwheel/matrix"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/process"
	"tfwheel/pipeline/safeurl"
)

func newRepeatConflictError(flags string) error {
	return errcode.Invalidf("--from repeats a build unchanged, so it cannot take %s", flags)
}

// resolvePrevious returns the build that --from describes, and its inputs. Only its checkout and rc files are read again.
func (p *Planner) resolvePrevious(ctx context.Context) (resolution matrix.Resolution, previous *artifact.Inputs, err error) {
	info, err := p.readPrevious()
	if err == nil {
		err = p.tools.validateRepeat(ctx, info.Build, p.options.Python)
	}
	if err == nil {
		err = p.validatePreviousSource(info.Build.Source)
	}
	if err != nil {
		return resolution, nil, err
	}
	resolution.Choices = describePrevious(info)
	if info.TfwheelVersion != p.env.Version {
		resolution.Warnings = []string{fmt.Sprintf("changed since that build: tfwheel (%s, now %s)", info.TfwheelVersion, p.env.Version)}
	}
	if resolution.Build, err = p.refreshSource(ctx, info.Build); err != nil {
		return resolution, nil, err
	}
	for _, change := range (artifact.Inputs{Source: resolution.Build.Source.Digest}).ListChanges(info.Inputs) {
		resolution.Warnings = append(resolution.Warnings, "changed since that build: "+change)
	}
	return resolution, &info.Inputs, nil
}

func (p *Planner) readPrevious() (info artifact.Info, err error) {
	o := p.options
	o.Rules, o.Python = nil, nil // validateRepeat checks --python
	if err := p.rules.RejectCredentials(matrix.Request{BazelArgs: o.BazelArgs, Configure: o.Configure}); err != nil {
		return info, err
	}
	if conflicting := p.env.Invocation.ListArguments(&o.Axes, &o.Recipe, &o.Cells); len(conflicting) > 0 {
		return info, newRepeatConflictError(process.Quote(conflicting...))
	}
	data, err := o.From.Read()
	if err != nil {
		return info, err
	}
	if info, err = artifact.ParseInfo(data); err == nil {
		err = info.Build.Validate()
	}
	if err != nil {
		return info, errcode.Invalidf("%s: %w", o.From, err)
	}
	if safeurl.HasCredentials(info.Build.Source.Repo) {
		return info, errcode.Invalidf("%s: build.source.repo contains credentials; remove them from the file, and %s", o.From, options.GitCredentialsAdvice)
	}
	return info, nil
}

func (p *Planner) validatePreviousSource(previous spec.Source) error {
	switch wasCheckout, hasCheckout := previous.Digest != "", p.options.Source != ""; {
	case p.bundle != nil && p.bundle.Build.Source != previous:
		return errcode.Invalidf("that build used another source than --bundle contains")
	case p.bundle == nil && wasCheckout && !hasCheckout:
		return errcode.Invalidf("that build used a checkout, so give that as --source again")
	case !wasCheckout && hasCheckout:
		return errcode.Invalidf("that build used %s, so --from cannot take --source", previous.Repo)
	}
	return nil
}

// refreshSource returns build with the current content of its checkout and of the rc files.
func (p *Planner) refreshSource(ctx context.Context, build spec.Build) (spec.Build, error) {
	switch {
	case build.Source.Release:
		return p.rules.WithBazelRC(build, p.readBazelRC(ctx, nil))
	case build.Source.Digest == "": // a commit's files cannot change, and the builder verifies the system's
		return build, nil
	}
	tree, err := p.getTree(ctx, "", "")
	if err != nil {
		return build, err
	}
	if tree.Version != build.Source.Version {
		return build, errcode.Invalidf("that build used TensorFlow %s, and --source is %s", build.Source.Version, tree.Version)
	}
	return p.rules.WithBazelRC(build.WithSource(tree.Source), tree.rc)
}

func describePrevious(info artifact.Info) (choices []matrix.Choice) {
	build := info.Build
	for _, row := range [][2]string{
		{"TensorFlow", strings.TrimSpace(build.Source.Version + " " + build.Source.Commit)},
		{"OS", strings.TrimSpace(build.Distro.Name + " " + info.Inputs.Image)},
		{"Python", build.Python.Version},
		{"CPU", build.CPU.Name},
		{"compiler", build.Compiler.Name + " " + build.Compiler.Version},
		{"Bazel", build.Bazel.Version},
		{"features", strings.Join(build.Recipe.Features, ", ")},
	} {
		choices = append(choices, matrix.Choice{Name: row[0], Value: row[1], Reason: "from the build of " + info.Started.UTC().Format(time.DateOnly)})
	}
	return choices
}
