package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"time"

	"tfwheel/internal/testenv"
	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/process"
	"tfwheel/pipeline/wheel"
)

// relabelCommand makes this executable relabel one wheel, so that the process's peak memory is Relabel's.
const relabelCommand = "relabel-one"

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// relabelOne prints its peak memory in KiB, because the rusage that a parent receives includes the parent's peak.
func relabelOne(src, dir string) error {
	if _, err := wheel.Relabel(src, dir, wheel.Options{Label: "debian12.v3", Constraints: []string{"protobuf<3.21"}}); err != nil {
		return err
	}
	status, err := os.ReadFile("/proc/self/status")
	if peak := peakLine.FindSubmatch(status); peak != nil {
		fmt.Println(string(peak[1]))
	}
	return err
}

// measureMedian returns the median duration of five runs. tfwheel is too fast for one run to be reliable.
func measureMedian(action func() error) (time.Duration, error) {
	times := make([]time.Duration, 5)
	for i := range times {
		var err error
		if times[i], err = measureDuration(action); err != nil {
			return 0, err
		}
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

func formatMegabytes(kib int64) string { return fmt.Sprintf("%.0f MB", float64(kib<<10)/1e6) }

// runRelabel compares Relabel with `wheel unpack` and `wheel pack`, on real TensorFlow.
func (h *harness) runRelabel(ctx context.Context) error {
	tensorflow, errWheel := testenv.RepackTensorFlowWheel(testenv.TensorFlow1)
	python, errPython := testenv.InstallPython(pythons[0])
	self, errSelf := os.Executable()
	if err := errors.Join(errWheel, errPython, errSelf, h.resetMachine()); err != nil {
		return err
	}
	var tfwheelPeak, baselinePeak int64
	duration, err := measureMedian(func() error {
		output, err := process.Command{Args: []string{self, relabelCommand, tensorflow.Wheel, h.getMachinePath("home")}}.Output(ctx)
		if err != nil {
			return err
		}
		peak, err := strconv.ParseInt(output, 10, 64)
		tfwheelPeak = max(tfwheelPeak, peak)
		return err
	})
	if err != nil {
		return err
	}
	h.recordTime(relabel, tfwheel, measurement{duration: duration})

	wheelTool := func(args ...string) error {
		tool := exec.CommandContext(ctx, python, append([]string{"-B", "-m", "wheel"}, args...)...)
		tool.Dir, tool.Env = h.getMachinePath(), []string{"LC_ALL=C.UTF-8"}
		if out, err := tool.CombinedOutput(); err != nil {
			return fmt.Errorf("wheel %s: %w\n%s", args[0], err, out)
		}
		baselinePeak = max(baselinePeak, tool.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		return nil
	}
	if duration, err = measureDuration(func() error {
		if err := wheelTool("unpack", tensorflow.Wheel); err != nil {
			return err
		}
		return wheelTool("pack", "tensorflow-"+testenv.TensorFlow1)
	}); err != nil {
		return err
	}
	h.recordTime(relabel, "wheel", measurement{duration: duration})
	h.addNotef("relabel: peak memory %s, against %s for wheel", formatMegabytes(tfwheelPeak), formatMegabytes(baselinePeak))
	return nil
}

// runCheck compares the static check with `auditwheel show`, on real TensorFlow.
func (h *harness) runCheck(ctx context.Context) error {
	tensorflow, errWheel := testenv.RepackTensorFlowWheel(testenv.TensorFlow1)
	auditwheel, errTool := testenv.InstallExecutable("auditwheel")
	if err := errors.Join(errWheel, errTool, h.resetMachine()); err != nil {
		return err
	}
	duration, err := measureMedian(func() error {
		_, err := runAndDecode[[]artifact.Check](ctx, h.newTfwheelCommand("check-wheel", "--static", tensorflow.Wheel))
		return err
	})
	if err != nil {
		return err
	}
	h.recordTime(staticCheck, tfwheel, measurement{duration: duration})

	show := process.Command{
		Args: []string{auditwheel, "show", tensorflow.Wheel}, Log: h.log,
		Env: []string{"PATH=" + filepath.Dir(auditwheel) + ":" + process.SystemPath, "TMPDIR=" + h.getMachinePath()},
	}
	if duration, err = measureDuration(func() error { return show.Run(ctx) }); err == nil {
		h.recordTime(staticCheck, "auditwheel", measurement{duration: duration})
	}
	return err
}
