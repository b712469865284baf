package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"tfwheel/pipeline/buildlog/terminal"
)

// openConsole returns where progress is written: with bars on a terminal, and as plain lines elsewhere.
func (a *app) openConsole() (console io.Writer, hasBars bool, closeConsole func()) {
	file, isFile := a.stderr.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" || a.verbose {
		return a.stderr, false, func() {}
	}
	bars := terminal.New(file)
	return bars, true, bars.Close
}
