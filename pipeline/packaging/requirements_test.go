package packaging_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/packaging"
)

func TestAddParsesEveryEncoding(t *testing.T) {
	const text = `-i https://pypi.example.com/simple
# für das Cluster \
Keras==2.2.4   # the last for 1.14

h5py >= 2.8 ; python_version < "3.8"
six==1.16.0 \
    --hash=sha256:aa \
    --hash=sha256:bb
    # via keras
TensorFlow_GPU[and-cuda]==1.14.0 --hash=sha256:cc
tensorflow-hub
git+https://example.com/lab/tool.git#egg=tool
last \`
	expected := packaging.Requirements{
		Options:  []string{"-i https://pypi.example.com/simple"},
		Plain:    []string{"Keras==2.2.4", `h5py >= 2.8 ; python_version < "3.8"`, "tensorflow-hub", "git+https://example.com/lab/tool.git#egg=tool", "last"},
		Hashed:   []string{"six==1.16.0 --hash=sha256:aa --hash=sha256:bb"},
		Replaced: []string{"TensorFlow_GPU[and-cuda]==1.14.0"}, Extras: []string{"and-cuda"},
	}
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	for name, encoded := range map[string]string{
		"Unix": text, "CRLF": windows, "Notepad": "\ufeff" + windows, "Latin-1": strings.ReplaceAll(text, "ü", "\xfc"),
		"PowerShell": testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows))(t),
	} {
		var got packaging.Requirements
		if err := got.Add("extra.txt", []byte(encoded)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := cmp.Diff(expected, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestAddRejectsUnsupportedLines(t *testing.T) {
	for line, expected := range map[string]string{
		"-r base.txt":                   "--requirements",
		"-e .":                          "line 2",
		"-f ./wheels":                   "--pip-index",
		"./vendor/tool":                 "--pip-index",
		"tool-1.0-py3-none-any.whl":     "--pip-index",
		"numpy @ file:///tmp/numpy":     "not a requirement",
		"pip install keras":             "not a requirement",
		"PK\x03\x04\x00":                "not a text file",
		"-i https://me:hunter2@a.test/": "--pip-auth",
		"git+https://hunter2@a.test/b":  "--pip-auth",
	} {
		err := new(packaging.Requirements).Add("extra.txt", []byte("six\n"+line))
		if err == nil || !strings.Contains(err.Error(), expected) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q returned %v, expected %q and no password", line, err, expected)
		}
	}
}
