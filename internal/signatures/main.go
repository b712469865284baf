// Signatures generates, from the commands' options structs, the functions of the Dagger module and the flag reference.
package main

//go:generate go run .

import (
	"log"
	"os"
)

// outputs are relative to this directory.
var outputs = map[string]func() []byte{
	"../../.dagger/signatures.go": generateDaggerFunctions,
	"../../docs/flags.md":         generateFlagsPage,
}

func main() {
	for path, generate := range outputs {
		if err := os.WriteFile(path, generate(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
