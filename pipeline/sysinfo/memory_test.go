package sysinfo

import (
	"testing"
	"testing/fstest"
)

func TestReadMemoryMiBReturnsTheLowestLimit(t *testing.T) {
	for expected, files := range map[int]map[string]string{
		65536: {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"},
		4096:  {"proc/self/cgroup": "0::/job/step\n", "sys/fs/cgroup/job/memory.max": "4294967296\n", "sys/fs/cgroup/job/step/memory.max": "max\n"},
		2048:  {"proc/self/cgroup": "5:cpu:/a\n4:memory:/docker/unseen\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "2147483648\n"},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemTotal:       67108864 kB\n")}}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if actual := readMemoryMiB(root); actual != expected {
			t.Errorf("got %d MiB, expected %d from %v", actual, expected, files)
		}
	}
}
