package buildlog

import (
	"strings"
	"testing"
)

func TestSecretsAreRedactedInEveryEncoding(t *testing.T) {
	var file, console strings.Builder
	log := New(&file, &console, "build", true, map[string]string{"pip": "me:p@ss word"})
	for _, chunk := range []string{"from https://me:p%40ss%20word@host and p@s", "s word\n"} {
		_, _ = log.Write([]byte(chunk))
	}
	const expected = "from https://me:***@host and ***\n"
	if file.String() != expected || console.String() != "[build] "+expected {
		t.Errorf("the file has %q, the console %q", &file, &console)
	}
}
