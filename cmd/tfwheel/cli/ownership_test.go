package cli

import (
	"os"
	"testing"

	"tfwheel/pipeline/cache"
	"tfwheel/pipeline/publish/publishtest"
)

const hostFlags = " --runner host --cache-dir work"

func TestReadOnlyCommandsWriteNothing(t *testing.T) {
	f := newFixture(t)
	f.writeFile("bazel", "#!/bin/sh\nmkdir -p \"$HOME/.cache\"\necho bazel 6.1.0\n")
	f.runCommand("cache show"+hostFlags, 0, "total")
	f.runCommand("plan --tensorflow 2.14 --force --bazel-binary bazel"+hostFlags, 0, "6.1.0")
	f.assertMissing("work")
	f.assertMissing("dist")

	f.writeFile("work/CACHEDIR.TAG", "")
	f.writeFile("work/scratch/1", "mine")
	f.runCommand("cache show"+hostFlags, 2, "cannot be tfwheel's cache")
	f.runCommand("cache clear"+hostFlags, 1, "cannot be tfwheel's cache")
	f.assertFile("work/scratch/1", "mine")
}

func TestOutputDirectoryInsideACacheEntryIsRejected(t *testing.T) {
	newFixture(t).runCommand("build-wheel --out work/failures"+hostFlags, 2, "--out work/failures")
}

func TestCacheExportReplacesOnlyAnExport(t *testing.T) {
	f := newFixture(t)
	for _, content := range []string{"my notes", "x"} {
		f.writeFile("notes.txt", content)
		f.runCommand("cache export notes.txt"+hostFlags, 2, "not a cache export")
		f.assertFile("notes.txt", content)
	}

	f.writeFile("cache.tar.zst", "")
	f.runCommand("cache export cache.tar.zst"+hostFlags, 0)
	f.writeFile("work/downloads/pip/x", "cached")
	for range 2 { // replaces an export without members, then one with a member
		f.runCommand("cache export cache.tar.zst"+hostFlags, 0)
	}
	f.runCommand("cache import cache.tar.zst"+hostFlags, 0, "Imported 1 files")
}

func TestCacheLogsKeepsAnEditedLog(t *testing.T) {
	f := newFixture(t)
	f.requireNoError(cache.Cache("work").Claim())
	f.writeFile("work/failures/tf1.9.0-py3.6-fedora28.v3/build.log", "cached")
	f.writeFile("dist/failed/tf1.9.0-py3.6-fedora28.v3/build.log", "edited")
	f.runCommand("cache logs"+hostFlags, 0)
	f.assertFile("dist/failed/*/build.log", "cached")
	f.assertFile("dist/.earlier/*/build.log", "edited")
}

func TestIndexDefaultsToItsOwnDirectory(t *testing.T) {
	f := newFixture(t)
	publishtest.Build{}.Write(t, "dist")
	f.runCommand("index dist", 0, "site/index.html")
	if entries, _ := os.ReadDir("dist"); len(entries) != 1 {
		t.Errorf("dist contains %v, expected only the artifact", entries)
	}
}
