package compile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/sysinfo"
)

// Bazel can hang once a write has failed, so it is stopped while there is still space for the failure's log.
const (
	defaultMinFreeMiB = 16
	diskPollInterval  = 250 * time.Millisecond
)

func newDiskFullError(env environment, detail string) error {
	return errcode.Errorf(errcode.DiskFull, "no space left on the disk of the cache directory %s (%s)", env.cache, detail)
}

// probeDisk returns an error if the cache cannot be written. Only a write shows an exhausted quota or inode table.
func probeDisk(env environment) error {
	if free, err := sysinfo.ReadFreeDiskMiB(env.scratch); err == nil && free < env.minFreeMiB {
		return newDiskFullError(env, fmt.Sprintf("%d MiB free", free))
	}
	probe := filepath.Join(env.scratch, "probe")
	defer os.Remove(probe)
	err := os.WriteFile(probe, make([]byte, 4<<10), 0o600)
	for _, errno := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT} {
		if errors.Is(err, errno) {
			return newDiskFullError(env, errno.Error())
		}
	}
	return nil
}

// runWhileDiskHasSpace calls run. If the disk fills, it cancels run, stops Bazel's server and returns an errcode.DiskFull error.
func runWhileDiskHasSpace(ctx context.Context, t tree, run func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	var diskErr error
	var monitor sync.WaitGroup
	monitor.Go(func() {
		for ticks := time.Tick(diskPollInterval); diskErr == nil; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				diskErr = probeDisk(t.env)
			}
		}
		cancel(diskErr)
		t.workspace.stopServer() // the client may be waiting for it
	})
	err := run(ctx)
	cancel(nil)
	monitor.Wait()
	if err == nil {
		return nil
	}
	if diskErr == nil {
		diskErr = probeDisk(t.env)
	}
	if diskErr == nil {
		return err
	}
	t.workspace.stopServer()
	return diskErr
}
