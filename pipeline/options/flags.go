// Package options defines the flags of every command as tagged struct fields. The command line, the
// Dagger functions, the flag reference and suggested commands are all derived from these structs.
package options

import (
	"reflect"
	"strings"
)

type (
	// File is the path of a file on the machine that runs the pipeline.
	File string
	// Directory is the path of a directory on that machine.
	Directory string
	// Checkout is a directory that is too large to copy out of a Dagger engine, where it has no path.
	Checkout string
	// Secret is the secret value. Users give its source, as env://NAME or file://PATH.
	Secret string
)

// Flag is one tagged field.
type Flag struct {
	Name, Help string
	Field      string // the Go name
	Value      reflect.Value
	// Positional flags are arguments on the command line. Under Dagger they are required unless Optional.
	Positional, Optional bool
	// Local flags exist only on the command line.
	Local bool
	// Ignored flags are accepted and have no effect, so their secrets and files are not read.
	Ignored bool
	// Env is the variable that the command line reads when a secret flag is absent.
	Env string
}

// ListFlags returns the flags of a pointer to an options struct, including those of embedded structs.
func ListFlags(options any) (flags []Flag) {
	value := reflect.ValueOf(options).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		name, traits, _ := strings.Cut(field.Tag.Get("flag"), ",")
		if name == "" {
			continue
		}
		groupTag := value.Type().Field(field.Index[0]).Tag.Get("flag") // of the embedded struct that contains the field
		flags = append(flags, Flag{
			Name: name, Help: field.Tag.Get("help"), Env: field.Tag.Get("env"), Field: field.Name, Value: value.FieldByIndex(field.Index),
			Positional: strings.Contains(traits, "positional"), Optional: strings.Contains(traits, "optional"), Local: strings.Contains(traits, "local"),
			Ignored: groupTag == ",ignored" || groupTag == ",ignored-secrets" && field.Type == reflect.TypeFor[Secret](),
		})
	}
	return flags
}
