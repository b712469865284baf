package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"tfwheel"
	"tfwheel/pipeline"
	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/output"
	"tfwheel/pipeline/plan"
	"tfwheel/pipeline/runner/engine"
	"tfwheel/pipeline/runner/host"
)

// The values of --runner.
const (
	daggerRunner = "dagger"
	hostRunner   = "host"
)

// app has the streams and the global flags of one command line.
type app struct {
	stdout, stderr io.Writer
	parseOnly      bool

	runner, outputPath, cacheDirectory string
	json, verbose                      bool
	// isParsed is set once the command line is known to be valid.
	isParsed bool
}

// execute calls run with a pipeline, and prints its result even if there is also an error.
func (a *app) execute(ctx context.Context, run func(pipeline.Pipeline) (any, error)) error {
	if a.runner != daggerRunner && a.runner != hostRunner {
		return fmt.Errorf("--runner takes dagger or host, not %q", a.runner)
	}
	if a.isParsed = true; a.parseOnly {
		return nil
	}
	console, hasBars, closeConsole := a.openConsole()
	p, err := a.createPipeline(ctx, console)
	var result any
	if p.LiveProgress = hasBars; err == nil {
		result, err = run(p)
		_ = p.Runner.Close() // the command's result is already known
	}
	closeConsole()
	return cmp.Or(a.printResult(result), err)
}

func (a *app) createPipeline(ctx context.Context, console io.Writer) (p pipeline.Pipeline, err error) {
	p.Environment = plan.Environment{Version: tfwheel.Version(), Progress: console, Invocation: options.Invocation{Prefix: []string{"tfwheel"}}}
	p.OutputPath = cmp.Or(a.outputPath, "dist")
	p.Output = getOutputDirectory(p)
	if a.runner == daggerRunner {
		p.Runner = engine.New(ctx, tfwheel.Source, &engine.Console{Writer: console, Verbose: a.verbose})
		return p, nil
	}

	p.Invocation.GlobalFlags = []string{"--runner", hostRunner}
	var directory string
	if a.cacheDirectory != "" {
		directory, err = filepath.Abs(a.cacheDirectory)
		p.Invocation.GlobalFlags = append(p.Invocation.GlobalFlags, "--cache-dir", directory)
	} else {
		directory, err = os.UserCacheDir()
		directory = filepath.Join(directory, "tfwheel")
	}
	if err != nil {
		return p, errcode.Invalidf("cannot locate the cache: %w; give an absolute --cache-dir", err)
	}
	if cache.Cache(directory).Manages(p.OutputPath) {
		return p, errcode.Invalidf("--out %s is a directory that the cache %s deletes files in; choose another", p.OutputPath, directory)
	}
	p.Runner = host.New(directory, console, a.verbose)
	return p, nil
}

func getOutputDirectory(p pipeline.Pipeline) output.Directory {
	return output.Directory{Path: p.OutputPath, Progress: p.Progress}
}

func (a *app) printResult(result any) error {
	if result == nil || result == "" {
		return nil
	}
	if !a.json {
		_, err := fmt.Fprintln(a.stdout, result)
		return err
	}
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
