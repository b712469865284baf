package sysinfo

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var memTotal = regexp.MustCompile(`MemTotal:\s*(\d+) kB`)

// readMemoryMiB returns the minimum of the physical memory and the limits of this process's cgroup and its ancestors.
// Batch systems set their limit on a parent cgroup.
func readMemoryMiB(root fs.FS) int {
	readFile := func(name string) string {
		text, _ := fs.ReadFile(root, name)
		return strings.TrimSpace(string(text))
	}
	match := memTotal.FindStringSubmatch(readFile("proc/meminfo"))
	if match == nil {
		return 0
	}
	kiB, _ := strconv.Atoi(match[1])
	limitMiB := kiB >> 10

	for line := range strings.Lines(readFile("proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) != 3 {
			continue
		}
		mount, limitFile := "sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(fields[1], ","), "memory") { // cgroup v1
			mount, limitFile = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if fields[1] != "" {
			continue
		}
		for group := path.Clean("/" + fields[2]); ; group = path.Dir(group) {
			if bytes, err := strconv.Atoi(readFile(path.Join(mount, group, limitFile))); err == nil {
				limitMiB = min(limitMiB, bytes>>20)
			}
			if group == "/" {
				break
			}
		}
	}
	return limitMiB
}
