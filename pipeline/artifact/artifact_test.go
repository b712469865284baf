package artifact

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"tfwheel/internal/testenv"
)

const (
	wheelFile    = "tensorflow-1.14.0-cp36-cp36m-linux_x86_64.whl"
	wheelContent = "wheel"
)

func newInfo() Info {
	return Info{
		FormatVersion: FormatVersion, TfwheelVersion: "1.0", Cell: "tf1.14.0-py3.6-centos7.v3",
		Started:      time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC),
		Wheel:        &Wheel{File: wheelFile, SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(wheelContent))), Size: int64(len(wheelContent))},
		Checks:       []Check{{Name: CheckImport, Status: Passed}},
		LegacyFields: map[string]string{"OS_VER": "centos7", "PYTHON_VERSION": "3.10", "CUDA": "no"},
	}
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertErrorContains(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got the error %v, expected one that contains %q", err, expected)
	}
}

func writeArtifact(t *testing.T, info Info) string {
	t.Helper()
	dir := t.TempDir()
	requireNoError(t, os.CopyFS(dir, fstest.MapFS{wheelFile: {Data: []byte(wheelContent)}, LogFile: {}}))
	requireNoError(t, Finalize(dir, info))
	return dir
}

func TestOpenReadsWhatFinalizeWrote(t *testing.T) {
	dir := writeArtifact(t, newInfo())
	requireNoError(t, Finalize(dir, newInfo())) // must not list the previous checksum file
	opened := testenv.Must(Open(dir))(t)
	if diff := cmp.Diff(newInfo(), opened.Info); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{LogFile, InfoJSON, InfoYAML, wheelFile}, slices.Sorted(maps.Keys(opened.Sums))); diff != "" {
		t.Error(diff)
	}
	if content := testenv.Must(os.ReadFile(opened.WheelPath()))(t); string(content) != wheelContent {
		t.Errorf("WheelPath contains %q", content)
	}
	if sums := string(testenv.Must(os.ReadFile(filepath.Join(dir, SumsFile)))(t)); !strings.HasSuffix(sums, "\n"+newInfo().Wheel.SHA256+"  "+wheelFile+"\n") {
		t.Errorf("%s is not in the format of sha256sum:\n%s", SumsFile, sums)
	}
}

func TestOpenRejectsAModifiedArtifact(t *testing.T) {
	for name, c := range map[string]struct{ file, content, expected string }{
		"modified wheel":     {wheelFile, "other", wheelFile + " has changed"},
		"empty checksums":    {SumsFile, "", "does not list " + InfoJSON},
		"parent path":        {SumsFile, "00  ../a\n", "invalid line"},
		"truncated checksum": {SumsFile, "00", "invalid line"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := writeArtifact(t, newInfo())
			requireNoError(t, os.WriteFile(filepath.Join(dir, c.file), []byte(c.content), 0o644))
			_, err := Open(dir)
			assertErrorContains(t, err, c.expected)
		})
	}
}

func TestOpenNamesEveryMissingFile(t *testing.T) {
	dir := writeArtifact(t, newInfo())
	requireNoError(t, errors.Join(os.Remove(filepath.Join(dir, LogFile)), os.Remove(filepath.Join(dir, wheelFile))))
	_, err := Open(dir)
	assertErrorContains(t, err, LogFile)
	assertErrorContains(t, err, wheelFile)
}

func TestOpenRejectsAWheelThatInfoDoesNotDescribe(t *testing.T) {
	for _, wheel := range []Wheel{{File: wheelFile, SHA256: "00"}, {File: "unlisted.whl"}} {
		info := newInfo()
		info.Wheel = &wheel
		_, err := Open(writeArtifact(t, info))
		assertErrorContains(t, err, wheel.File+" is not the wheel")
	}
}

func TestInfoErr(t *testing.T) {
	info := newInfo()
	info.Checks = append(info.Checks, Check{Name: "gpu", Status: NotChecked})
	requireNoError(t, info.Err())

	info.Checks = append(info.Checks, Check{Name: "glibc", Status: Failed}, Check{Name: "record", Status: Failed})
	if first, ok := errors.AsType[*CheckError](info.Err()); !ok || first.Check.Name != "glibc" {
		t.Errorf("got %v, expected a CheckError for glibc", info.Err())
	}
	assertErrorContains(t, info.Err(), `check "record" failed`)

	info.Wheel = nil
	assertErrorContains(t, info.Err(), "no wheel")
	info.Failure = &Failure{Step: "compile", Error: "exit status 1"}
	assertErrorContains(t, info.Err(), "compile failed: exit status 1")
}

func TestFormatUncheckedGroupsByReason(t *testing.T) {
	actual := FormatUnchecked([]Check{
		{"install", NotChecked, "no index"}, {"glibc", Passed, "2.17"}, {"gpu", NotChecked, "no GPU"}, {"import", NotChecked, "no index"},
	})
	if expected := "install, import (no index); gpu (no GPU)"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestFailureStringOmitsEmptyFields(t *testing.T) {
	actual := Failure{Step: "compile", Error: "a\nb", Fix: "c"}.String()
	if expected := "stopped at the step \"compile\"\n  error: a\n         b\n  fix:   c"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}
