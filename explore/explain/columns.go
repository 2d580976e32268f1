package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/spiderlab/explore/sched"
	"example.com/spiderlab/internal/cli"
)

// A row is a line of the picture: a goroutine's step, or something that befell them all.
type row struct {
	who    int // 0 for all
	place  Place
	text   string // in place of code
	notes  []string
	ends   bool
	waits  bool
	pause  bool // the goroutine is interrupted before place
	weight int  // how much it matters
}

// Event says what a step that is no goroutine's does.
func Event(who int) string {
	return map[int]string{
		sched.Clock:  "time passes",
		sched.HoldUp: "the machine is busy, and time passes",
		sched.Cancel: "ctx is cancelled",
	}[who]
}

// rows turns steps into rows. Steps on one line share a row, and so do a select
// and the case that it takes at once.
func (s Story) rows() (rows []row) {
	previous := 0 // the goroutine that ran last
	for i, step := range s.Steps {
		last := i == len(s.Steps)-1
		if step.Interrupted > 0 {
			rows = append(rows, row{who: previous, place: s.Place(step.Interrupted), pause: true})
			if n := len(rows) - 2; n >= 0 && rows[n].place == rows[n+1].place {
				rows[n+1].text = "in the middle of"
				if s.Sites[step.Interrupted].Write {
					rows[n].notes = append(rows[n].notes, "reads")
				}
			}
		}
		if step.Who < 0 {
			if step.Who != sched.Clock || !last || s.Fault.Kind == sched.Paused {
				rows = append(rows, row{text: Event(step.Who), notes: step.Notes, pause: step.Forced})
			}
			continue
		}
		previous = step.Who
		next := row{who: step.Who, place: s.Place(step.Site), notes: step.Notes, ends: step.Ends, waits: step.Blocks}
		if next.waits && next.place.startsSubtest() {
			continue
		}
		if s.Sites[step.Site].Write && i > 0 && s.Steps[i-1].Who != step.Who {
			next.notes = append(next.notes, "writes")
		}
		if last && (s.Fault.Kind == sched.Panic || s.Fault.Kind == sched.Assertion) {
			next.notes, next.ends, next.waits = []string{"here"}, false, false
			next.place = cmp.Or(s.inStack(s.Fault.Stack), next.place)
		}
		if n := len(rows) - 1; n >= 0 && rows[n].who == next.who && !rows[n].pause &&
			(rows[n].place == next.place || rows[n].place.Code == "select {" && !rows[n].waits) {
			next.notes = slices.Concat(rows[n].notes, next.notes)
			rows = rows[:n]
		}
		rows = append(rows, next)
	}
	return rows
}

// Columns draws the steps in about so many lines, with a column for each goroutine.
func (s Story) Columns(lines int) string {
	rows := s.rows()
	if len(rows) > lines {
		// Where a job is found wanting only at its end, the end shows little.
		final := rows[len(rows)-1]
		weigh(rows, s.Fault.Kind != sched.Wrong || !final.ends)
	}
	byWeight := make([]int, len(rows))
	for i := range byWeight {
		byWeight[i] = len(rows) - 1 - i // of equals, the later
	}
	slices.SortStableFunc(byWeight, func(i, j int) int { return cmp.Compare(rows[j].weight, rows[i].weight) })
	shown := byWeight[:min(len(rows), lines)]
	slices.Sort(shown)
	key := "Lines are in " + mainFile(rows, shown) + "."
	if len(shown) < len(rows) {
		key += " ⋮ marks where steps are left out."
	}
	return draw(rows, shown) + cut(key, cli.Width) + "\n"
}

// Latest is like Columns, for the last so many lines.
func (s Story) Latest(lines int) string {
	rows := s.rows()
	var shown []int
	for i := max(0, len(rows)-lines); i < len(rows); i++ {
		shown = append(shown, i)
	}
	return draw(rows, shown)
}

// draw draws the rows at the given indexes.
func draw(rows []row, shown []int) string {
	var who []int
	for _, i := range shown {
		if r := rows[i]; r.who > 0 && !slices.Contains(who, r.who) {
			who = append(who, r.who)
		}
	}
	slices.Sort(who)
	// Each line has one entry, so a wide one can run on under the next column.
	gap := min(38, 40/max(1, len(who)-1))
	indent := func(n int) string { return strings.Repeat(" ", 2+gap*max(0, slices.Index(who, n))) }

	var text strings.Builder
	if gap > len("goroutine 00") {
		var head string
		for _, n := range who {
			head = fmt.Sprintf("%-*sgoroutine %d", len(indent(n)), head, n)
		}
		text.WriteString(head + "\n")
	}
	before, file := -1, mainFile(rows, shown)
	for _, i := range shown {
		r, start := rows[i], indent(rows[i].who)
		if gap <= len("goroutine 00") && r.who > 0 {
			start += fmt.Sprintf("g%d ", r.who)
		}
		if i > before+1 {
			start = "⋮" + start[1:]
		}
		text.WriteString(r.draw(start, file) + "\n")
		before = i
	}
	return text.String()
}

// mainFile returns the file that most of the rows shown are in, whose name goes without saying.
func mainFile(rows []row, shown []int) (file string) {
	counts := map[string]int{}
	for _, i := range shown {
		r := rows[i]
		if counts[r.place.File]++; r.who > 0 && (file == "" || counts[r.place.File] > counts[file]) {
			file = r.place.File
		}
	}
	return file
}

func (r row) draw(start, mainFile string) string {
	remarks := r.notes
	if r.who == 0 {
		return cut(start+"── "+strings.Join(append([]string{r.text}, remarks...), ", ")+" ──", cli.Width)
	}
	number := fmt.Sprint(r.place.Line)
	if r.place.File != mainFile {
		number = r.place.String()
	}
	switch {
	case r.place.Line == 0:
		number, r.place.Code = "", "(in a library)"
	case r.pause:
		return cut(start+"··· interrupted "+cmp.Or(r.text, "before")+" "+number, cli.Width)
	}
	if r.ends {
		remarks = append(remarks, "ends")
	} else if r.waits {
		remarks = append(remarks, "waits")
	}
	var remark string
	if remarks != nil {
		remark = cut(" ◄ "+strings.Join(remarks, ", "), 22)
	}
	return cut(fmt.Sprintf("%s%-3s %s", start, number, r.place.Code), cli.Width-len([]rune(remark))) + remark
}
