package bazel

import (
	"slices"
	"strings"
	"testing"
)

func TestConsoleKeepsMessagesAndReportsCounts(t *testing.T) {
	const erase = "\r\x1b[1A\x1b[K"
	output := "Starting local Bazel server\n" +
		"\x1b[32m[3 / 9]\x1b[0m 2 actions running\r\n    Compiling a.cc; 1s\r\n" + erase + erase +
		"\x1b[32mINFO: \x1b[0mFrom Compiling a.cc:\r\na.cc:1: warning: unused\n" +
		"\x1b[32m[1,204 / 3,625]\x1b[0m Compiling a/very/long/pa\\\r\nth.cc\r\n" + erase + erase +
		"\x1b[32mINFO: \x1b[0m5 processes: 5 local.\r\n\x1b[0m"
	const expected = "Starting local Bazel server\nINFO: From Compiling a.cc:\na.cc:1: warning: unused\nINFO: 5 processes: 5 local.\n"

	for chunkSize := 1; chunkSize <= len(output); chunkSize++ {
		var messages strings.Builder
		var counts [][2]int
		console := Console{Messages: &messages, OnProgress: func(done, total int) { counts = append(counts, [2]int{done, total}) }}
		for chunk := range slices.Chunk([]byte(output), chunkSize) {
			_, _ = console.Write(chunk)
		}
		console.Flush()
		if messages.String() != expected || !slices.Equal(counts, [][2]int{{3, 9}, {1204, 3625}}) {
			t.Fatalf("in chunks of %d bytes: counts %v, messages %q", chunkSize, counts, &messages)
		}
	}
}

func TestConsoleWithoutErasuresLosesNothing(t *testing.T) {
	var messages strings.Builder
	console := Console{Messages: &messages}
	output := strings.Repeat("message\n", 3*maxDisplayHeight)
	_, _ = console.Write([]byte(output + "unterminated"))
	if messages.Len() == 0 {
		t.Error("every line was buffered until Flush")
	}
	if console.Flush(); messages.String() != output+"unterminated\n" {
		t.Errorf("got %q", &messages)
	}
}
