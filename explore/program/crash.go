package program

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/spiderlab/explore/sched"
)

var crashPattern = regexp.MustCompile(`(?ms)^(?:panic|fatal error): (.*?)(?: \[recovered[^\n]*)?$(.*)`)

// unreported returns the fault of a process that failed outside the scheduler's sight, or nil.
func unreported(r *Result, exit error) *sched.Fault {
	said := fmt.Sprint(exit)
	switch crash := crashPattern.FindStringSubmatch(said); {
	case strings.Contains(said, "WARNING: DATA RACE") && strings.Contains(said, "(*Schedule).initialise"):
		return &sched.Fault{Kind: sched.Uncontrolled, Text: "A goroutine that init starts uses package-level variables, so it cannot be explored with -race."}
	case strings.Contains(said, "WARNING: DATA RACE"):
		return &sched.Fault{Kind: sched.DataRace, Stack: said}
	case crash != nil && (strings.Contains(crash[1], "synctest") || strings.Contains(crash[1], "bubble")):
		return &sched.Fault{Kind: sched.Uncontrolled, Stack: crash[2],
			Text: "It shares a channel or a WaitGroup with something that outlives the test (" + crash[1] + ")."}
	case crash != nil:
		return &sched.Fault{Kind: sched.Panic, Text: "The program crashed: " + crash[1] + ".", Stack: crash[2]}
	case r.Finished:
		return nil
	}
	return &sched.Fault{Kind: sched.Panic, Text: "The program ended before its test did. Does it call os.Exit or log.Fatal?"}
}
