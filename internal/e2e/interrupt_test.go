package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tfwheel/internal/testenv"
)

// blockLastAction makes the op generator block, after its dependencies are compiled, while a lock file exists.
// waitUntilBlocked returns when a build reaches that action, and unblock removes the lock file.
func (f *fixture) blockLastAction() (waitUntilBlocked, unblock func()) {
	lockFile, markerFile := f.writeFile("block.lock", ""), filepath.Join(f.dir, "blocked")
	f.editSource("tensorflow/python/BUILD", `cmd = "`, fmt.Sprintf(`cmd = "touch %s; while [ -e %s ]; do sleep 0.1; done; `, markerFile, lockFile))
	waitUntilBlocked = func() { f.waitUntil("the compile", func() bool { return os.Remove(markerFile) == nil }) }
	return waitUntilBlocked, func() { f.requireNoError(os.Remove(lockFile)) }
}

func (f *fixture) waitUntil(description string, condition func() bool) {
	f.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("timed out waiting for %s", description)
		}
	}
}

// listProcesses returns the command lines of all processes that contain f.dir.
func (f *fixture) listProcesses() (commands []string) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if text, _ := os.ReadFile(file); strings.Contains(string(text), f.dir) {
			commands = append(commands, strings.ReplaceAll(string(text), "\x00", " "))
		}
	}
	return commands
}

func (f *fixture) assertNoProcesses() {
	f.Helper()
	if remaining := f.listProcesses(); len(remaining) > 0 {
		f.Errorf("processes are still running: %q", remaining)
	}
}

func TestMissingPackageOfLaterCellWarnsDuringFirstCompile(t *testing.T) {
	t.Parallel()
	f := newFixture(t, currentPython, oldPython)
	for _, wheel := range testenv.Must(filepath.Glob(filepath.Join(f.wheelDir, "numpy-*cp36*")))(t) {
		f.requireNoError(os.Remove(wheel))
	}
	f.blockLastAction()
	log := testenv.Must(os.Create(filepath.Join(f.dir, "stderr")))(t)
	defer log.Close()
	build := f.newBuildCommand()
	build.Stderr = log
	f.requireNoError(build.Start())
	f.waitUntil("the warning", func() bool { return strings.Contains(f.readFile(log.Name()), "is likely to fail") })
	f.requireNoError(build.Process.Signal(os.Interrupt))
	_ = build.Wait() // it was interrupted
	f.assertContains(f.readFile(log.Name()), "warning: tf0.1.0-py3.6-", "the package index has no numpy")
	f.assertNoProcesses()
}
