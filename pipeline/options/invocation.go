package options

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"tfwheel/pipeline/process"
)

// Invocation describes how the user started tfwheel, so that suggested commands have the same form.
type Invocation struct {
	Prefix []string // "tfwheel", or "dagger" and "call"
	// GlobalFlags select the runner and its cache.
	GlobalFlags []string
	// BaseNamesOnly is true in a Dagger function, which receives files without their paths.
	BaseNamesOnly bool
}

// FormatCommand returns the shell command that runs the named command with options.
func (i Invocation) FormatCommand(name string, options ...any) string {
	return process.Quote(slices.Concat(i.Prefix, []string{name}, i.GlobalFlags, i.ListArguments(options...))...)
}

// ListArguments returns the flags that are set in each pointer to an options struct, and their values.
// A secret is replaced by the name of an environment variable.
func (i Invocation) ListArguments(options ...any) (arguments []string) {
	for _, group := range options {
		for _, flag := range ListFlags(group) {
			if flag.Value.Kind() != reflect.Slice {
				arguments = append(arguments, i.formatFlag(flag.Name, flag.Value)...)
				continue
			}
			for _, element := range flag.Value.Seq2() {
				arguments = append(arguments, i.formatFlag(flag.Name, element)...)
			}
		}
	}
	return arguments
}

func (i Invocation) formatFlag(name string, value reflect.Value) []string {
	if value.IsZero() {
		return nil
	}
	text := fmt.Sprint(value.Interface())
	switch value.Interface().(type) {
	case bool:
		return []string{"--" + name}
	case Secret:
		text = "env://" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	case File:
		if i.BaseNamesOnly {
			text = filepath.Base(text)
		}
	}
	return []string{"--" + name, text}
}
