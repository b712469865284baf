package diagnose

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

// Fragments of Bazel's output. No row of causes.yaml matches the errors in this file.
const (
	// successfulOutput has the format of errors, but its action succeeded.
	successfulOutput = "INFO: From Executing genrule //p:probe:\nprobe.c:1:1: error: feature test\nINFO: From Compiling w.cc:\nw.cc:1:1: warning: unused\n"
	actionHeader     = "ERROR: /src/a/BUILD:1:1: Compiling a/a.cc failed: (Exit 1)"
	verboseCommand   = ": bash failed: error executing command \n  (cd /out/execroot && \\\n  exec env - \\\n    PATH=/bin \\\n" +
		"  /bin/bash -c 'source setup.sh; echo '\\''a'\\''\ntest -e x || echo gen: error: in the script\ngen')"
	buildSummary = "Target //a:wheel failed to build\nERROR: /src/b/BUILD:2:2 Middleman failed: (Exit 1)\nINFO: Elapsed time: 1s\nFAILED: Build did NOT complete successfully\n"
	fetchHeader  = "ERROR: An error occurred during the fetch of repository 'r':\n   Traceback (most recent call last):\n\tFile \"/src/r.bzl\", line 9, column 5, in _impl\n\t\tfail(message)\n"
)

func analyzeText(t *testing.T, log string) Report {
	t.Helper()
	report, err := AnalyzeLog(strings.NewReader(log))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestErrorLineFollowsTheStructure(t *testing.T) {
	for name, c := range map[string]struct{ log, expected string }{
		"no command":           {actionHeader + "\ngen: starting\ngen: bad input\n", "gen: bad input"},
		"abbreviated command":  {actionHeader + ": bash failed: error executing command /bin/bash -c 'a\nb: error: c' ... (remaining 1 argument(s) skipped)\ngen: bad input\n", "gen: bad input"},
		"command, no trailer":  {actionHeader + verboseCommand + "\ngen: bad input\n", "gen: bad input"},
		"command, Java status": {actionHeader + verboseCommand + ": com.google.devtools.build.lib.shell.BadExitStatusException: Process exited with status 1.\ngen: bad input\n", "gen: bad input"},
		"command, platform":    {actionHeader + verboseCommand + "\n# Configuration: 1f\n# Execution platform: @p//:p\n\nUse --sandbox_debug to see verbose messages\ngen: bad input\n", "gen: bad input"},
		"Windows command":      {actionHeader + ": cl.exe failed: error executing command\n  cd C:/out\n  SET PATH=C:\\bin\n  cl.exe /c a.cc\na.cc(3): error C2065: x\na.cc(4): error C2066: y\n", "a.cc(3): error C2065: x"},
		"wrapped header":       {"ERROR: /src/a/BUILD:1:1:\nCompiling a.cc failed: (Exit 1)\na.cc:1:1: error: x\n", "a.cc:1:1: error: x"},
		"no output":            {actionHeader + verboseCommand + "\n", actionHeader + ": bash failed: error executing command"},
		"output first":         {"INFO: From Compiling a.cc:\na.cc:1:1: error: x\n" + actionHeader + "\n", "a.cc:1:1: error: x"},
		"output not created":   {"INFO: From Compiling a.cu.cc:\na.h(1): warning: w\na.h(2): error: x\nERROR: /src/a/BUILD:1:1: output 'a.o' was not created\n", "a.h(2): error: x"},
		"output, then signal":  {"INFO: From Compiling a.cu.cc:\nBus error\nERROR: /src/a/BUILD:1:1: output 'a.o' was not created\n", "Bus error"},
		"only the log's end":   {"a.cc:1:1: error: x\n", "a.cc:1:1: error: x"},
		"second failed action": {actionHeader + "\ngen: bad input\n" + actionHeader + "\nb.cc:1:1: error: y\n", "gen: bad input"},
		"interleaved progress": {actionHeader + "\ngen: bad input\n[1,200 / 3,400] 2 actions running\n    Compiling b.cc; 3s local\n", "gen: bad input"},
		"appended to progress": {"    Compiling b.c" + actionHeader + "\ngen: bad input\n", "gen: bad input"},
		"compiler context": {
			actionHeader + "\nIn file included from a.cc:1:\na.h:1:1: warning: error: in a warning\n    1 | log(\"f: error: g\");\n      | ^~~\nlog(\"f: error: g\");\n^\na.h:2:1: error: x\na.h:3:1: error: y\n",
			"a.h:2:1: error: x",
		},
		"GNU ld":            {actionHeader + "\n/usr/bin/ld: a.o: in function `f':\na.cc:(.text+0x1): first\na.cc:(.text+0x2): second\ncollect2: error: ld returned 1 exit status\n", "a.cc:(.text+0x1): first"},
		"GNU ld, truncated": {actionHeader + "\na.cc:(.text+0x1): first\na.cc:(.text+0x2): second\n", "a.cc:(.text+0x1): first"},
		"ld under clang":    {actionHeader + "\n/usr/bin/ld: first\n/usr/bin/ld: second\nclang: error: linker command failed with exit code 1\n", "/usr/bin/ld: first"},
		"LOG(FATAL)":        {actionHeader + "\n2020-01-02 03:04:05.678: F a/b.cc:7] Check failed: x\nbash: line 1: 9 Aborted gen\n", "Check failed: x"},
		"Python traceback": {
			actionHeader + "\nWARNING: noise\nTraceback (most recent call last):\n  File \"a.py\", line 1, in f\n    raise KeyError(\"f: error: g\")\nKeyError: 1\n\n" +
				"During handling of the above exception, another exception occurred:\n\nTraceback (most recent call last):\n  File \"<frozen x>\", line 2, in g\nValueError: x\n\nSee the install guide.\n",
			"ValueError: x",
		},
		"Python subprocess": {actionHeader + "\ngen: bad input\nTraceback (most recent call last):\n  File \"a.py\", line 1, in f\n    run()\nsubprocess.CalledProcessError: 1\n", "gen: bad input"},
		"repository rule":   {fetchHeader + "Error in fail: no toolkit\nERROR: Skipping '//a': no such package\n", "Error in fail: no toolkit"},
		"repository rule's command": {
			fetchHeader + "Error in fail: Repository command failed\nfind.py:1: DeprecationWarning: w\nno toolkit\n", "Error in fail: Repository command failed no toolkit",
		},
		"repository rule's script": {fetchHeader + "Error in fail: Repository command failed\nsearching\nOSError: x\n", "OSError: x"},
		"old repository rule": {
			"ERROR: no such package '@r//': Traceback (most recent call last):\n\tFile \"/src/r.bzl\", line 9\n\t\tfail(\"\nVersion {} is...))\n\nVersion 3 is unsupported\n", "Version 3 is unsupported",
		},
		"analysis": {"ERROR: /src/a/BUILD:1:1: cycle in dependency graph\nERROR: Analysis of target '//a' failed; build aborted\n", "ERROR: /src/a/BUILD:1:1: cycle in dependency graph"},
	} {
		t.Run(name, func(t *testing.T) {
			report := analyzeText(t, successfulOutput+c.log+buildSummary)
			if !strings.HasSuffix(report.Error, c.expected) || report.Cause != "" {
				t.Errorf("expected the error %q and no cause, got:\n%s", c.expected, report)
			}
		})
	}
}

func TestLogEncodingsProduceTheSameReport(t *testing.T) {
	const log = successfulOutput + actionHeader + verboseCommand + "\ngen: bad input\n" + buildSummary
	prefixLines := func(prefix string) string {
		return prefix + strings.ReplaceAll(strings.TrimSuffix(log, "\n"), "\n", "\n"+prefix)
	}
	utf16Log, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log)
	if err != nil {
		t.Fatal(err)
	}
	expected := Report{Found: true, LineCount: 16, LineNumber: 12, Error: "gen: bad input", BazelError: actionHeader + ": bash failed"}
	for name, saved := range map[string]string{
		"plain":          log,
		"CRLF":           strings.ReplaceAll(log, "\n", "\r\n"),
		"BOM":            "\ufeff" + log,
		"UTF-16":         utf16Log,
		"color":          strings.NewReplacer("ERROR: ", "\x1b[31m\x1b[1mERROR: \x1b[0m", "bad", "\x1b[01;31m\x1b[Kbad\x1b(B\x1b[m").Replace(log),
		"progress":       prefixLines("[1 / 9] Compiling b.cc\r\x1b[1A\x1b[K"),
		"GitHub Actions": prefixLines("2024-05-06T07:08:09.1234567Z "),
		"gh run view":    prefixLines("build\tRun bazel\t2024-05-06T07:08:09.1234567Z "),
		"GitLab":         prefixLines("2024-05-06T07:08:09.123456Z 01E "),
		"Jenkins":        prefixLines("[2024-05-06T07:08:09.123Z] "),
		"Bazel's time":   prefixLines("(07:08:09) "),
		"BuildKit":       prefixLines("#12 345.6 "),
		"Markdown quote": prefixLines("> "),
		"indented":       prefixLines("    "),
		"Markdown fence": strings.Replace(log, buildSummary, "```\nPlease\nhelp\nme\n", 1),
	} {
		if got := analyzeText(t, saved); got != expected {
			t.Errorf("%s: expected %#v, got %#v", name, expected, got)
		}
	}
}

func TestLogsWithoutAFailure(t *testing.T) {
	for _, log := range []string{
		"", "WARNING: Download from https://a.example failed: error: gone\n[1 / 9] Compiling a.cc\n",
		actionHeader + "\na.cc:1:1: error: x\n" + buildSummary + successfulOutput + "INFO: Build completed successfully, 3 total actions\n",
	} {
		if report := analyzeText(t, log); report.Found || !strings.Contains(report.String(), "No failure found") {
			t.Errorf("%q returned:\n%s", log, report)
		}
	}
}

func TestStepMarks(t *testing.T) {
	for log, expected := range map[string]Report{
		"==> configure\nOSError: x\n==> preflight\npreflight failed: too little disk\n":    {Step: "preflight", Error: "preflight failed: too little disk"},
		"==> canaries, again\n" + actionHeader + "\nbad\ncanaries failed: exit status 1\n": {Step: "canaries", Error: "bad"},
		actionHeader + "\nbad\n" + buildSummary + "==> Cleaning up\n":                      {Error: "bad"},
	} {
		if got := analyzeText(t, log); got.Step != expected.Step || got.Error != expected.Error {
			t.Errorf("%q returned:\n%s", log, got)
		}
	}
}

func TestLargeOutputKeepsItsErrorInBoundedMemory(t *testing.T) {
	filler := strings.Repeat("x\n", maxBufferLines)
	log := actionHeader + "\n" + strings.Repeat("y", maxLineBytes+1) + "\na.cc:1:1: error: x\n" + filler + filler
	var parsed parsedLog
	if _, err := scanLines(strings.NewReader(log), parsed.parseLine); err != nil {
		t.Fatal(err)
	}
	if got := parsed.collectEvidence().errorLine; got != (logLine{3, "a.cc:1:1: error: x"}) || len(parsed.body.lines) > maxBufferLines {
		t.Errorf("got %.80v, with %d lines in memory", got, len(parsed.body.lines))
	}
}

func TestReadErrorIsReturned(t *testing.T) {
	if _, err := AnalyzeLog(iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
