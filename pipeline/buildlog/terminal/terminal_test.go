package terminal

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestStatusLinesBecomeBarsAndOtherLinesAreKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var output strings.Builder
		writer := New(&output)
		for _, line := range []string{
			"[a] ==> compile", "[a] compile, 1s: 5 / 10 actions, 0 cache hits", "[b] compile, 1s: 4 / 4 actions, 0 cache hits",
			"[b] compile, 2s: 4 / 8 actions, 0 cache hits", "[a] warning: first",
		} {
			fmt.Fprintln(writer, line)
			time.Sleep(time.Second)
		}
		fmt.Fprint(writer, "[a] ==> package\n[b] warning: second\n[b] ==> package\nunterminated")
		writer.Close()

		for _, expected := range []string{
			"[a] ==> compile\n", ">-", "] compile, 1s: 5 / 10 actions", "] compile, 2s: 4 / 8 actions", "[a] warning: first\n",
			"[a] ==> package\n", "[b] warning: second\n", "[b] ==> package\nunterminated",
		} {
			if !strings.Contains(output.String(), expected) {
				t.Errorf("%q is missing from %q", expected, &output)
			}
		}
		if strings.Contains(output.String(), "[a] compile") {
			t.Errorf("a status line was written as text: %q", &output)
		}
	})
}
