// Tool prints the path of a real tool, installing it first if necessary.
package main

import (
	"errors"
	"fmt"
	"os"

	"tfwheel/internal/testenv"
)

var errUsage = errors.New("usage: tool bazel VERSION | python VERSION | wheelhouse PYTHON [SPEC...] | executable NAME | tensorflow VERSION")

func main() {
	path, err := installTool(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(path)
}

func installTool(args []string) (string, error) {
	if len(args) < 2 {
		return "", errUsage
	}
	switch kind, name := args[0], args[1]; kind {
	case "bazel":
		return testenv.InstallBazel(name)
	case "python":
		return testenv.InstallPython(name)
	case "wheelhouse":
		return testenv.CreateWheelhouse(name, args[2:]...)
	case "executable":
		return testenv.InstallExecutable(name)
	case "tensorflow":
		tensorflow, err := testenv.RepackTensorFlowWheel(name)
		return tensorflow.Wheel, err
	default:
		return "", errUsage
	}
}
