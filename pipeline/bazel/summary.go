package bazel

import (
	"encoding/json"
	"io"
	"regexp"
	"strconv"
	"strings"
)

var summaryLine = regexp.MustCompile(`^INFO: (\d+) process(?:es)?[:,.] ?(.*?)\.?$`)

// Summary counts the processes of one command. Actions that were up to date are in neither count.
type Summary struct{ Run, Cached int }

func (s *Summary) addProcesses(strategy string, count int) {
	switch {
	case strategy == "internal" || strategy == "action cache hit" || strategy == "total" || strategy == "":
	case strings.HasSuffix(strategy, "cache hit"):
		s.Cached += count
	default:
		s.Run += count
	}
}

// ReadSummary reads the counts in a Build Event Protocol stream in JSON. ok is false if it has none,
// as after an interrupted command.
func ReadSummary(events io.Reader) (summary Summary, ok bool) {
	for decoder := json.NewDecoder(events); ; {
		var event struct {
			BuildMetrics struct {
				ActionSummary struct {
					RunnerCount []struct {
						Name  string
						Count int
					}
				}
			}
		}
		if decoder.Decode(&event) != nil {
			return summary, ok
		}
		for _, runner := range event.BuildMetrics.ActionSummary.RunnerCount {
			summary.addProcesses(runner.Name, runner.Count)
			ok = true
		}
	}
}

// ParseSummary parses Bazel's summary line, in every format since Bazel 0.13.
func ParseSummary(line string) (summary Summary, ok bool) {
	match := summaryLine.FindStringSubmatch(strings.TrimSpace(line))
	if match == nil {
		return summary, false
	}
	total, _ := strconv.Atoi(match[1])
	for part := range strings.SplitSeq(match[2], ", ") {
		countText, strategy, _ := strings.Cut(part, " ")
		count, err := strconv.Atoi(countText)
		if err != nil { // old releases omit the count of a single strategy
			count, strategy = total, part
		}
		summary.addProcesses(strategy, count)
	}
	return summary, true
}
