// Package cli is tfwheel's command tree.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"tfwheel"
	"tfwheel/pipeline"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/options"
	"tfwheel/pipeline/runner/engine"
	"tfwheel/pipeline/safeurl"
	"tfwheel/pipeline/tasks"
)

// Run executes a command line, and returns its exit status.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr}
	root := a.newRootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	err = cmp.Or(context.Cause(ctx), err)
	fmt.Fprintln(stderr, "tfwheel:", safeurl.Redact(err.Error()))
	if !a.isParsed {
		fmt.Fprintf(stderr, "See `%s --help`.\n", command.CommandPath())
		return errcode.InvalidRequest.ExitStatus()
	}
	return errcode.Of(err).ExitStatus()
}

// NewParser returns the command tree. Executing it parses a command line, but reads no secret and runs no command.
func NewParser() *cobra.Command {
	return (&app{stdout: io.Discard, stderr: io.Discard, parseOnly: true}).newRootCommand()
}

func (a *app) newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "tfwheel", Short: "Build TensorFlow wheels from source, verify them, and publish them",
		Version: tfwheel.Version(), SilenceErrors: true, SilenceUsage: true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	global := root.PersistentFlags()
	global.StringVar(&a.runner, "runner", daggerRunner, "where to run: dagger, or host for this machine's own tools")
	global.StringVarP(&a.outputPath, "out", "o", "", "output directory (default dist; for index, site)")
	global.StringVar(&a.cacheDirectory, "cache-dir", "", "the host runner's cache (default ~/.cache/tfwheel)")
	global.BoolVar(&a.json, "json", false, "print the result as JSON")
	global.BoolVarP(&a.verbose, "verbose", "v", false, "show the complete output of the tools")
	_ = root.RegisterFlagCompletionFunc("runner", cobra.FixedCompletions([]string{daggerRunner, hostRunner}, cobra.ShellCompDirectiveNoFileComp))

	handlers := a.getHandlers()
	for _, description := range options.Commands {
		root.AddCommand(a.newCommand(description, handlers[description.Name]))
	}
	root.AddCommand(
		a.newCacheCommand(),
		&cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs, Run: func(*cobra.Command, []string) {
			fmt.Fprintln(a.stdout, "tfwheel version", root.Version)
		}},
		&cobra.Command{Use: "step", Hidden: true, RunE: func(command *cobra.Command, _ []string) error {
			if a.isParsed = true; a.parseOnly {
				return nil
			}
			return engine.Serve(command.Context(), tasks.All)
		}},
	)
	return root
}

func (a *app) newCommand(description options.Command, handle handler) *cobra.Command {
	command := &cobra.Command{Use: description.Name, Short: description.Summary, Args: cobra.NoArgs}
	var examples []string
	for _, example := range description.Examples {
		examples = append(examples, strings.TrimRight("  tfwheel "+description.Name+" "+example, " "))
	}
	command.Example = strings.Join(examples, "\n")

	values := description.NewOptions()
	assignValues := bindFlags(command, values, !a.parseOnly)
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := cmp.Or(assignValues(args), options.RejectCredentials(values)); err != nil {
			return err
		}
		if description.Name == "index" { // a site is published, so it is separate from the build logs in dist
			a.outputPath = cmp.Or(a.outputPath, "site")
		}
		return a.execute(command.Context(), func(p pipeline.Pipeline) (any, error) { return handle(p, command.Context(), values) })
	}
	return command
}
