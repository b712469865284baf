//go:build real

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/artifact"
)

func TestRealKillInEachStep(t *testing.T) {
	f := newFixture(t, currentPython)
	for _, step := range []string{"compiler", "Python", "Bazel", "preflight", "source", "configure", "download", "canaries", "compile", "package", "check"} {
		log := testenv.Must(os.Create(filepath.Join(f.dir, "stderr")))(t)
		build := f.newBuildCommand()
		build.Stderr = log
		f.requireNoError(build.Start())
		f.waitUntil(step, func() bool { return strings.Contains(f.readFile(log.Name()), "==> "+step+"\n") })
		f.requireNoError(build.Process.Signal(syscall.SIGKILL))
		_, _ = build.Wait(), log.Close()
		if found, _ := artifact.Find(f.outputDir); len(found) > 0 {
			t.Errorf("a kill in %q left %q", step, found)
		}
	}
	c := f.buildWheel()
	f.assertChecksPassed(f.readInfo(c), "import", "matmul")
	if wheel := f.readFile(c.Wheel); f.readFile(f.buildWheel("--no-cache", "--check", "static").Wheel) != wheel {
		t.Error("a cold build produces a different wheel")
	}
}

func TestRealFullDisk(t *testing.T) {
	f := newFixture(t, currentPython)
	smallDisk := filepath.Join(f.dir, "small")
	f.requireNoError(os.Mkdir(smallDisk, 0o755))
	// withTmpfs runs build in a new mount namespace, where smallDisk is a tmpfs of the given size.
	withTmpfs := func(size string, build *exec.Cmd) *exec.Cmd {
		const script = `mount -t tmpfs -o "size=$1" none "$2" && shift 2 && exec "$@"`
		cmd := exec.Command("unshare", append([]string{"--map-root-user", "--mount", "sh", "-c", script, "-", size, smallDisk}, build.Args...)...)
		cmd.Env = build.Env
		return cmd
	}
	f.assertContains(f.startCommand(withTmpfs("16m", f.newBuildCommand("--cache-dir", smallDisk)))(1).stdout, "the disk is full")
	f.assertContains(f.startCommand(withTmpfs("190m", f.newBuildCommand("--cache-dir", smallDisk)))(1).stdout, `"step": "preflight"`, "MiB of disk free")
	f.assertContains(f.startCommand(withTmpfs("16k", f.newBuildCommand("--out", smallDisk)))(1).stderr, "no space left", "still in the cache")
	if c := f.buildWheel(); c.Run != 0 {
		t.Errorf("the rebuild ran %d actions, expected 0", c.Run)
	}

	f.editSource("tensorflow/python/BUILD", `cmd = "`, `cmd = "cat /dev/zero > `+smallDisk+`/filler; sleep 600; `)
	result := f.startCommand(withTmpfs("1g", f.newBuildCommand("--cache-dir", smallDisk, "--time-limit", "5m")))(1)
	f.assertContains(result.stdout+result.stderr, "no space left on the disk of the cache directory "+smallDisk)
	f.assertNoProcesses()
}

func TestRealStoppedBuildResumes(t *testing.T) {
	t.Parallel()
	f := newFixture(t, currentPython)
	f.flags = append(f.flags, "--check", "static")
	waitUntilBlocked, unblock := f.blockLastAction()

	build := f.newBuildCommand()
	wait := f.startCommand(build)
	waitUntilBlocked()
	f.requireNoError(build.Process.Signal(os.Interrupt))
	f.assertContains(wait(130).stderr, "interrupted")
	f.assertNoProcesses()

	stopped := f.parseCells(f.startCommand(f.newBuildCommand("--time-limit", "5s"))(75))[0]
	if stopped.Result != "out of time" {
		t.Errorf("expected the time limit to stop the build, got %+v", stopped)
	}
	f.assertNoProcesses()
	f.runCommand(75, "verify-artifacts", f.outputDir)

	_ = os.Remove(filepath.Join(f.dir, "blocked"))
	build = f.newBuildCommand()
	wait = f.startCommand(build)
	waitUntilBlocked()
	f.requireNoError(build.Process.Kill())
	wait(-1)

	// The next job of a CI chain has only the exported cache.
	archive := filepath.Join(f.dir, "cache.tar.zst")
	f.runCommand(0, "cache", "export", archive)
	unblock()
	afterKill := f.readFile(f.buildWheel().Wheel)
	f.assertNoProcesses()
	f.assertContains(f.runCommand(0, "cache", "clear").stdout, "empty")
	f.assertContains(f.runCommand(1, "cache", "import", f.writeFile("truncated.tar.zst", f.readFile(archive)[:200])).stderr, "nothing was imported")
	f.runCommand(0, "cache", "import", archive)
	next := f.buildWheel()
	if next.Reused < 3 || f.readFile(next.Wheel) != afterKill {
		t.Errorf("from the imported cache, the build ran %d actions and reused %d, or its wheel differs", next.Run, next.Reused)
	}
	f.runCommand(0, "verify-artifacts", f.outputDir)
}

func TestRealConcurrentRunsShareCompileAndOutputDirectory(t *testing.T) {
	t.Parallel()
	f := newFixture(t, currentPython)
	f.flags = append(f.flags, "--check", "static")
	plain, duplicate, patched := f.startCommand(f.newBuildCommand()), f.startCommand(f.newBuildCommand()), f.startCommand(f.newBuildCommand("--patch", f.writePatch("other")))
	a, b, c := f.parseCells(plain(0))[0], f.parseCells(duplicate(0))[0], f.parseCells(patched(0))[0]
	if min(a.Run, b.Run) != 0 || min(max(a.Run, b.Run), c.Run) > 5 {
		t.Errorf("the concurrent builds ran %d, %d and %d actions", a.Run, b.Run, c.Run)
	}
	if f.readBuildInfo(a)["greeting"] != "hello" || f.readBuildInfo(c)["greeting"] != "other" {
		t.Error("a concurrent build used the source of another")
	}
	if entries, _ := os.ReadDir(f.outputDir); len(entries) != 2 {
		t.Errorf("expected two entries in the output directory, got %v", entries)
	}

	t.Run("a modified artifact directory is backed up", func(t *testing.T) {
		f := f.withT(t)
		f.requireNoError(os.WriteFile(filepath.Join(a.Directory, "notes.txt"), nil, 0o644))
		f.buildWheel()
		if backups, _ := filepath.Glob(filepath.Join(f.outputDir, ".earlier", "*", "notes.txt")); len(backups) != 1 {
			t.Error("notes.txt is missing from .earlier")
		}
	})
}
