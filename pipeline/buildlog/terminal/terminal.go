// Package terminal shows the status lines of a buildlog.Log as progress bars.
package terminal

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"tfwheel/pipeline/buildlog"
)

// Writer draws one bar for each Log whose step reports action counts, and writes all other lines above the bars.
// It is safe for concurrent use.
type Writer struct {
	output io.Writer

	mutex   sync.Mutex
	partial []byte
	display *mpb.Progress // nil while there is no bar, so that a shell can use the terminal
	bars    map[string]*bar
}

type bar struct {
	*mpb.Bar
	text atomic.Pointer[string]
}

// New returns a Writer for a terminal.
func New(output io.Writer) *Writer { return &Writer{output: output, bars: map[string]*bar{}} }

func (w *Writer) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.partial = append(w.partial, data...)
	end := bytes.LastIndexByte(w.partial, '\n') + 1
	for text := range strings.Lines(string(w.partial[:end])) {
		w.writeLine(text)
	}
	w.partial = w.partial[end:]
	return len(data), nil
}

// Close removes the bars.
func (w *Writer) Close() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, name := range slices.Collect(maps.Keys(w.bars)) {
		w.removeBar(name)
	}
	_, _ = w.output.Write(w.partial)
	w.partial = nil
}

func (w *Writer) writeLine(text string) {
	line := buildlog.ParseLine(strings.TrimSuffix(text, "\n"))
	if line.Total > 0 {
		w.updateBar(line)
		return
	}
	if strings.HasPrefix(line.Text, buildlog.StepPrefix) {
		w.removeBar(line.Name)
	}
	output := w.output
	if w.display != nil {
		output = w.display
	}
	_, _ = io.WriteString(output, text)
}

func (w *Writer) updateBar(line buildlog.Line) {
	if w.display == nil {
		w.display = mpb.New(mpb.WithOutput(w.output), mpb.WithAutoRefresh())
	}
	current, exists := w.bars[line.Name]
	if !exists {
		current = &bar{}
		w.bars[line.Name] = current
	}
	current.text.Store(&line.Text)
	if !exists {
		// A total of 0 keeps the bar open when Done reaches a Total that then grows.
		current.Bar = w.display.AddBar(0, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return *current.text.Load() })))
	}
	current.SetTotal(int64(line.Total), false)
	current.SetCurrent(int64(line.Done))
}

func (w *Writer) removeBar(name string) {
	current, exists := w.bars[name]
	if !exists {
		return
	}
	current.Abort(true)
	if delete(w.bars, name); len(w.bars) == 0 {
		w.display.Wait()
		w.display = nil
	}
}
