package diagnose

import (
	"regexp"
	"strings"

	"tfwheel/pipeline/buildlog"
)

// Bazel prints a sequence of events. Each is a line with a known prefix, followed by its body.
var (
	errorEvent   = regexp.MustCompile(`^(?:ERROR:[ ./]|FATAL: |Server terminated abruptly)`)
	locatedError = regexp.MustCompile(`^ERROR: \S+:\d+:\d+:? `)
	successEvent = regexp.MustCompile(`^INFO: Build completed successfully`)
	// summaryEvent reports that the build failed, without the reason.
	summaryEvent = regexp.MustCompile(`^(?:(?:FAILED|ERROR): Build did NOT complete|Target \S+ failed to build|INFO: Build completed, \d+ tests? FAILED)`)
	// outputEvent introduces the output of an action.
	outputEvent   = regexp.MustCompile(`^(?:INFO: |_+)From `)
	infoEvent     = regexp.MustCompile(`^(?:INFO: |DEBUG: |SUBCOMMAND: |_+Elapsed time|Use --verbose_failures)`)
	progressEvent = regexp.MustCompile(`^(?:_*\[[\d,]+ / [\d,]+\]|_*(?:Loading|Analyzing|Computing main repo mapping):|currently loading: |(?:Compiling|Linking|Executing|Fetching) .*; .*\d+s\b)`)
	markdownFence = regexp.MustCompile("^(?:```+|~~~)\\w*$")
)

// The limits of a lineBuffer.
const (
	maxBufferBytes = 8 << 20
	maxBufferLines = 50_000
	tailLineCount  = 200
)

// lineBuffer stores consecutive lines in bounded memory. When it is full, it retains only the
// error line and the last lines.
type lineBuffer struct {
	lines     []logLine
	byteCount int
}

func (b *lineBuffer) appendLine(line logLine) {
	if b.byteCount > maxBufferBytes || len(b.lines) >= maxBufferLines {
		messages := filterMessages(b.lines)
		var retained []logLine
		if errorLine, found := findErrorLine(messages); found {
			retained = append(retained, errorLine)
		}
		*b = lineBuffer{lines: append(retained, messages[max(0, len(messages)-tailLineCount):]...)}
	}
	b.lines, b.byteCount = append(b.lines, line), b.byteCount+len(line.text)
}

// parsedLog is the part of a log that describes its failure: the first error event after the last
// step mark or successful Bazel command.
type parsedLog struct {
	step string // the name in the last step mark, in a log that tfwheel wrote

	header     logLine    // the first error event; later ones are its consequences, or repeat it
	body       lineBuffer // the lines that follow header
	bodyIsOpen bool
	// headerIsRepeat is true if header follows the summary, where Bazel repeats an error without the
	// action's output. The log then starts after the original event.
	headerIsRepeat bool
	// preceding is the output before header, or the last output of a log that has no error event.
	preceding lineBuffer
	summary   logLine // the first line that reports a failure without its reason
}

func (p *parsedLog) parseLine(line logLine) {
	text := line.text
	switch {
	case strings.HasPrefix(text, buildlog.StepPrefix) && p.isStepMark(text):
		step, _, _ := strings.Cut(strings.TrimPrefix(text, buildlog.StepPrefix), ",") // a retry appends its reason
		*p = parsedLog{step: step}
	case successEvent.MatchString(text):
		*p = parsedLog{step: p.step}
	case progressEvent.MatchString(text):
	case markdownFence.MatchString(text):
		p.bodyIsOpen = p.bodyIsOpen && len(p.body.lines) == 0
	case summaryEvent.MatchString(text) || p.step != "" && strings.HasPrefix(text, p.step+" failed: "):
		p.bodyIsOpen = false
		if p.summary.text == "" {
			p.summary = line
		}
	case p.header.text != "":
		// Tools print "ERROR:" and "WARNING:" too, so only an error with a BUILD location ends the body.
		p.bodyIsOpen = p.bodyIsOpen && !infoEvent.MatchString(text) && !locatedError.MatchString(text)
		if p.bodyIsOpen {
			p.body.appendLine(line)
		}
	case errorEvent.MatchString(text):
		p.header, p.bodyIsOpen, p.headerIsRepeat = line, true, p.summary.text != ""
	case outputEvent.MatchString(text):
		p.preceding = lineBuffer{}
	case !infoEvent.MatchString(text):
		p.preceding.appendLine(line)
	}
}

var stepName = regexp.MustCompile(`^\w[\w ,]*$`)

// isStepMark excludes the lines that makepkg, Spack and Homebrew print with the same prefix after a failure.
func (p *parsedLog) isStepMark(text string) bool {
	return stepName.MatchString(strings.TrimPrefix(text, buildlog.StepPrefix)) && (p.step != "" || p.header.text == "")
}
