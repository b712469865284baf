// Package output delivers the results of commands to the user: their files and their report.
package output

import (
	"context"
	"sync"

	"tfwheel/pipeline/artifact"
	"tfwheel/pipeline/runner"
)

// Destination receives the directories that a command produces.
type Destination interface {
	// Write stores files under name, and returns the path that the user will see. info is nil unless files is an artifact.
	Write(ctx context.Context, name string, files runner.Directory, info *artifact.Info) (path string, err error)
}

// Collector is a Destination that keeps references, for a caller that exports them later. It is safe for concurrent use.
type Collector struct {
	mutex sync.Mutex
	// Directories maps each name to its files.
	Directories map[string]runner.Directory
}

// Write implements Destination.
func (c *Collector) Write(_ context.Context, name string, files runner.Directory, _ *artifact.Info) (string, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.Directories == nil {
		c.Directories = map[string]runner.Directory{}
	}
	c.Directories[name] = files
	return name, nil
}
