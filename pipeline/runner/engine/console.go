package engine

import (
	"context"
	"fmt"
	"io"
	"regexp"

	"dagger.io/dagger"

	"tfwheel/pipeline/buildlog"
)

// Console is where the command line shows progress. A module has none, because Dagger displays its progress.
type Console struct {
	io.Writer
	Verbose bool
}

// taskLine matches a task's progress in Dagger's plain log, as in "26  : [2.1s] | [cell] ==> compile".
var taskLine = regexp.MustCompile(`^\d+ *: [^|"]*\| (\[[a-z][^\] ]*\] .*)`)

func (c *Console) getLogOptions() []dagger.ClientOpt {
	return []dagger.ClientOpt{
		dagger.WithLogOutput(c.filterLog()), dagger.WithEnvironmentVariable("DAGGER_PROGRESS", "plain"), dagger.WithEnvironmentVariable("NO_COLOR", "1"),
	}
}

// filterLog returns a writer for the engine's log. It passes only the lines of tasks, unless c is verbose.
func (c *Console) filterLog() io.Writer {
	if c.Verbose {
		return c.Writer
	}
	filter := buildlog.NewConsoleOnly(io.Discard, "", false, nil)
	filter.WatchLines(func(line string) {
		if match := taskLine.FindStringSubmatch(line); match != nil {
			fmt.Fprintln(c, match[1])
		}
	})
	return filter
}

// runStep displays work that the engine does outside a task. c may be nil.
func (c *Console) runStep(ctx context.Context, name string, do func(context.Context) error) error {
	if c == nil {
		return buildlog.RunInSpan(ctx, name, do)
	}
	return buildlog.NewConsoleOnly(c, "engine", false, nil).RunStep(ctx, name, do)
}
