package buildlog

import (
	"context"
	"sync"
	"time"
)

const (
	// heartbeatInterval is the longest interval between two lines of a running step.
	heartbeatInterval = 15 * time.Second
	// refreshInterval is how often a step's Status is read.
	refreshInterval = time.Second
)

// RunStep runs one named step. It is displayed as a span in Dagger's progress view, and as lines elsewhere.
func (l *Log) RunStep(ctx context.Context, name string, run func(context.Context) error) error {
	l.Infof("%s%s", StepPrefix, name)
	renameRow(ctx, l.prefix+name)

	reportContext, stopReports := context.WithCancel(ctx)
	var reports sync.WaitGroup
	reports.Go(func() { l.reportStep(reportContext, name) })
	defer reports.Wait()
	defer stopReports()
	return RunInSpan(ctx, name, run)
}

// TrackStatus makes the running step report what getStatus returns, until TrackStatus is called with nil.
func (l *Log) TrackStatus(getStatus func() Status) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.getStatus = getStatus
}

func (l *Log) reportStep(ctx context.Context, name string) {
	ticker := time.NewTicker(refreshInterval)
	defer ticker.Stop()
	started := time.Now()
	for tick := 1; ; tick++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		l.mutex.Lock()
		var detail string
		if l.getStatus != nil {
			if status := l.getStatus(); status.Total > 0 {
				detail = ": " + status.String()
			}
		}
		if l.Live && detail != "" || tick%int(heartbeatInterval/refreshInterval) == 0 {
			l.Consolef("%s, %s%s", name, time.Since(started).Round(time.Second), detail)
		}
		l.mutex.Unlock()
		renameRow(ctx, l.prefix+name+detail)
	}
}
