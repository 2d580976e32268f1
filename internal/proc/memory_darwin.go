package proc

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

func watchMemory(int) func(*os.ProcessState) int64 {
	return func(state *os.ProcessState) int64 {
		if state == nil {
			return 0
		}
		return state.SysUsage().(*syscall.Rusage).Maxrss // in bytes here
	}
}

// highWater returns a process's resident bytes now, as the system tells no peak, or 0 if it has ended.
func highWater(pid int) int64 {
	figure, _ := exec.Command("/bin/ps", "-o", "rss=", "-p", fmt.Sprint(pid)).Output()
	var kilobytes int64
	_, _ = fmt.Sscan(string(figure), &kilobytes)
	return kilobytes << 10
}

// cpuSoFar returns a process's user and system time, or 0 if it has ended.
func cpuSoFar(pid int) time.Duration {
	figure, _ := exec.Command("/bin/ps", "-o", "time=", "-p", fmt.Sprint(pid)).Output()
	var minutes, seconds time.Duration
	_, _ = fmt.Sscanf(string(figure), "%d:%d", &minutes, &seconds)
	return minutes*time.Minute + seconds*time.Second
}
