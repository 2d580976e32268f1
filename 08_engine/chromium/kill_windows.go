package chromium

import (
	"os/exec"
	"strconv"
)

// killAllOnCancel makes a cancelled cmd end along with the processes that it started.
func killAllOnCancel(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/F", "/T", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
}
