package explain

import (
	"fmt"
	"slices"
	"strings"

	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/internal/cli"
)

// Choices lists each goroutine of a paused schedule with its next line, or what
// it waits for, and then what else could happen. It marks the suggested one.
func (s Story) Choices(suggested sched.Choice) string {
	var text strings.Builder
	line := func(marked bool, key, rest string) {
		mark := " "
		if marked {
			mark = ">"
		}
		text.WriteString(cut(fmt.Sprintf("%s %-4s %s", mark, key, rest), cli.Width) + "\n")
	}
	for _, g := range s.Goroutines {
		place, doing := s.Place(g.Site), "can go"
		if !g.Ready {
			doing = s.Doing(g)
		}
		line(g.Number == suggested.Who, fmt.Sprint(g.Number), fmt.Sprintf("%-23s %s  %s", doing, place, place.Code))
		if site := s.Sites[g.Site]; g.Ready && len(site.Cases) > 1 {
			for i, at := range site.Cases {
				line(false, fmt.Sprintf("%d%c", g.Number, 'a'+i), fmt.Sprintf("%-25s %s", "", s.At(site.File, at).Code))
			}
		}
	}
	for _, who := range s.Others {
		key := "t"
		if who == sched.Cancel {
			key = "c"
		}
		mayBeTimed := func(g sched.Goroutine) bool { return !g.Ready && g.WaitsFor == "" }
		if who == sched.HoldUp && who != suggested.Who && !slices.ContainsFunc(s.Goroutines, mayBeTimed) {
			continue
		}
		line(who == suggested.Who, key, Event(who))
	}
	return text.String()
}
