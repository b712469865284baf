package fsutil

import "testing"

func TestDecodeText(t *testing.T) {
	for name, test := range map[string]struct{ input, expected string }{
		"UTF-8":          {"é\n", "é\n"},
		"UTF-8 BOM":      {"\xef\xbb\xbfé", "é"},
		"UTF-16LE":       {"\xff\xfea\x00\xe9\x00", "aé"},
		"UTF-16BE":       {"\xfe\xff\x00a\x00\xe9", "aé"},
		"Latin-1":        {"caf\xe9", "caf\xe9"},
		"BOM after text": {"a\xef\xbb\xbf", "a\xef\xbb\xbf"},
		"empty":          {"", ""},
	} {
		if actual := string(DecodeText([]byte(test.input))); actual != test.expected {
			t.Errorf("%s: got %q, expected %q", name, actual, test.expected)
		}
	}
}
