//go:build real

package index

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/publish"
	"tfwheel/pipeline/publish/publishtest"
)

// runShell runs line with the index at pypi instead of PyPI, and without the host's configuration.
func runShell(t *testing.T, directory, venv, pypi, line string) (string, error) {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
	cmd.Dir = directory
	cmd.Env = []string{
		"PATH=" + venv + "/bin:/usr/bin:/bin", "HOME=" + t.TempDir(), "VIRTUAL_ENV=" + venv, "LANG=C.UTF-8",
		"PIP_CONFIG_FILE=/dev/null", "PIP_DISABLE_PIP_VERSION_CHECK=1", "PIP_INDEX_URL=" + pypi,
		"UV_NO_CONFIG=1", "UV_INDEX_URL=" + pypi, "PIPENV_PYPI_MIRROR=" + pypi,
	}
	output, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

// recordingServer serves a directory and records the requested paths.
type recordingServer struct {
	*httptest.Server
	mu    sync.Mutex
	paths []string
}

func serveDirectory(t *testing.T, directory string) *recordingServer {
	r := &recordingServer{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mu.Lock()
		r.paths = append(r.paths, request.URL.Path)
		r.mu.Unlock()
		http.FileServer(http.Dir(directory)).ServeHTTP(w, request)
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *recordingServer) wasRequested(suffix string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.paths, func(path string) bool { return strings.HasSuffix(path, suffix) })
}

func TestRealInstallers(t *testing.T) {
	uv := testenv.Must(testenv.InstallExecutable("uv"))(t)
	for name, installer := range map[string]struct {
		python, pip   string
		readsMetadata bool
	}{
		"old pip":    {"3.6", "pip", false},
		"latest pip": {"3.12", "pip", true},
		"uv":         {"3.12", uv + " pip", true},
	} {
		t.Run(name, func(t *testing.T) {
			python, workDirectory := installer.python, t.TempDir()
			builds := []testBuild{
				{Python: python}, {Python: python, CPU: "x86-64-v4"}, {Python: python, CPU: "x86-64-v2"}, {Python: "2.7"},
				{Python: python, TensorFlow: "1.8.0", Label: "none"},
			}
			// PyPI has the same versions, and a newer one.
			pypiDirectory := t.TempDir()
			for _, version := range []string{"1.8.0", "1.9.0", "2.0.0"} {
				writeBareWheel(t, pypiDirectory, testBuild{Python: python, TensorFlow: version, Label: "none", Content: " from PyPI"})
			}
			pypi := httptest.NewServer(testenv.NewIndexHandler(pypiDirectory))
			defer pypi.Close()

			siteDirectory := filepath.Join(t.TempDir(), "it's shared")
			requireWrite(t, Options{Dir: publishtest.WriteArtifacts(t, builds...), Out: siteDirectory})
			site := serveDirectory(t, siteDirectory)
			_, repo := startFakeGitHub(t)
			publishBuilds(t, publish.Options{Repo: repo, Tag: "v1"}, builds...)
			releaseSite := t.TempDir()
			requireWrite(t, Options{Repo: repo, Out: releaseSite})

			venv := filepath.Join(workDirectory, "venv")
			requireSuccess := func(line string) string {
				t.Helper()
				output, err := runShell(t, workDirectory, venv, pypi.URL+"/simple/", line)
				if err != nil {
					t.Fatalf("%s: %v\n%s", line, err, output)
				}
				return output
			}
			requireSuccess(testenv.Must(testenv.InstallPython(python))(t) + " -m venv venv")
			if name == "latest pip" {
				requireSuccess("pip install --upgrade --no-index --find-links " + testenv.Must(testenv.CreateWheelhouse(python))(t) + " pip")
			}
			t.Log(requireSuccess(strings.TrimSuffix(installer.pip, " pip") + " --version"))
			assertInstalls := func(line string, expected testBuild) {
				t.Helper()
				requireSuccess("rm -rf venv/lib/*/site-packages/tensorflow* && " + installer.pip + strings.TrimPrefix(line, "pip"))
				if info, _, _ := expected.GenerateFiles(); requireSuccess(`python -c 'import tensorflow; print(tensorflow.BUILD)'`) != info.Wheel.File {
					t.Errorf("%s did not install %s", line, info.Wheel.File)
				}
			}

			machine := fedora28.withChange(func(machine *Machine) { machine.Python, machine.ABI = python, "" })
			for _, source := range []string{site.URL, siteDirectory, serveDirectory(t, releaseSite).URL} {
				for version, expected := range map[string]testBuild{"": builds[0], "1.8": builds[4]} {
					assertInstalls(must(Pick(t.Context(), source, machine, PickOptions{TensorFlow: version})), expected)
					writeFile(t, workDirectory+"/requirements.txt", []byte(must(Pick(t.Context(), source, machine, PickOptions{TensorFlow: version, Format: "requirements"}))))
					assertInstalls("pip install -r requirements.txt", expected)
				}
			}
			assertInstalls("pip install --index-url "+site.URL+"/simple/fedora28.v2/ tensorflow", builds[2])
			if site.wasRequested(".metadata") != installer.readsMetadata {
				t.Errorf("metadata files were read: %v", !installer.readsMetadata)
			}

			// The installer verifies the hash in the URL.
			tampered := builds[1]
			tampered.Content = "tampered"
			info, wheel, _ := tampered.GenerateFiles()
			if err := os.WriteFile(must(filepath.Glob(filepath.Join(siteDirectory, "wheels/*", info.Wheel.File)))[0], wheel, 0o644); err != nil {
				t.Fatal(err)
			}
			requireSuccess("rm -rf venv/lib/*/site-packages/tensorflow*")
			output, err := runShell(t, workDirectory, venv, pypi.URL, installer.pip+" install --index-url "+site.URL+"/simple/fedora28.v4/ tensorflow")
			if err == nil || !strings.Contains(strings.ToLower(output), "hash") {
				t.Errorf("a tampered wheel: %v\n%s", err, output)
			}
		})
	}
}

func TestRealPipenv(t *testing.T) {
	prefix := testenv.Must(testenv.InstallConda("pipenv", "python=3.6", "pipenv"))(t)
	builds := []testBuild{{}, {TensorFlow: "1.8.0", Label: "none"}}
	site := serveDirectory(t, createSite(t, builds...))
	for _, expected := range builds {
		workDirectory := t.TempDir()
		writeFile(t, workDirectory+"/Pipfile", []byte(must(Pick(t.Context(), site.URL, fedora28, PickOptions{TensorFlow: expected.TensorFlow, Format: "pipfile"}))))
		line := prefix + "/bin/python -m venv venv && " + prefix + `/bin/pipenv install && python -c 'import tensorflow; print(tensorflow.BUILD)'`
		output, err := runShell(t, workDirectory, workDirectory+"/venv", site.URL+"/no-pypi/", line)
		if info, _, _ := expected.GenerateFiles(); err != nil || !strings.HasSuffix(output, info.Wheel.File) {
			t.Errorf("%v\n%s", err, output)
		}
	}
}
