package bazel

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// ConsoleFlags make Bazel redraw its progress display once a second. Without cursor control, old
// releases print a count only after a further 15% of the elapsed time. With --color=no they remove
// the cursor movements too.
var ConsoleFlags = []string{"--color=yes", "--curses=yes", "--show_progress_rate_limit=1"}

const (
	cursorUp = "\x1b[1A"
	// maxDisplayHeight is more lines than Bazel's progress display ever has.
	maxDisplayHeight = 100
)

var (
	controlSequence = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]|\r`)
	actionCount     = regexp.MustCompile(`^\[([\d,]+) / ([\d,]+)\]`)
)

// Console separates the output of a command with ConsoleFlags into messages and action counts.
// Bazel erases its progress display before each message, so the messages are the lines that it never erases.
type Console struct {
	Messages   io.Writer
	OnProgress func(done, total int)

	partialLine  []byte
	pendingLines []string // lines that Bazel may still erase
}

func (c *Console) Write(data []byte) (int, error) {
	c.partialLine = append(c.partialLine, data...)
	for {
		line, rest, complete := bytes.Cut(c.partialLine, []byte("\n"))
		if !complete {
			return len(data), nil
		}
		c.addLine(string(line))
		c.partialLine = rest
	}
}

// Flush writes the remaining messages. Call it when the command has ended.
func (c *Console) Flush() {
	if text := c.applyErasures(string(c.partialLine)); text != "" {
		c.pendingLines = append(c.pendingLines, text)
	}
	c.partialLine = nil
	c.writePending(len(c.pendingLines))
}

func (c *Console) addLine(line string) {
	text := c.applyErasures(line)
	if match := actionCount.FindStringSubmatch(text); match != nil {
		c.OnProgress(parseCount(match[1]), parseCount(match[2]))
	}
	c.pendingLines = append(c.pendingLines, text)
	c.writePending(len(c.pendingLines) - maxDisplayHeight)
}

// applyErasures drops the pending lines that line erases, and returns its text without control sequences.
func (c *Console) applyErasures(line string) string {
	if erased := strings.Count(line, cursorUp); erased > 0 {
		c.writePending(len(c.pendingLines) - erased)
		c.pendingLines = nil
	}
	return controlSequence.ReplaceAllString(line, "")
}

func (c *Console) writePending(lineCount int) {
	for range lineCount {
		fmt.Fprintln(c.Messages, c.pendingLines[0])
		c.pendingLines = c.pendingLines[1:]
	}
}

func parseCount(digits string) int {
	count, _ := strconv.Atoi(strings.ReplaceAll(digits, ",", ""))
	return count
}
