package timeline

import "syscall"

// CPUTime returns the CPU time that the process has used, or 0 if it can't tell.
func CPUTime() Millis {
	var created, exited, kernel, user syscall.Filetime
	process, err := syscall.GetCurrentProcess()
	if err != nil || syscall.GetProcessTimes(process, &created, &exited, &kernel, &user) != nil {
		return 0
	}
	ticks := (int64(kernel.HighDateTime)+int64(user.HighDateTime))<<32 + int64(kernel.LowDateTime) + int64(user.LowDateTime)
	return Millis(ticks * 100) // a tick is 100 ns
}
