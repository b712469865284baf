// Package benchmark compares the run times of TensorFlow wheels on this machine's CPU.
package benchmark

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"golang.org/x/sync/errgroup"

	"tfwheel/pipeline/check/probe"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/venv"
	"tfwheel/pipeline/wheel"
)

// Options configure how Run installs and measures the wheels.
type Options struct {
	// Python returns the base interpreter for a wheel's Python version: "3.6", or "" if its tag has none.
	Python      func(version string) (string, error)
	Bootstrap   []string
	Constraints []string // pip constraints, without which an old stock wheel does not import
	Rounds      int      // 0 selects defaultRounds
	WorkDir     string
	Pip         venv.Index
	Log         io.Writer
}

const (
	defaultRounds = 15
	// sampleDuration is short, so that all wheels in a round run under the same machine load.
	sampleDuration = 100 * time.Millisecond
)

// Run measures a matmul and a convolution for each wheel, relative to the first wheel.
// It returns an error if a wheel computes incorrect values.
func Run(ctx context.Context, wheels []string, options Options) (Report, error) {
	if len(wheels) < 2 {
		return Report{}, errcode.Invalidf("bench requires two or more wheels, got %d: pass the baseline first", len(wheels))
	}
	specs, err := resolveEnvironments(wheels, options)
	if err != nil {
		return Report{}, err
	}
	kernels := []probe.Kernel{probe.NewMatmul("matmul", 512, 512, 512), probe.NewConvolution("convolution", 4, 34, 32, 64)}
	workers := make([]worker, len(wheels))
	var group errgroup.Group
	for i, path := range wheels {
		defer workers[i].close()
		group.Go(func() (err error) {
			w := &workers[i]
			if w.installation, err = probe.Install(ctx, path, options.WorkDir, specs[i], options.Constraints); err == nil {
				w.session, err = w.installation.StartSession(ctx, kernels)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return Report{}, err
	}

	report := Report{Rounds: cmp.Or(max(options.Rounds, 0), defaultRounds)}
	for _, kernel := range kernels {
		samples := make([][]float64, len(wheels))
		for round := range report.Rounds {
			for offset := range wheels {
				i := (round + offset) % len(wheels) // rotates the wheel that runs first
				seconds, err := workers[i].session.MeasureKernel(kernel.Name, sampleDuration)
				if err != nil {
					return Report{}, fmt.Errorf("%s: %w", wheels[i], err)
				}
				samples[i] = append(samples[i], seconds)
			}
		}
		report.Kernels = append(report.Kernels, summarizeSamples(kernel, wheels, samples))
	}
	return report, nil
}

// resolveEnvironments validates each wheel's archive, and returns the virtual environment for its Python version.
func resolveEnvironments(wheels []string, options Options) ([]venv.Spec, error) {
	log := probe.NewSyncWriter(options.Log)
	specs := make([]venv.Spec, len(wheels))
	for i, path := range wheels {
		archive, err := wheel.Open(path)
		if err != nil {
			return nil, err
		}
		_ = archive.Close()
		python, err := options.Python(archive.Name.PythonVersion())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		specs[i] = venv.Spec{Python: python, Bootstrap: options.Bootstrap, Index: options.Pip, Log: log}
	}
	return specs, nil
}

// worker owns the resources of one wheel. A field is nil if its creation failed.
type worker struct {
	installation *probe.Installation
	session      *probe.Session
}

func (w *worker) close() {
	if w.session != nil {
		w.session.Close()
	}
	if w.installation != nil {
		w.installation.Remove()
	}
}
