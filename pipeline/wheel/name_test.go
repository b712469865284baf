package wheel

import "testing"

func TestParseName(t *testing.T) {
	for file, expected := range map[string]struct {
		name   Name
		python string
	}{
		"tensorflow-1.9.0rc1-cp27-cp27mu-linux_x86_64.whl": {Name{"tensorflow", "1.9.0rc1", "", "", "cp27", "cp27mu", "linux_x86_64"}, "2.7"},
		"tensorflow_cpu-2.19.1+el9.v3-2b-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": {
			Name{"tensorflow_cpu", "2.19.1", "el9.v3", "2b", "cp310", "cp310", "manylinux_2_17_x86_64.manylinux2014_x86_64"}, "3.10",
		},
		"six-1.16.0-py2.py3-none-any.whl": {Name{"six", "1.16.0", "", "", "py2.py3", "none", "any"}, ""},
	} {
		got, err := ParseName("dist/" + file)
		if err != nil || got != expected.name || got.String() != file || got.PythonVersion() != expected.python {
			t.Errorf("%s: got %#v for Python %q, %v", file, got, got.PythonVersion(), err)
		}
	}
	for _, file := range []string{"", "tensorflow.whl", "a-1-cp36-none-any.zip", "a-1-x-cp36-none-any.whl", "a-1-py3-none-any (1).whl", "a-1+-py3-none-any.whl"} {
		if got, err := ParseName(file); err == nil {
			t.Errorf("%q was parsed as %#v", file, got)
		}
	}
}

func TestNormalizeLabel(t *testing.T) {
	for label, expected := range map[string]string{
		"fedora28.v3": "fedora28.v3", "X86-64_v3": "x86.64.v3", "ubuntu18.04.00.0a": "ubuntu18.4.0.0a",
		"": "", "a..b": "", "../a": "", "a b": "", "a\n": "", "é": "",
	} {
		if got, err := NormalizeLabel(label); got != expected || (err != nil) != (expected == "") {
			t.Errorf("%q: got %q, %v; expected %q", label, got, err, expected)
		}
	}
}

func TestExpandManylinuxAliases(t *testing.T) {
	for platform, expected := range map[string]string{
		"manylinux1_x86_64.manylinux2010_x86_64": "manylinux_2_5_x86_64.manylinux_2_12_x86_64",
		"manylinux2014_aarch64":                  "manylinux_2_17_aarch64",
		"manylinux_2_28_x86_64":                  "manylinux_2_28_x86_64",
	} {
		if actual := ExpandManylinuxAliases(platform); actual != expected {
			t.Errorf("%s: got %s, expected %s", platform, actual, expected)
		}
	}
}

func FuzzParseName(f *testing.F) {
	f.Add("tensorflow-1.14.0+a.b-1-cp36-cp36m-linux_x86_64.whl")
	f.Fuzz(func(t *testing.T, file string) {
		name, err := ParseName(file)
		if err != nil {
			return
		}
		if reparsed, err := ParseName(name.String()); err != nil || reparsed != name {
			t.Errorf("%#v round-tripped to %#v, %v", name, reparsed, err)
		}
	})
}
