package e2e

import (
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/internal/testenv"
)

// assertSecretAbsent requires that no file below directories contains secret.
func (f *fixture) assertSecretAbsent(secret string, directories ...string) {
	for _, directory := range directories {
		f.requireNoError(filepath.WalkDir(directory, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && strings.Contains(f.readFile(path), secret) {
				f.Errorf("%s contains the secret", path)
			}
			return err
		}))
	}
}

func TestRemoteCacheHitsWithEmptyLocalCache(t *testing.T) {
	t.Parallel()
	const credentials = "ci:s3cret-p4ss"
	f := newFixture(t, currentPython)
	server := filepath.Join(f.dir, "nginx")
	cacheURL, stop, err := testenv.StartNginx(server, "127.0.0.1", credentials)
	f.requireNoError(err)
	defer stop()
	f.env = []string{"CACHE_AUTH=" + credentials}
	f.flags = append(f.flags, "--check", "static", "--remote-cache", cacheURL, "--remote-cache-auth", "env://CACHE_AUTH")
	countUploads := func() int { return strings.Count(f.readFile(server, "access.log"), "PUT ") }

	first := f.startCommand(f.newBuildCommand("--verbose"))(0)
	uploadCount := countUploads()
	if strings.Contains(first.stdout+first.stderr, "s3cret") || uploadCount == 0 {
		t.Fatalf("expected uploads and no secret in the output, got %d uploads and:\n%s", uploadCount, first.stderr)
	}
	for _, secret := range []string{"s3cret-p4ss", base64.StdEncoding.EncodeToString([]byte(credentials))} {
		f.assertSecretAbsent(secret, f.outputDir, filepath.Join(f.cacheDir, "workspaces"))
	}

	f.cacheDir = filepath.Join(f.dir, "second-cache")
	patched := f.buildWheel("--remote-cache-read-only", "--patch", f.writePatch("again"))
	if patched.Reused < 9 || countUploads() != uploadCount || f.readBuildInfo(patched)["greeting"] != "again" {
		t.Errorf("the build ran %d actions, reused %d, and made %d uploads", patched.Run, patched.Reused, countUploads()-uploadCount)
	}

	f.env = []string{"CACHE_AUTH=ci:wrong"}
	f.assertContains(f.startCommand(f.newBuildCommand("--patch", f.writePatch("unauthorized")))(0).stderr, "the remote cache failed", "401")
	stop()
	f.assertContains(f.startCommand(f.newBuildCommand("--patch", f.writePatch("unreachable"), "--cache-size", "1MiB"))(0).stderr, "building without the remote cache", "to stay within --cache-size")
	if remaining, _ := os.ReadDir(filepath.Join(f.cacheDir, "workspaces")); len(remaining) > 0 {
		t.Errorf("--cache-size did not evict %v", remaining)
	}
}
