package process

import "syscall"

// newProcessGroupAttr lets one signal reach all of a command's children, and kills the command if this process dies.
func newProcessGroupAttr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
