package pipeline

import (
	"bufio"
	"context"
	"net/http"
	"os"
	"strings"

	"tfwheel/pipeline/diagnose"
	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/options"
)

// Diagnose finds the error line in a saved build log, and its cause.
func (Pipeline) Diagnose(_ context.Context, o options.Diagnose) (diagnose.Report, error) {
	file, err := os.Open(string(o.Log))
	if err != nil {
		return diagnose.Report{}, errcode.Invalidf("%w", err)
	}
	defer file.Close()
	log := bufio.NewReader(file)
	signature, _ := log.Peek(8) // AnalyzeLog reports a read error
	if mediaType := http.DetectContentType(signature); strings.HasSuffix(mediaType, "zip") {
		return diagnose.Report{}, errcode.Invalidf("%s is compressed (%s); extract the log first", o.Log.Name(), mediaType)
	}
	report, err := diagnose.AnalyzeLog(log)
	if err != nil {
		return report, errcode.Invalidf("%w", err)
	}
	return report, nil
}
