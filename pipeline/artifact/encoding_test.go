package artifact

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"tfwheel/internal/testenv"
)

func TestInfoRoundTrips(t *testing.T) {
	withoutLegacyFields := newInfo()
	withoutLegacyFields.LegacyFields = nil
	for _, info := range []Info{newInfo(), withoutLegacyFields} {
		jsonText := testenv.Must(info.JSON())(t)
		for name, data := range map[string][]byte{
			"JSON":   jsonText,
			"YAML":   testenv.Must(info.YAML())(t),
			"BOM":    append([]byte("\ufeff"), jsonText...),
			"UTF-16": testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(jsonText))(t),
		} {
			if diff := cmp.Diff(info, testenv.Must(ParseInfo(data))(t)); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
	}
}

func TestLegacyFieldsAreTopLevelKeys(t *testing.T) {
	if text := testenv.Must(newInfo().JSON())(t); !bytes.Contains(text, []byte("\n  \"OS_VER\": \"centos7\",\n")) {
		t.Errorf("OS_VER is not a top-level key:\n%s", text)
	}
}

func TestParseInfoRejectsInvalidInput(t *testing.T) {
	for text, expected := range map[string]string{
		"":                              "no format_version",
		`{"OS_VER": "centos7"}`:         "no format_version",
		`{"format_version": 999}`:       "upgrade tfwheel",
		`{"format_version": "1"}`:       "not a build_info",
		"{\n\"format_version\": 1,\n,}": "line 3",
		"- a":                           "not a build_info",
		"a: [":                          "neither JSON nor YAML",
	} {
		_, err := ParseInfo([]byte(text))
		assertErrorContains(t, err, expected)
	}
	_, err := ParseInfo(make([]byte, maxInfoBytes+1))
	assertErrorContains(t, err, "limit of 32 MiB")
}
