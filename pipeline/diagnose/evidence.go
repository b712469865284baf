package diagnose

import "regexp"

var (
	// actionFailure matches the error event of an action whose command ran and failed.
	actionFailure = regexp.MustCompile(`error executing (?:\w+ )?command| failed:? \((?:Exit -?\d+|[A-Z][\w ]+)\)| failed: .*Process (?:exited|terminated)|:\d+:\d+:? .* failed[.:]?$`)
	// missingOutput matches the error event of an action that exited with status 0, as nvcc's wrapper
	// does after an error. Bazel has then printed its output already, as that of a successful action.
	missingOutput = regexp.MustCompile(`output '[^']+' was not created`)
	// signalReport matches a shell's report of a child that a signal terminated.
	signalReport = regexp.MustCompile(`(?:^|: +\d+ )(?:Killed|Segmentation fault|Illegal instruction|Aborted|Bus error)\b`)
)

// evidence is the set of log lines that describe a failure.
type evidence struct {
	errorLine logLine   // empty if no line has the format of an error
	related   []logLine // the other messages of the same failure
	inAction  bool      // the messages are the output of a Bazel action
}

// collectEvidence selects the error line from the structure of the log.
func (p *parsedLog) collectEvidence() evidence {
	if p.header.text == "" {
		return p.collectPrecedingEvidence()
	}
	event := abbreviateText(p.header.text, maxMatchBytes)
	if isIncomplete(event) && len(p.body.lines) > 0 { // an editor may have wrapped the line
		event += " " + abbreviateText(p.body.lines[0].text, maxMatchBytes)
	}
	isAction := actionFailure.MatchString(event)
	if isAction && !p.headerIsRepeat {
		if messages := filterMessages(stripCommand(p.body.lines)); len(messages) > 0 {
			return evidence{errorLine: selectActionError(messages), related: append(messages, p.header), inAction: true}
		}
	}
	// The oldest Bazel releases print the output of every action before its error event.
	if isAction || p.headerIsRepeat || missingOutput.MatchString(event) {
		if preceding := p.collectPrecedingEvidence(); preceding.errorLine.text != "" {
			preceding.related, preceding.inAction = append(preceding.related, p.header), true
			return preceding
		}
	}
	result := p.collectEventEvidence()
	result.inAction = isAction
	return result
}

// selectActionError returns the error line of a failed action's messages, which must not be empty.
func selectActionError(messages []logLine) logLine {
	if errorLine, found := findErrorLine(messages); found {
		return errorLine
	}
	if index := findMatch(messages, linkerMessage); index >= 0 {
		return joinContinuation(messages, index)
	}
	return messages[len(messages)-1] // a tool that has no diagnostic format exits after its error
}

// collectPrecedingEvidence handles output that may be that of a successful command, so only a line
// with the format of an error is selected.
func (p *parsedLog) collectPrecedingEvidence() evidence {
	messages := filterMessages(p.preceding.lines)
	errorLine, found := findErrorLine(messages)
	if index := findMatch(messages, signalReport); !found && index >= 0 {
		errorLine = messages[index]
	}
	return evidence{errorLine: errorLine, related: messages, inAction: p.summary.text != "" && p.step == ""}
}

// collectEventEvidence handles Bazel's own errors: options, repository rules, loading and analysis.
func (p *parsedLog) collectEventEvidence() evidence {
	messages := filterMessages(p.body.lines)
	result := evidence{errorLine: p.header, related: append([]logLine{p.header}, messages...)}
	if len(messages) == 0 || !isIncomplete(p.header.text) || errorEvent.MatchString(messages[0].text) {
		return result
	}
	result.errorLine = joinContinuation(messages, 0)
	if isIncomplete(messages[0].text) { // a repository rule that quotes the output of its command
		output := messages[1:]
		if end := findMatch(output, errorEvent); end >= 0 {
			output = output[:end]
		}
		if errorLine, found := findErrorLine(output); found {
			result.errorLine = errorLine
		}
	}
	return result
}
