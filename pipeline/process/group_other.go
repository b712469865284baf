//go:build !linux

package process

import "syscall"

// newProcessGroupAttr lets one signal reach all of a command's children.
func newProcessGroupAttr() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
