package runner

import (
	"slices"
	"sync"
)

// Cleanups collects functions to run later. It is safe for concurrent use.
type Cleanups struct {
	mutex     sync.Mutex
	functions []func()
}

// Add registers cleanup.
func (c *Cleanups) Add(cleanup func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.functions = append(c.functions, cleanup)
}

// Run calls the registered functions in reverse order, and removes them.
func (c *Cleanups) Run() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, cleanup := range slices.Backward(c.functions) {
		cleanup()
	}
	c.functions = nil
}
