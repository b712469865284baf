package diagnose

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/transform"

	"tfwheel/pipeline/fsutil"
)

// logLine is one line of a log, without decoration and surrounding whitespace.
type logLine struct {
	number int // 1-based; 0 for text that is not from the log
	text   string
}

// maxLineBytes bounds the read buffer. A longer line is split into several.
const maxLineBytes = 4 << 20

var (
	// terminalEscape matches CSI, OSC and character set sequences.
	terminalEscape = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[(_][^\x07]*?[B\x07])`)
	// linePrefix matches what CI systems, containers and Markdown put before each line.
	linePrefix = regexp.MustCompile(`^(?:(?:` + strings.Join([]string{
		`(?:[^\t]+\t[^\t]+\t)?\d{4}-\d\d-\d\dT[\d:.]+Z(?: \d\d[OE]\+?)?`, // GitHub Actions, gh, Azure, GitLab
		`\[(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[\d.,]*Z?\]`,            // Jenkins, TeamCity
		`\(\d\d:\d\d:\d\d\)`,                     // bazel --show_timestamps
		`(?:[A-Z][a-z]{2} +\d+ )?\d\d:\d\d:\d\d`, // ts, Jenkins
		`(?:#\d+ )?\d+\.\d{1,3}`,                 // BuildKit
		`\[tf\d\S+\]`,                            // tfwheel --verbose
		`[\w.+-]*>`,                              // Markdown quote, Nix
	}, "|") + `)(?:\s+|$)|##\[error\]|\s+)+`)
)

// scanLines passes each non-empty line of log to visit, and returns the number of lines.
// A carriage return ends a line too, because progress displays use it in place of a newline.
func scanLines(log io.Reader, visit func(logLine)) (lineCount int, err error) {
	scanner := bufio.NewScanner(transform.NewReader(log, fsutil.NewTextDecoder()))
	scanner.Buffer(nil, maxLineBytes)
	scanner.Split(splitLine)
	for atLineStart := true; scanner.Scan(); {
		raw := scanner.Text()
		if atLineStart {
			lineCount++
		}
		atLineStart = strings.HasSuffix(raw, "\n")
		if text := stripDecoration(raw); text != "" {
			visit(logLine{lineCount, text})
		}
	}
	return lineCount, scanner.Err()
}

// splitLine is a bufio.SplitFunc whose tokens include their terminator.
func splitLine(data []byte, atEOF bool) (advance int, token []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		return end + 1, data[:end+1], nil
	}
	if len(data) >= maxLineBytes || atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func stripDecoration(text string) string {
	if strings.Contains(text, "\x1b") {
		text = terminalEscape.ReplaceAllString(text, "")
	}
	text = strings.ReplaceAll(text, "\u00a0", " ") // web pages render spaces as U+00A0
	text = strings.ReplaceAll(text, "\x00", "")
	// Text copied from a terminal can have the remainder of a progress line before an error event.
	if start := strings.Index(text, "ERROR: "); start > 0 && locatedError.MatchString(text[start:]) {
		text = text[start:]
	}
	return strings.TrimSpace(text[len(linePrefix.FindString(text[:min(len(text), 256)])):])
}

// abbreviateText removes the middle of a text longer than maxBytes: Bazel prints the reason last.
func abbreviateText(text string, maxBytes int) string {
	if len(text) > maxBytes {
		text = text[:maxBytes/2] + " … " + text[len(text)-maxBytes/2:]
	}
	return strings.ToValidUTF8(text, "")
}
