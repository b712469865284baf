package bazel

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// StopServer terminates the server of outputBase, if one is running. Unlike `bazel shutdown` it never starts a
// JVM, and does not wait for an interrupted command.
func StopServer(outputBase string) {
	text, _ := os.ReadFile(filepath.Join(outputBase, "server", "server.pid.txt"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	isRunning := func() bool {
		// The PID file outlives its server, and the PID may have been reused.
		arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		return bytes.Contains(arguments, []byte("--output_base="+outputBase+"\x00"))
	}
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		if isRunning() {
			_ = syscall.Kill(-pid, signal) // the server's process group contains its actions
			_ = syscall.Kill(pid, signal)
		}
		for deadline := time.Now().Add(5 * time.Second); isRunning() && time.Now().Before(deadline); {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

// LimitOpenFiles lowers RLIMIT_NOFILE for this process and its children. Some container runtimes set it to a
// billion, and the Java 8 of old Bazel releases aborts when it allocates a descriptor table of that size.
func LimitOpenFiles() error {
	const maxOpenFiles = 1 << 20
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil || limit.Max <= maxOpenFiles {
		return err
	}
	return syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: maxOpenFiles, Max: maxOpenFiles})
}
