package errcode

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestOfReturnsTheOutermostCode(t *testing.T) {
	diskFull := Errorf(DiskFull, "write: %w", io.ErrShortWrite)
	for _, test := range []struct {
		err      error
		expected Code
	}{
		{io.EOF, Failed},
		{Invalidf("--jobs %d", -1), InvalidRequest},
		{fmt.Errorf("compile: %w", diskFull), DiskFull},
		{errors.Join(io.EOF, diskFull), DiskFull},
		{Errorf(TimeLimit, "stopped: %w", diskFull), TimeLimit},
	} {
		if actual := Of(test.err); actual != test.expected {
			t.Errorf("Of(%q) = %s, expected %s", test.err, actual, test.expected)
		}
	}
	if !errors.Is(diskFull, io.ErrShortWrite) || diskFull.Error() != "write: short write" {
		t.Errorf("Errorf lost the wrapped error or its text: %v", diskFull)
	}
}

func TestExitStatus(t *testing.T) {
	for code, expected := range map[Code]int{Failed: 1, DiskFull: 1, InvalidRequest: 2, TimeLimit: 75, Interrupted: 130} {
		if actual := code.ExitStatus(); actual != expected {
			t.Errorf("%s: exit status %d, expected %d", code, actual, expected)
		}
	}
}
