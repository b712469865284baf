package buildlog

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Status is the progress of a step that runs actions. The zero value means that nothing is known yet.
type Status struct {
	Done, Total, CacheHits int
	Remaining              time.Duration // 0 while there is no estimate
}

func (s Status) String() string {
	text := fmt.Sprintf("%s / %s actions, %s %s", humanize.Comma(int64(s.Done)), humanize.Comma(int64(s.Total)),
		humanize.Comma(int64(s.CacheHits)), english.PluralWord(s.CacheHits, "cache hit", ""))
	if s.Remaining > 0 {
		text += ", about " + FormatEstimate(s.Remaining) + " left"
	}
	return text
}

// FormatEstimate rounds a duration to the precision of an estimate: "40s", "12m" or "2h05m".
func FormatEstimate(duration time.Duration) string {
	if seconds := max(duration.Round(5*time.Second), 5*time.Second); seconds < time.Minute {
		return seconds.String()
	}
	if minutes := int(duration.Round(time.Minute).Minutes()); minutes < 60 {
		return fmt.Sprintf("%dm", minutes)
	}
	minutes := int(duration.Round(5 * time.Minute).Minutes())
	return fmt.Sprintf("%dh%02dm", minutes/60, minutes%60)
}

// Line is a line that a Log wrote to the console. Text is the only output of a container while its task runs.
type Line struct {
	Name        string // the name of the Log
	Text        string
	Done, Total int // 0 unless Text contains a Status
}

var linePattern = regexp.MustCompile(`^\[(\S+)\] (\w+, \w+: ([\d,]+) / ([\d,]+) actions, .*|.*)$`)

// ParseLine returns the zero Line for text that no Log wrote.
func ParseLine(text string) Line {
	match := linePattern.FindStringSubmatch(text)
	if match == nil {
		return Line{}
	}
	line := Line{Name: match[1], Text: match[2]}
	line.Done, _ = strconv.Atoi(strings.ReplaceAll(match[3], ",", ""))
	line.Total, _ = strconv.Atoi(strings.ReplaceAll(match[4], ",", ""))
	return line
}
