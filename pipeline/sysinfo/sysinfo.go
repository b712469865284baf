// Package sysinfo measures the machine, or the container, that the calling code runs in.
package sysinfo

import (
	"context"
	"os"
	"regexp"
	"runtime"
	"strings"
	"syscall"

	"tfwheel/pipeline/process"
)

// Machine describes the resources that are available to a build.
type Machine struct {
	Cores     int
	MemoryMiB int
	CPUFlags  []string
}

// DetectMachine measures this machine, within the limits of the process's cgroup.
func DetectMachine() Machine {
	// The Go runtime already follows the affinity mask and the cgroup's CPU quota.
	return Machine{Cores: runtime.GOMAXPROCS(0), MemoryMiB: readMemoryMiB(os.DirFS("/")), CPUFlags: ReadCPUFlags()}
}

// ReadFreeDiskMiB returns the space that is available to an unprivileged user on the file system of path.
func ReadFreeDiskMiB(path string) (int, error) {
	var stat syscall.Statfs_t
	err := syscall.Statfs(path, &stat)
	return int(stat.Bavail * uint64(stat.Bsize) >> 20), err
}

var assignment = regexp.MustCompile(`(?m)^(\w+)=(.*)$`)

// ReadOSRelease returns the fields of /etc/os-release, such as ID and VERSION_ID.
func ReadOSRelease() map[string]string {
	text, _ := os.ReadFile("/etc/os-release") // a missing file gives no fields
	fields := map[string]string{}
	for _, match := range assignment.FindAllStringSubmatch(string(text), -1) {
		fields[match[1]] = strings.Trim(match[2], `"'`)
	}
	return fields
}

// ReadOSName returns the distro's ID and version, concatenated: "debian12".
func ReadOSName() string {
	release := ReadOSRelease()
	return release["ID"] + release["VERSION_ID"]
}

// ReadGlibcVersion returns glibc's version, such as "2.36", or "" if the C library is not glibc.
func ReadGlibcVersion(ctx context.Context) string {
	output, _ := process.Command{Args: []string{"getconf", "GNU_LIBC_VERSION"}}.Output(ctx)
	return strings.TrimPrefix(output, "glibc ")
}
