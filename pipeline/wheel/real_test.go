//go:build real

package wheel

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/klauspost/compress/flate"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/wheel/wheeltest"
)

var realOptions = Options{Label: "debian12.v3", Constraints: []string{"protobuf<7"}}

func TestRealRelabel(t *testing.T) {
	for _, version := range []string{testenv.TensorFlow1, testenv.TensorFlow2} {
		t.Run(version, func(t *testing.T) {
			path := relabelInSubprocess(t, testenv.Must(testenv.RepackTensorFlowWheel(version))(t).Wheel)
			runPythonModule(t, "3.12", "wheel", "unpack", "--dest", t.TempDir(), path)
		})
	}
}

// relabelInSubprocess runs Relabel in a separate process, and asserts a limit on its peak memory.
func relabelInSubprocess(t *testing.T, src string) string {
	dir := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$")
	child.Env = []string{"RELABEL_FROM=" + src, "RELABEL_INTO=" + dir}
	status, err := child.CombinedOutput()
	peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if err != nil || peak == nil {
		t.Fatalf("%v\n%s", err, status)
	}
	t.Logf("peak memory: %s kB", peak[1])
	if testenv.Must(strconv.Atoi(string(peak[1])))(t)<<10 > 100e6 {
		t.Error("peak memory exceeds 100 MB")
	}
	return testenv.Must(filepath.Glob(filepath.Join(dir, "*.whl")))(t)[0]
}

func TestMain(m *testing.M) {
	src := os.Getenv("RELABEL_FROM")
	if src == "" {
		os.Exit(m.Run())
	}
	_, err := Relabel(src, os.Getenv("RELABEL_INTO"), realOptions)
	status, _ := os.ReadFile("/proc/self/status")
	fmt.Println(err, string(status))
	if err != nil {
		os.Exit(1)
	}
}

// Both conditions that require zip64: a member over 4 GiB, and more than 65,535 members.
func TestRealZip64(t *testing.T) {
	const size = 4<<30 + 1<<20
	files := wheeltest.Files{}
	for i := range 66_000 {
		files[fmt.Sprint("small/", i)] = ""
	}
	files = wheeltest.New(smallName, files)

	src := testenv.Must(os.Create(filepath.Join(t.TempDir(), smallName)))(t)
	archive, digest, zeros := zip.NewWriter(src), sha256.New(), make([]byte, 1<<20)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	large := io.MultiWriter(digest, testenv.Must(archive.Create("0large"))(t))
	for range size >> 20 {
		testenv.Must(large.Write(zeros))(t)
	}
	entry := NewEntry("sha256", digest.Sum(nil), size)
	files["a-1.dist-info/RECORD"] += "0large," + entry.Hash + "," + entry.Size + "\n"
	for path, content := range files {
		testenv.Must(io.WriteString(testenv.Must(archive.CreateHeader(&zip.FileHeader{Name: path}))(t), content))(t)
	}
	if err := errors.Join(archive.Close(), src.Close()); err != nil {
		t.Fatal(err)
	}

	path := relabelInSubprocess(t, src.Name())
	runPythonModule(t, "3.12", "zipfile", "--test", path)
	relabelled := testenv.Must(Open(path))(t)
	defer relabelled.Close()
	if got := len(relabelled.Files); got != len(files)+1 || relabelled.Files[0].UncompressedSize64 != size {
		t.Errorf("got %d members, the first of %d bytes", got, relabelled.Files[0].UncompressedSize64)
	}
	// A streaming reader has only the local header: 30 bytes, the name, then the zip64 field.
	header := testenv.Must(os.ReadFile(path))(t)
	if size32, size64 := binary.LittleEndian.Uint32(header[22:]), binary.LittleEndian.Uint64(header[30+len("0large")+4:]); size32 != 1<<32-1 || size64 != size {
		t.Errorf("the local header has the sizes %d and %d", size32, size64)
	}
}
