package version_test

import (
	"cmp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tfwheel/matrix/version"
)

func TestCompareOrdersVersions(t *testing.T) {
	// Each row is newer than the previous one, and the versions within a row are equal.
	rows := [][]string{
		{"", "0"}, {"1.9.0"}, {"1.10"},
		{"2.0.0.dev20190101", "2.0.0-dev20190101"}, {"2.0.0a0", "2.0.0-alpha0"}, {"2.0.0b1"}, {"2.0.0rc2", "2.0.0-rc2"}, {"2.0.0rc10"},
		{"2.0.0", "2.0", "2"}, {"2.0.0.post1"}, {"2.0.0.post2"},
		{"2.2.5"}, {"2.3"}, {"2.27"}, {"3.4.9"}, {"3.4.25"}, {"3.4.25.1"},
	}
	for i := range rows {
		for j := range rows {
			for _, a := range rows[i] {
				for _, b := range rows[j] {
					if actual, expected := version.Compare(a, b), cmp.Compare(i, j); actual != expected {
						t.Errorf("Compare(%q, %q) = %d, expected %d", a, b, actual, expected)
					}
				}
			}
		}
	}
}

func TestCompareDoesNotAllocate(t *testing.T) {
	if count := testing.AllocsPerRun(10, func() { version.Compare("2.16.0rc1", "2.16.0") }); count != 0 {
		t.Errorf("Compare made %v allocations, expected 0", count)
	}
}

func TestTextProperties(t *testing.T) {
	for _, test := range []struct {
		text                    string
		major, precision        int
		isNumeric, isPrerelease bool
	}{
		{"", 0, 0, false, false},
		{"latest", 0, 0, false, false},
		{"12", 12, 1, true, false},
		{"8.3.1", 8, 3, true, false},
		{"1.", 1, 1, false, false},
		{"1.2.3.4", 1, 3, false, false},
		{"2.16.0-rc0", 2, 3, false, true},
		{"2.16.0.dev1", 2, 3, false, true},
		{"2.16.0.post1", 2, 3, false, false},
	} {
		actual, parsed := test, version.Parse(test.text)
		actual.text, actual.major, actual.precision = parsed.String(), version.Major(test.text), parsed.Precision()
		actual.isNumeric, actual.isPrerelease = version.IsNumeric(test.text), version.IsPrerelease(test.text)
		if actual != test || parsed.Major() != test.major {
			t.Errorf("actual %+v, expected %+v", actual, test)
		}
	}
}

func TestVersionComparisons(t *testing.T) {
	for _, test := range []struct {
		a, b     string
		expected [3]int // Compare, CompareMinor, ComparePrefix
	}{
		{"2.4.4", "2.4", [3]int{1, 0, 0}},
		{"2.4.4", "2", [3]int{1, 1, 0}},
		{"2.4.4", "2.4.5", [3]int{-1, 0, -1}},
		{"2.10", "2.9.3", [3]int{1, 1, 1}},
		{"2.4.0-rc1", "2.4.0", [3]int{0, 0, 0}},
	} {
		a, b := version.Parse(test.a), version.Parse(test.b)
		if actual := [3]int{a.Compare(b), a.CompareMinor(b), a.ComparePrefix(b)}; actual != test.expected {
			t.Errorf("%s and %s: actual %v, expected %v", a, b, actual, test.expected)
		}
	}
}

func TestRange(t *testing.T) {
	for _, test := range []struct{ text, formatted, included, excluded string }{
		{"2.7,3.5:3.8", "2.7, 3.5 to 3.8", "2.7.18 3.5 3.8.20", "2.6 3.4.9 3.9"},
		{"2.14:", "2.14 or newer", "2.14.0-rc0 3", "2.13.1"},
		{":1.9", "up to 1.9", "0.1 1.9.5", "1.10"},
		{"4.8:7", "4.8 to 7.x", "4.8 7.5", "4.7 8"},
		{":", "any", "0 99", ""},
	} {
		var versions version.Range
		if err := yaml.Unmarshal([]byte(`"`+test.text+`"`), &versions); err != nil || versions.String() != test.formatted {
			t.Fatalf("%q: parsed as %q with error %v, expected %q", test.text, versions, err, test.formatted)
		}
		for expected, texts := range map[bool]string{true: test.included, false: test.excluded} {
			for text := range strings.FieldsSeq(texts) {
				if versions.Contains(version.Parse(text)) != expected {
					t.Errorf("%q contains %s: expected %t", test.text, text, expected)
				}
			}
		}
		if versions.Matches(version.Version{}) {
			t.Errorf("%q matches an unset version", test.text)
		}
	}
	if !(version.Range{}).Matches(version.Version{}) {
		t.Error("an empty Range does not match an unset version")
	}
}

func TestUnmarshalYAMLRejectsInvalidText(t *testing.T) {
	for _, field := range []string{"version: 1.9rc1", "version: [1]", "range: 1.9-2.0", `range: "1:x"`, "range: [1, 2]"} {
		var document struct {
			Version version.Version
			Range   version.Range
		}
		if err := yaml.Unmarshal([]byte("\n"+field), &document); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
			t.Errorf("%s: error is %v, expected one for line 2", field, err)
		}
	}
}
