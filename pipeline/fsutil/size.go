package fsutil

import (
	"io/fs"
	"math"
	"path/filepath"
)

// MeasureSize returns the total size in bytes of the regular files below root.
func MeasureSize(root string) int64 { return sumFileSizes(root, math.MaxInt64) }

// IsWithinSize reports whether the regular files below root total at most maxBytes.
func IsWithinSize(root string, maxBytes int64) bool { return sumFileSizes(root, maxBytes) <= maxBytes }

// sumFileSizes stops as soon as the total exceeds maxBytes.
func sumFileSizes(root string, maxBytes int64) (totalBytes int64) {
	_ = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				totalBytes += info.Size()
			}
		}
		if totalBytes > maxBytes {
			return filepath.SkipAll
		}
		return nil
	})
	return totalBytes
}
