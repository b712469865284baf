// Bench times tfwheel against other ways to build, relabel and check wheels. docs/benchmark.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/klauspost/cpuid/v2"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/sysinfo"
)

func main() {
	scenario := flag.String("scenario", "", "one or more of "+strings.Join(scenarios, ",")+" (default all)")
	fileCount := flag.Int("files", defaultFiles, "C++ files to add to the miniature; change it only to test the benchmark itself")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)

	var err error
	switch args := flag.Args(); {
	case len(args) == 3 && args[0] == relabelCommand:
		err = relabelOne(args[1], args[2])
	case len(args) > 0 || *fileCount < 2:
		err = errors.New("usage: bench [-scenario NAME] [-files N], with N at least 2")
	case *scenario == "":
		err = runBenchmark(ctx, scenarios, *fileCount)
	default:
		err = runBenchmark(ctx, strings.Split(*scenario, ","), *fileCount)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func runBenchmark(ctx context.Context, names []string, fileCount int) (err error) {
	h := &harness{fileCount: fileCount}
	if h.results, err = newResults(os.Stdout, names); err != nil {
		return err
	}
	if h.dir, err = os.MkdirTemp("", "tfwheel-bench"); err != nil {
		return err
	}
	log, err := os.Create(h.getPath("bench.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	h.log = log
	if err := h.runScenarios(ctx); err != nil {
		return fmt.Errorf("%w\nthe complete tool output is in %s", err, log.Name())
	}
	fsutil.RemoveAll(h.dir)
	return nil
}

// runScenarios continues after a method fails, so that a long run still reports the other results.
func (h *harness) runScenarios(ctx context.Context) error {
	if err := h.buildExecutable(ctx); err != nil {
		return err
	}
	m, started := sysinfo.DetectMachine(), time.Now()
	h.addNotef("machine: %s, %d cores, %d MiB, %s", cpuid.CPU.BrandName, m.Cores, m.MemoryMiB, sysinfo.ReadOSName())
	withDagger := h.selected[onDagger] && h.findEngine(ctx)
	builds := h.isAnySelected(single, fourPythons, rerun, cycle)
	if builds || withDagger {
		if err := h.prepareBuilds(); err != nil {
			return err
		}
		h.addNotef("workload: the miniature with %d C++ files, %d of them including Python's headers; Bazel %s",
			miniatureFiles+h.fileCount, miniaturePythonFiles+countPythonFiles(h.fileCount), testenv.DefaultBazel)
	}

	var failures []error
	for _, part := range []struct {
		name     string
		selected bool
		run      func(context.Context) error
	}{
		{tfwheel, h.selected[single], h.runTfwheelSingle},
		{tfwheel, h.isAnySelected(fourPythons, rerun, cycle), h.runTfwheelMatrix},
		{onetree, builds, h.runOneTree},
		{s2i, builds, h.runS2I},
		{diskcache, builds, h.runDiskCache},
		{relabel, h.selected[relabel], h.runRelabel},
		{staticCheck, h.selected[staticCheck], h.runCheck},
		{onDagger, withDagger, h.runDagger},
	} {
		if !part.selected || ctx.Err() != nil {
			continue
		}
		if err := part.run(ctx); err != nil {
			failures = append(failures, fmt.Errorf("%s failed", part.name))
			h.printf("%s FAILED: %v", part.name, err)
		}
	}
	fmt.Fprintf(h.out, "total time: %s\n\n%s", time.Since(started).Round(time.Second), h.formatSummary())
	return errors.Join(append(failures, ctx.Err())...)
}
