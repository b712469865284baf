package cli

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfwheel/pipeline"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/options"
)

// assignFunc completes an options field after parsing. args are the positional arguments.
type assignFunc func(args []string) error

// bindFlags declares the flags of values, a pointer to an options struct.
func bindFlags(command *cobra.Command, values any, readSecrets bool) assignFunc {
	command.Flags().SortFlags = false
	var assignments []assignFunc
	for _, flag := range options.ListFlags(values) {
		// Ignored text is still assigned, so that plan rejects the credentials that a build would.
		if assign := bindFlag(command, flag, readSecrets); !flag.Ignored || flag.Value.Type() == reflect.TypeFor[[]string]() {
			assignments = append(assignments, assign)
		}
	}
	return func(args []string) error {
		for _, assign := range assignments {
			if err := assign(args); err != nil {
				return err
			}
		}
		return nil
	}
}

func bindFlag(command *cobra.Command, flag options.Flag, readSecrets bool) assignFunc {
	set, field := command.Flags(), flag.Value
	if flag.Positional {
		return bindPositional(command, flag)
	}
	switch target := field.Addr().Interface().(type) {
	case *bool:
		set.BoolVar(target, flag.Name, false, flag.Help)
	case *int:
		set.IntVar(target, flag.Name, 0, flag.Help)
	case *[]string:
		values := set.StringArray(flag.Name, nil, flag.Help)
		registerCompletion(command, flag.Name)
		return func([]string) error {
			for _, value := range *values {
				*target = append(*target, strings.Split(value, ",")...) // as Dagger does
			}
			return nil
		}
	case *[]options.File:
		paths := set.StringArray(flag.Name, nil, flag.Help)
		return func([]string) error { setPaths(field, *paths); return nil }
	case *options.Secret:
		source := set.String(flag.Name, "", flag.Help+", as env://NAME or file://PATH")
		return func([]string) (err error) {
			if err = validateSecretSource(flag, *source); err == nil && readSecrets {
				*target, err = readSecret(flag, *source)
			}
			return err
		}
	default:
		set.StringVar(field.Addr().Convert(reflect.TypeFor[*string]()).Interface().(*string), flag.Name, "", flag.Help)
		registerCompletion(command, flag.Name)
	}
	return func([]string) error { return nil }
}

// bindPositional accepts the arguments, or the flag that replaces them under Dagger.
func bindPositional(command *cobra.Command, flag options.Flag) assignFunc {
	name, isList := strings.ToUpper(flag.Name), flag.Value.Kind() == reflect.Slice
	named := command.Flags().StringArray(flag.Name, nil, flag.Help)
	_ = command.Flags().MarkHidden(flag.Name)
	command.Use, command.Args = command.Use+" "+name, cobra.ArbitraryArgs
	command.Long = fmt.Sprintf("%s.\n\n%s: %s", command.Short, name, flag.Help)
	return func(args []string) error {
		switch args = append(*named, args...); {
		case len(args) == 0 && !flag.Optional:
			return fmt.Errorf("%s needs %s: %s", command.Name(), name, flag.Help)
		case isList:
			setPaths(flag.Value, args)
		case len(args) > 1:
			return fmt.Errorf("%s takes one %s, and got %d", command.Name(), name, len(args))
		case len(args) == 1:
			flag.Value.SetString(args[0])
		}
		return nil
	}
}

// setPaths splits at commas as Dagger does, except in the name of a file that exists.
func setPaths(field reflect.Value, values []string) {
	var files []options.File
	for _, value := range values {
		paths := strings.Split(value, ",")
		if _, err := os.Stat(value); err == nil {
			paths = []string{value}
		}
		for _, path := range paths {
			files = append(files, options.File(path))
		}
	}
	field.Set(reflect.ValueOf(files))
}

// validateSecretSource rejects a literal secret, which would appear in the process list and the shell's history.
func validateSecretSource(flag options.Flag, source string) error {
	if source != "" && !strings.HasPrefix(source, "env://") && !strings.HasPrefix(source, "file://") {
		return fmt.Errorf("--%s takes env://NAME or file://PATH, never the secret itself", flag.Name)
	}
	return nil
}

func readSecret(flag options.Flag, source string) (options.Secret, error) {
	scheme, name, _ := strings.Cut(source, "://")
	var value string
	switch scheme {
	case "":
		return options.Secret(strings.TrimSpace(os.Getenv(flag.Env))), nil
	case "env":
		value = os.Getenv(name)
	case "file":
		text, err := os.ReadFile(name)
		if value = string(fsutil.DecodeText(text)); err != nil {
			return "", fmt.Errorf("--%s: %w", flag.Name, err)
		}
	}
	if value = strings.TrimSpace(value); value == "" {
		return "", fmt.Errorf("--%s: %s is empty", flag.Name, source)
	}
	return options.Secret(value), nil
}

// registerCompletion completes the flags whose values are known.
func registerCompletion(command *cobra.Command, name string) {
	if !slices.Contains([]string{"os", "build-on", "python", "tensorflow", "cpu", "check"}, name) {
		return
	}
	_ = command.RegisterFlagCompletionFunc(name, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		listing, _ := pipeline.Pipeline{}.List(command.Context(), options.List{})
		choices := map[string][]string{"cpu": append(listing.CPUs, "native"), "check": {"static", "smoke", "full"}, "tensorflow": {"latest"}}
		for _, entry := range listing.Entries {
			choices["os"], choices["python"] = append(choices["os"], entry.OS), append(choices["python"], entry.Python)
			choices["tensorflow"] = append(choices["tensorflow"], entry.TensorFlow...)
		}
		choices["build-on"] = choices["os"]
		return slices.Compact(slices.Sorted(slices.Values(choices[name]))), cobra.ShellCompDirectiveNoFileComp
	})
}
