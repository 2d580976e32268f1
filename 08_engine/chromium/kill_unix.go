//go:build unix

package chromium

import (
	"os/exec"
	"syscall"
)

// killAllOnCancel makes a cancelled cmd end along with the processes that it started.
func killAllOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
