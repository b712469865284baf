package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"tfwheel/pipeline/process"
)

func writeScript(t *testing.T, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "gcc")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSelfInvokingWrapperRunsTheCompilerOnTheUsersPath(t *testing.T) {
	wrapped := writeScript(t, `printf '#define __GNUC__ 99\n#define __GNUC_MINOR__ 1\n#define __GNUC_PATCHLEVEL__ 2\n'`)
	t.Setenv("PATH", filepath.Dir(wrapped)+":"+process.SystemPath)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	for _, body := range []string{`exec gcc "$@"`, `exec env "$(basename "$0")" -O2 "$@"`} {
		wrapper := writeScript(t, body)
		compiler, err := IdentifyCompiler(ctx, wrapper)
		if err != nil || compiler.Version != "99.1.2" || compiler.Path != wrapper {
			t.Fatalf("%s: got %+v, %v", body, compiler, err)
		}
		if files := listToolchainFiles(ctx, wrapper, nil); !slices.Contains(files, wrapper) || !slices.Contains(files, wrapped) {
			t.Errorf("%s: the hash covers only %q", body, files)
		}
	}
}

// The PATH is part of every action key, so a change invalidates existing caches.
func TestOtherWrappersKeepTheirDirectoryFirst(t *testing.T) {
	t.Setenv("PATH", process.SystemPath)
	for _, body := range []string{`exec /usr/bin/gcc "$@"`, `exec cc "$@"`, `PATH=/usr/bin:$PATH exec gcc "$@"`, `PATH=$(echo "$PATH" | sed "s|${0%/*}:||") exec gcc "$@"`} {
		wrapper := writeScript(t, body)
		if actual, expected := GetSearchPath(wrapper), filepath.Dir(wrapper)+":"+process.SystemPath; actual != expected {
			t.Errorf("%s: PATH is %s, expected %s", body, actual, expected)
		}
	}
}
