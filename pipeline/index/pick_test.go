package index

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfwheel/matrix/spec"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/publish/publishtest"
)

var fedora28 = Machine{Python: "3.6", ABI: "cp36m", Glibc: "2.27", GLIBCXX: "3.4.25", OS: "fedora28", CPUFlags: publishtest.GetCPUFlags("x86-64-v3")}

func (machine Machine) withChange(change func(*Machine)) Machine {
	change(&machine)
	return machine
}

func TestPickSelectsTheBestWheel(t *testing.T) {
	site := createSite(t,
		testBuild{}, testBuild{CPU: "x86-64-v2"}, testBuild{CPU: "x86-64-v4"}, testBuild{OS: "centos7"}, testBuild{OS: "debian12"}, testBuild{Python: "2.7"},
		testBuild{TensorFlow: "1.1.0"}, testBuild{TensorFlow: "2.0.0rc1"}, testBuild{TensorFlow: "1.12.0", CUDA: "10.0"},
		testBuild{TensorFlow: "1.10.0", Python: "2.7", CPU: "x86-64-v2"})
	for _, test := range []struct {
		expected string
		machine  Machine
		options  PickOptions
	}{
		{"1.9.0+fedora28.v3", fedora28, PickOptions{}},
		{"1.9.0+fedora28.v3", fedora28.withChange(func(machine *Machine) { machine.Python, machine.OS, machine.Glibc = "3.6.15", "rocky9.4", "2.34" }), PickOptions{TensorFlow: "r1.9"}},
		{"1.9.0+fedora28.v4", fedora28.withChange(func(machine *Machine) { machine.CPUFlags = publishtest.GetCPUFlags("x86-64-v4") }), PickOptions{TensorFlow: "latest"}},
		{"1.9.0+fedora28.v2", fedora28.withChange(func(machine *Machine) { machine.CPUFlags = append(publishtest.GetCPUFlags("x86-64-v2"), "avx") }), PickOptions{}},
		{"1.9.0+centos7.v3", fedora28.withChange(func(machine *Machine) { machine.Glibc = "2.26" }), PickOptions{}},
		{"1.9.0+centos7.v3", fedora28.withChange(func(machine *Machine) { machine.GLIBCXX = "3.4.19" }), PickOptions{}},
		{"1.9.0+centos7.v3", fedora28.withChange(func(machine *Machine) { machine.OS = "centos7" }), PickOptions{}},
		{"1.10.0+fedora28.v2", fedora28.withChange(func(machine *Machine) { machine.Python, machine.ABI = "2.7", "cp27mu" }), PickOptions{}},
		{"1.1.0+fedora28.v3", fedora28, PickOptions{TensorFlow: "1.1"}},
		{"2.0.0rc1+fedora28.v3", fedora28, PickOptions{TensorFlow: "v2.0.0-rc1"}},
		{"1.12.0+fedora28.v3.cuda10.0", fedora28, PickOptions{CUDA: "10"}},
	} {
		_, label, _ := strings.Cut(test.expected, "+")
		expected := "pip install --extra-index-url 'file://" + site + "/simple/" + label + "/' 'tensorflow==" + test.expected + "'"
		if actual, err := Pick(t.Context(), site, test.machine, test.options); actual != expected {
			t.Errorf("%+v on %+v:\n got %s, %v\nexpected %s", test.options, test.machine, actual, err, expected)
		}
	}
}

func TestPickPrefersAWheelThatWasImported(t *testing.T) {
	site := createSite(t, testBuild{CPU: "x86-64-v2"}, testBuild{Edit: func(info *artifact.Info) { info.Checks[0].Status = artifact.NotChecked }})
	if actual := must(Pick(t.Context(), site, fedora28, PickOptions{})); !strings.HasSuffix(actual, "+fedora28.v2'") {
		t.Error(actual)
	}
}

func TestPickReportsIncompatibilities(t *testing.T) {
	directory, site := publishtest.WriteArtifacts(t, testBuild{}, testBuild{Python: "2.7"}), t.TempDir()
	writeBareWheel(t, directory, testBuild{Label: "none"})
	requireWrite(t, Options{Dir: directory, Out: site})
	for _, test := range []struct {
		change           func(*Machine)
		options          PickOptions
		expectedMessages []string
	}{
		{func(machine *Machine) {
			machine.CPUFlags = append(publishtest.GetCPUFlags("x86-64-v2"), "avx", "xsave")
		}, PickOptions{}, []string{
			wheelName + " requires avx2 bmi1", "unknown CPU requirement",
			"To build one: tfwheel build-wheel --os fedora28 --python 3.6 --tensorflow 1.9.0 --cpu avx",
		}},
		{func(machine *Machine) { machine.OS, machine.Glibc = "centos7", "2.17" }, PickOptions{}, []string{"requires glibc 2.27, and this machine has 2.17", "--os centos7"}},
		{func(machine *Machine) { machine.OS, machine.Glibc = "sles12.5", "2.22" }, PickOptions{}, []string{"build-wheel --python 3.6", "--runner host"}},
		{func(machine *Machine) { machine.Python, machine.ABI = "2.7", "cp27m" }, PickOptions{}, []string{"ABI cp27mu, not cp27m"}},
		{func(*Machine) {}, PickOptions{TensorFlow: "1.12"}, []string{"no CPU wheel of TensorFlow 1.12; available: 1.9.0", "--tensorflow 1.12 "}},
		{func(machine *Machine) { machine.OS, machine.Python = "debian12", "3.11" }, PickOptions{}, []string{"Python 3.6, not 3.11", "To build one: tfwheel build-wheel --os debian12 --python 3.11 --cpu"}},
		{func(machine *Machine) { machine.Python = "3.7" }, PickOptions{TensorFlow: "1.9"}, []string{"That wheel cannot be built", "The nearest valid request: tfwheel build-wheel --"}},
		{func(machine *Machine) { machine.CPUFlags = []string{"asimd"} }, PickOptions{}, []string{"No wheel can be built"}},
		{func(*Machine) {}, PickOptions{Format: "conda"}, []string{"use pip, requirements or pipfile"}},
		{func(*Machine) {}, PickOptions{TensorFlow: "master"}, []string{"not a version"}},
	} {
		_, err := Pick(t.Context(), site, fedora28.withChange(test.change), test.options)
		assertInvalidRequest(t, err, test.expectedMessages...)
	}
}

func TestPickFromAServer(t *testing.T) {
	files := http.StripPrefix("/wheels", http.FileServer(http.Dir(createSite(t, testBuild{}, testBuild{TensorFlow: "1.8.0", Label: "none"}))))
	server := httptest.NewServer(files)
	defer server.Close()
	baseURL := server.URL + "/wheels/"
	index := baseURL + "simple/fedora28.v3/"
	for _, source := range []string{baseURL, baseURL[:len(baseURL)-1], baseURL + "index.html?cpu=avx", index, strings.Replace(baseURL, "//", "//me:secret@", 1)} {
		actual, err := Pick(t.Context(), source, fedora28, PickOptions{Format: "requirements"})
		if actual != "--extra-index-url "+index+"\ntensorflow==1.9.0+fedora28.v3" {
			t.Errorf("%s: %s, %v", source, actual, err)
		}
	}
	expected := "[[source]]\nname = \"tfwheel-fedora28-v3\"\nurl = \"" + index + "\"\nverify_ssl = true\n\n" +
		"[packages]\n\"tensorflow\" = {version = \"==1.9.0+fedora28.v3\", index = \"tfwheel-fedora28-v3\"}"
	if actual := must(Pick(t.Context(), baseURL, fedora28, PickOptions{Format: "Pipfile"})); actual != expected {
		t.Error(actual)
	}
	if actual := must(Pick(t.Context(), baseURL, fedora28, PickOptions{TensorFlow: "1.8"})); !strings.HasPrefix(actual, "pip install '"+baseURL+"wheels/") {
		t.Errorf("pip would prefer PyPI's wheel to this unlabelled one: %s", actual)
	}
	_, err := Pick(t.Context(), baseURL+"other/", fedora28, PickOptions{})
	assertInvalidRequest(t, err, baseURL+"other/catalogue.json was not found")
}

func TestPickFromArtifacts(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "it's $mine")
	testBuild{}.Write(t, directory)
	if actual := must(Pick(t.Context(), directory, fedora28, PickOptions{})); !strings.Contains(actual, "/it%27s%20%24mine/") || strings.Count(actual, "'") != 2 {
		t.Error(actual)
	}
}

func TestAnInsecureOriginUsesADirectURL(t *testing.T) {
	entry := must(readSite(createSite(t, testBuild{})))[0]
	for baseURL, viaIndex := range map[string]bool{"https://example.com/a": true, "http://example.com/a": false, "http://localhost:8000": true} {
		if actual := newInstallSpec(entry, must(parseBaseURL(baseURL))).formatPipCommand(); strings.Contains(actual, "index-url") != viaIndex || !strings.Contains(actual, "'"+baseURL+"/") {
			t.Error(actual)
		}
	}
}

func TestPickRejectsInvalidCatalogueFields(t *testing.T) {
	site := createSite(t, testBuild{})
	path := filepath.Join(site, CatalogueName)
	valid := string(must(os.ReadFile(path)))
	for _, field := range []string{"file", "url", "sha256", "project", "version", "label", "variant"} {
		writeFile(t, path, []byte(strings.Replace(valid, `"`+field+`":"`, `"`+field+`":"' ../`, 1)))
		_, err := Pick(t.Context(), site, fedora28, PickOptions{})
		assertInvalidRequest(t, err, "wheel 1 is invalid")
	}
}

func TestPickChecksTheComputeCapability(t *testing.T) {
	newCUDABuild := func(tensorflow string, arch ...string) testBuild {
		return testBuild{TensorFlow: tensorflow, CUDA: "10.0", Edit: func(info *artifact.Info) { info.Build.CUDA = &spec.CUDA{Version: "10.0", Arch: arch} }}
	}
	site := createSite(t, newCUDABuild("1.13.2", "6.0"), newCUDABuild("1.14.0", "7.0", "7.5"))
	for gpu, expected := range map[string]string{"7.5": "==1.14.0+", "6.1": "==1.13.2+", "3.7": "requires compute capability 6.0, and this GPU has 3.7"} {
		actual, err := Pick(t.Context(), site, fedora28.withChange(func(machine *Machine) { machine.GPUs = []string{gpu} }), PickOptions{CUDA: "cuda10.0"})
		if !strings.Contains(fmt.Sprint(actual, err), expected) {
			t.Errorf("on %s: got %s, %v", gpu, actual, err)
		}
	}
}
