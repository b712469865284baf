package bazel

import (
	"regexp"
	"strings"
)

var (
	plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	escaper   = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	// pythonInActions matches the lines by which configure puts the interpreter into every action's key.
	pythonInActions = regexp.MustCompile(`(?m)^build --action_env[ =](PYTHON_BIN_PATH|PYTHON_LIB_PATH|PYTHONPATH)=.*\n?`)
)

// FormatRCLines returns one rc line for each flag, quoted so that Bazel parses the flag as one word.
func FormatRCLines(command string, flags ...string) string {
	var lines strings.Builder
	for _, flag := range flags {
		if !plainWord.MatchString(flag) {
			flag = `"` + escaper.Replace(flag) + `"`
		}
		lines.WriteString(command + " " + flag + "\n")
	}
	return lines.String()
}

// RemovePythonActionEnv removes Python's paths from configure's --action_env lines. Repository rules read them from
// Bazel's own environment instead, so all Pythons share the C++ actions that include no Python header.
func RemovePythonActionEnv(rc []byte) []byte { return pythonInActions.ReplaceAll(rc, nil) }
