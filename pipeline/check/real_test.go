//go:build real

package check

import (
	"debug/elf"
	"errors"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"tfwheel/internal/testenv"
	"tfwheel/matrix/spec"
	"tfwheel/pipeline/fsutil"
	"tfwheel/pipeline/wheel"
)

var realVersions = []string{testenv.TensorFlow1, testenv.TensorFlow2}

func TestRealStatic(t *testing.T) {
	t.Parallel()
	for _, version := range realVersions {
		t.Run(version, func(t *testing.T) {
			tf := testenv.Must(testenv.RepackTensorFlowWheel(version))(t)
			path := testenv.Must(wheel.Relabel(tf.Wheel, t.TempDir(), wheel.Options{Label: "v3"}))(t)
			checks := testenv.Must(RunStaticChecks(path, Target{Distro: spec.Distro{Host: true}, Python: tf.Python}))(t)
			t.Log(checks)
			assertChecks(t, checks, nil)
			assertMatchesReadelf(t, path)
		})
	}
}

func assertMatchesReadelf(t *testing.T, path string) {
	archive := testenv.Must(wheel.Open(path))(t)
	defer archive.Close()
	binariesByPath := map[string]*binary{}
	for _, b := range listBinaries(testenv.Must(scanMembers(archive, nil))(t)) {
		binariesByPath[b.path] = b
	}
	extractedPath, comparedCount := filepath.Join(t.TempDir(), "member"), 0
	for _, file := range archive.Files {
		if binariesByPath[file.Name] == nil && !regexp.MustCompile(`\.so[.\d]*$`).MatchString(file.Name) {
			continue
		}
		content := testenv.Must(archive.OpenMember(file))(t)
		if err := errors.Join(fsutil.WriteFile(extractedPath, content, 0o644), content.Close()); err != nil {
			t.Fatal(err)
		}
		expected := runReadelf(t, extractedPath, file.Name)
		if diff := cmp.Diff(expected, binariesByPath[file.Name], cmp.AllowUnexported(binary{}, versionRequirement{}), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: %s", file.Name, diff)
		}
		comparedCount += len(expected.requirements)
	}
	t.Logf("%d version requirements in %d files", comparedCount, len(binariesByPath))
	if comparedCount < 10 {
		t.Error("parsed fewer than 10 version requirements from readelf's output")
	}
}

var (
	dynamicEntry = regexp.MustCompile(`\((NEEDED|SONAME|RPATH|RUNPATH)\) .*\[(.*)\]`)
	symbolEntry  = regexp.MustCompile(` (\S+)@\S+ \((\d+)\)$`)
	libraryEntry = regexp.MustCompile(`Version: 1  File: (\S+)`)
	versionEntry = regexp.MustCompile(`Name: (\S+)  Flags: none  Version: (\d+)`)
)

func runReadelf(t *testing.T, file, path string) *binary {
	executable := testenv.Must(testenv.InstallExecutable("readelf"))(t)
	text := testenv.Must(exec.CommandContext(t.Context(), executable, "--wide", "--dynamic", "--dyn-syms", "--version-info", file).Output())(t)
	b, symbols, library := &binary{path: path, machine: elf.EM_X86_64}, map[string][]string{}, ""
	for line := range strings.SplitSeq(string(text), "\n") {
		if strings.HasSuffix(line, ")") && strings.Contains(line, "@") {
			m := symbolEntry.FindStringSubmatch(line)
			symbols[m[2]] = append(symbols[m[2]], m[1])
		} else if m := libraryEntry.FindStringSubmatch(line); m != nil {
			library = m[1]
		} else if m := versionEntry.FindStringSubmatch(line); m != nil {
			n := versionRequirement{file: path, library: library, version: m[1]}
			if len(symbols[m[2]]) > 0 {
				n.symbol = slices.Min(symbols[m[2]])
			}
			b.requirements = append(b.requirements, n)
		} else if m := dynamicEntry.FindStringSubmatch(line); m != nil {
			switch m[1] {
			case "NEEDED":
				b.libraries = append(b.libraries, m[2])
			case "SONAME":
				b.soname = m[2]
			default:
				b.runpaths = append(b.runpaths, strings.Split(m[2], ":")...)
			}
		}
	}
	return b
}

func TestRealRuntimeChecks(t *testing.T) {
	t.Parallel()
	for _, version := range realVersions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			tf := testenv.Must(testenv.RepackTensorFlowWheel(version))(t)
			path := testenv.Must(wheel.Relabel(tf.Wheel, t.TempDir(), wheel.Options{Label: "v3", Constraints: []string{"six<2"}}))(t)
			options := newHaswellOptions(t, tf.Python, v3)
			options.Pip.URL = tf.Wheelhouse
			checks := RunRuntimeChecks(t.Context(), path, options)
			t.Log(checks)
			assertChecks(t, checks, expectations{"import": "passed: TensorFlow " + version})
		})
	}
}
