//go:build !linux

package bazel

// HitCounter is a no-op on this system, since Bazel runs only in Linux builders.
type HitCounter struct{}

// WatchDiskCache returns a counter that stays at 0.
func WatchDiskCache(string) *HitCounter { return &HitCounter{} }

// Count returns 0.
func (*HitCounter) Count() int { return 0 }

// Close does nothing.
func (*HitCounter) Close() {}
