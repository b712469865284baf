package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/process"
)

// A self-invoking wrapper is a script that runs its own name from PATH, such as a "gcc" that contains
// `exec gcc "$@"`. With its directory first on PATH it would run itself forever.

// probeTimeout bounds a compiler invocation that compiles nothing.
const probeTimeout = time.Minute

// lookupScript is installed under a wrapper's name and comes first on its PATH. It prints what the name resolves to without it.
const lookupScript = `#!/bin/sh
PATH=${PATH#*"${0%/*}:"}
command -v "${0##*/}"
`

type wrapperKey struct {
	path     string
	modified time.Time
}

var probedWrappers sync.Map // wrapperKey to bool

// findWrappedCompiler returns the compiler that a self-invoking wrapper runs under the user's PATH.
// It returns "" for any other compiler.
func findWrappedCompiler(compiler string) string {
	info, err := os.Stat(compiler)
	if isScript, _ := fsutil.IsScript(compiler); err != nil || !isScript {
		return ""
	}
	key := wrapperKey{compiler, info.ModTime()}
	invokesItself, probed := probedWrappers.Load(key)
	if !probed {
		invokesItself, _ = probedWrappers.LoadOrStore(key, probeSelfInvocation(compiler))
	}
	if !invokesItself.(bool) {
		return ""
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH") + ":" + process.SystemPath) {
		candidate, found := process.FindExecutable(filepath.Base(compiler), dir)
		if other, err := os.Stat(candidate); found && err == nil && filepath.IsAbs(dir) && !os.SameFile(info, other) {
			return candidate
		}
	}
	return ""
}

// probeSelfInvocation runs script once, and reports whether its own name resolved to it.
func probeSelfInvocation(script string) bool {
	dir, err := os.MkdirTemp("", "tfwheel-wrapper-")
	if err != nil {
		return false
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, filepath.Base(script)), []byte(lookupScript), 0o755); err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	probe := process.Command{Args: []string{script, "-dumpversion"}, Env: []string{"PATH=" + dir + ":" + prependDirectory(script)}}
	output, _ := probe.Output(ctx) // IdentifyCompiler reports a compiler that fails
	return slices.Contains(strings.Split(output, "\n"), script)
}
