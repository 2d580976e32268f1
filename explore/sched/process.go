package sched

import (
	"cmp"
	"encoding/json"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// session is this process's request, and what has come of it so far.
var session = openSession()

type state struct {
	Request
	file   string // empty if the explorer did not start this process
	report Report
	steps  atomic.Int64 // in all schedules, for the watchdog

	parts  int       // calls of Explore, and of Run outside one
	next   *Schedule // what Explore wants the next Run to use
	latest *Schedule
}

func openSession() *state {
	s := &state{file: os.Getenv(RequestVariable)}
	if s.file == "" {
		return s
	}
	must(os.Unsetenv(RequestVariable)) // a test may start its own program again
	text, err := os.ReadFile(s.file)
	must(err)
	must(json.Unmarshal(text, &s.Request))
	go s.watch()
	return s
}

func (s *state) write() {
	text, err := json.Marshal(s.report)
	must(err)
	must(os.WriteFile(s.file+ReportSuffix, text, 0o666))
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// Enabled reports whether this program was built and started by the explorer.
func Enabled() bool { return session.file != "" }

// OrdersOnly reports whether a test may leave out its large inputs, as another
// process runs them: one without the race detector, or the first of a batch.
func OrdersOnly() bool { return Race || session.Batch > 0 }

// newSchedule returns the schedule for a call of Run. Outside Explore that has
// the usual order, or the plan's.
func (s *state) newSchedule() *Schedule {
	if s.latest, s.next = s.next, nil; s.latest == nil {
		s.parts++
		if s.Batch == 0 { // the others would only repeat it
			s.report.Schedules++
		}
		s.latest = &Schedule{plan: Plan{Part: s.parts}, strategy: &follower{}}
		if s.Plan != nil && s.Plan.Part == s.parts {
			s.latest.strategy = &follower{s.Plan.Choices, s.Pause}
		}
	}
	return s.latest
}

var (
	headerPattern  = regexp.MustCompile(`^goroutine \d+ [^[]*\[([^],]+).*synctest bubble`)
	blockedPattern = regexp.MustCompile(`^(IO wait|chan |select|sync\.)`)
)

// watch ends the process if a schedule stops making steps: a goroutine then
// waits for something that the bubble cannot see, or is lost in a library.
// This is the only use of real time, and it gives no verdict.
func (s *state) watch() {
	const look, blockedLooks, busyLooks = 100 * time.Millisecond, 10, 200
	var steps int64
	for still := 0; ; time.Sleep(look) {
		schedule, before := active, steps
		if steps, still = s.steps.Load(), still+1; schedule == nil || steps != before {
			still = 0
		}
		if still == 0 || still%blockedLooks != 0 {
			continue
		}
		fault, busy, network := &Fault{Kind: Uncontrolled}, false, false
		buf := make([]byte, 16<<20)
		for stack := range strings.SplitSeq(string(buf[:runtime.Stack(buf, true)]), "\n\n") {
			switch header := headerPattern.FindStringSubmatch(stack); {
			case header == nil || strings.Contains(header[1], "(durable)"):
			case !blockedPattern.MatchString(header[1]):
				busy, fault.Stack = true, cmp.Or(fault.Stack, stack)
			case !network: // a busy goroutine may yet free a lock, but a socket stays outside
				network, fault.Stack = header[1] == "IO wait", stack
				fault.Text = "It waits (" + header[1] + ") for something outside the explorer's control, such as a socket, a library's lock, or a channel made before the test began."
			}
		}
		if busy && !network || fault.Text == "" {
			if still < busyLooks {
				continue
			}
			fault.Text = "It has spent 20 seconds in a call that is outside the explorer's control."
		}
		if schedule.last != nil {
			fault.Site = schedule.last.site
		}
		s.report.Fault = fault
		s.write()
		os.Exit(2)
	}
}
