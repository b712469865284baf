package examples

import (
	"regexp"
	"slices"
	"strings"

	"tfwheel/cmd/tfwheel/cli"
)

var (
	// commandPlaceholder matches a word that represents any command.
	commandPlaceholder = regexp.MustCompile(`^(NAME|COMMAND|FUNCTION)$`)
	// flagsPlaceholder matches a word that represents any number of flags.
	flagsPlaceholder = regexp.MustCompile(`^(FLAGS|\$FLAGS|\.\.\.|…)$`)
)

// parseCommand validates the words of one call of tfwheel or dagger. A partial call may omit required arguments.
func parseCommand(words []string, partial bool) error {
	args := slices.DeleteFunc(slices.Clone(words[1:]), flagsPlaceholder.MatchString)
	partial = partial || len(args) < len(words[1:])
	if words[0] == "dagger" {
		return parseDaggerCall(args, partial)
	}
	return parseTfwheelCommand(args, partial)
}

func parseTfwheelCommand(args []string, partial bool) error {
	if len(args) > 0 && commandPlaceholder.MatchString(args[0]) {
		return nil
	}
	for index, arg := range args {
		args[index] = strings.ReplaceAll(arg, unknownWord, "1") // valid for integer flags too
	}
	root := cli.NewParser()
	if !partial {
		root.SetArgs(args)
		return root.Execute()
	}

	// Execute would require the omitted arguments, so only the given ones are validated.
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	command, args, err := root.Find(args)
	if err != nil {
		return err
	}
	command.InitDefaultHelpFlag()
	command.InitDefaultVersionFlag()
	if err := command.ParseFlags(args); err != nil || command.Flags().NArg() == 0 {
		return err
	}
	return command.ValidateArgs(command.Flags().Args())
}
