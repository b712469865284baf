// Package buildlog writes a build's complete log to a file, and its steps and progress to the console.
package buildlog

import (
	"bytes"
	"fmt"
	"io"
	"net/url"
	"strings"
	"sync"
)

// StepPrefix is the prefix of the first line of each step in a log.
const StepPrefix = "==> "

// Log receives the output of commands. It is safe for concurrent use.
type Log struct {
	// Live writes a step's Status at every refresh, for a console that draws it as a progress bar.
	Live bool

	file, console io.Writer
	prefix        string
	verbose       bool
	redactor      *strings.Replacer

	mutex       sync.Mutex
	partialLine []byte
	getStatus   func() Status
	onLine      func(line string)
}

// New returns a Log that writes every line to file, and steps and messages to console; with verbose, every
// line goes to console too. The values of secrets are redacted in both.
func New(file, console io.Writer, name string, verbose bool, secrets map[string]string) *Log {
	var pairs []string
	for _, secret := range secrets {
		_, password, _ := strings.Cut(secret, ":")
		for _, text := range []string{secret, password, strings.TrimPrefix(url.UserPassword("", password).String(), ":")} {
			if text != "" {
				pairs = append(pairs, text, "***")
			}
		}
	}
	return &Log{file: file, console: console, prefix: "[" + name + "] ", verbose: verbose, redactor: strings.NewReplacer(pairs...)}
}

// NewConsoleOnly returns a Log without a file.
func NewConsoleOnly(console io.Writer, name string, verbose bool, secrets map[string]string) *Log {
	return New(io.Discard, console, name, verbose, secrets)
}

// Redact masks the secrets in text.
func (l *Log) Redact(text string) string { return l.redactor.Replace(text) }

// WatchLines passes every later line to onLine, which replaces the previous callback.
func (l *Log) WatchLines(onLine func(line string)) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.onLine = onLine
}

// Write buffers incomplete lines, so that a secret split between two writes is still redacted.
func (l *Log) Write(data []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.partialLine = append(l.partialLine, data...)
	end := bytes.LastIndexByte(l.partialLine, '\n') + 1
	for line := range strings.Lines(string(l.partialLine[:end])) {
		l.writeLine(strings.TrimRight(line, "\r\n"), false)
	}
	l.partialLine = l.partialLine[end:]
	return len(data), nil
}

// Infof writes a message to the file and the console.
func (l *Log) Infof(format string, args ...any) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.partialLine) > 0 {
		l.writeLine(string(l.partialLine), false)
		l.partialLine = nil
	}
	l.writeLine(fmt.Sprintf(format, args...), true)
}

// Consolef writes a message to the console only.
func (l *Log) Consolef(format string, args ...any) {
	fmt.Fprintln(l.console, l.prefix+l.Redact(fmt.Sprintf(format, args...)))
}

func (l *Log) writeLine(line string, toConsole bool) {
	line = l.Redact(line)
	fmt.Fprintln(l.file, line)
	if l.onLine != nil {
		l.onLine(line)
	}
	if toConsole || l.verbose {
		fmt.Fprintln(l.console, l.prefix+line)
	}
}
