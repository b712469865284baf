package toolchain

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// WasModifiedSince reports whether part of a toolchain, or of otherPaths, was modified after since, even
// if its content was restored later. It reads inode change times, which no process can set.
//
// It returns false if every file is newer than since: that is a new installation of the same content,
// such as a container image on another node, and implies nothing about the old one.
func WasModifiedSince(ctx context.Context, compiler string, searchFlags, otherPaths []string, since time.Time) (bool, error) {
	_, list, err := querySearchList(ctx, compiler, searchFlags)
	if err != nil {
		return false, err
	}
	paths := append(listToolchainFiles(ctx, compiler, searchFlags), otherPaths...)
	for _, match := range searchDirPattern.FindAllStringSubmatch(list, -1) {
		paths = append(paths, match[1])
	}
	var hasOlder, hasNewer bool
	recordChangeTime := func(info fs.FileInfo, err error) {
		if err == nil {
			isNewer := getChangeTime(info).After(since)
			hasNewer, hasOlder = hasNewer || isNewer, hasOlder || !isNewer && info.Mode().IsRegular()
		}
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			continue
		}
		// An ancestor matters if it is a symlink, or was renamed, which changes its ctime and not its mtime.
		for ancestor := filepath.Clean(path); ancestor != filepath.Dir(ancestor); ancestor = filepath.Dir(ancestor) {
			if info, err := os.Lstat(ancestor); err == nil && (!info.IsDir() || !getChangeTime(info).Equal(info.ModTime())) {
				recordChangeTime(info, nil)
			}
		}
		resolved, _ := filepath.EvalSymlinks(path)
		_ = filepath.WalkDir(resolved, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && pythonHeadersPattern.MatchString(entry.Name()) {
				return filepath.SkipDir
			}
			recordChangeTime(os.Stat(name))
			return nil
		})
	}
	return hasOlder && hasNewer, context.Cause(ctx)
}
