package explain

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// weigh marks the rows that matter: what an interrupted goroutine had just done
// and does next, what others did to the same things meanwhile, and the end.
func weigh(rows []row, endMatters bool) {
	raise := func(i, weight int) { rows[i].weight = max(rows[i].weight, weight) }
	// along raises the nearest rows of one goroutine in one direction, each less
	// than the last, and returns their indexes.
	along := func(from, direction, who, weight int) (found []int) {
		for i := from; 0 <= i && i < len(rows) && weight > 0; i += direction {
			if (rows[i].who == who || who == 0) && (!rows[i].pause || who == 0) {
				raise(i, weight)
				found, weight = append(found, i), weight-14
			}
		}
		return found
	}
	if endMatters {
		along(len(rows)-1, -1, 0, 100)
	} else {
		along(len(rows)-1, -1, 0, 40)
	}
	latest := map[int]int{}
	for i, r := range rows {
		if latest[r.who] = i; len(r.notes) > 0 {
			raise(i, 35)
			if slices.Equal(r.notes, rows[len(rows)-1].notes) { // the first of two fetches
				raise(i, 97)
			}
		}
		if !r.pause {
			continue
		}
		raise(i, 200)
		before, after := along(i-1, -1, r.who, 99), along(i+1, 1, r.who, 98)
		if r.who == 0 {
			continue
		}
		things := subjects(r.place.Code)
		for _, j := range slices.Concat(before[:min(2, len(before))], after[:min(2, len(after))]) {
			things = append(things, subjects(rows[j].place.Code)...)
		}
		resumed := append(after, len(rows))[0]
		along(resumed-1, -1, 0, 66)
		for j := i + 1; j < resumed; j++ {
			// Of many such rows, the later ones are likelier to be the cause.
			if slices.ContainsFunc(subjects(rows[j].place.Code), func(s string) bool { return slices.Contains(things, s) }) {
				raise(j, 90-min(20, (resumed-j)/2))
			} else if len(rows[j].notes) > 0 {
				raise(j, 60)
			}
			if rows[j].ends && j+1 == resumed {
				along(j, -1, rows[j].who, 91) // why it ended
			}
		}
	}
	for who, i := range latest {
		if who > 0 && rows[i].waits {
			along(i, -1, who, 65)
		}
	}
	if slices.ContainsFunc(rows, func(r row) bool { return r.place.inTest() }) {
		weighForTest(rows)
	}
}

// weighForTest puts the program's lines before its test's. With no notes of
// fetches to go by, it looks at how each goroutine's latest turns in it ended.
func weighForTest(rows []row) {
	weight := 96
	for i := len(rows) - 2; i >= 0; i-- {
		r := &rows[i]
		switch next := rows[i+1]; {
		case r.pause || r.who == 0:
		case r.place.inTest():
			r.weight -= 35
		case next.who != r.who || next.place.inTest(): // a turn ends here
			for j := i; j >= max(0, i-3) && rows[j].who == r.who && !rows[j].place.inTest(); j-- {
				rows[j].weight = max(rows[j].weight, weight-2*(i-j))
			}
			weight -= 6
		}
	}
}

var namePattern = regexp.MustCompile(`[\pL_][\pL\d_.]*\(?`)

// subjects returns what a line of code is about: q.mu for q.mu.Lock().
func subjects(code string) (names []string) {
	code, _, _ = strings.Cut(code, "//")
	for _, name := range namePattern.FindAllString(code, -1) {
		if strings.HasSuffix(name, "(") {
			name = name[:max(0, strings.LastIndex(name, "."))]
		}
		if len(name) > 1 && !token.IsKeyword(name) && !slices.Contains(commonNames, name) {
			names = append(names, name)
		}
	}
	return names
}

var commonNames = strings.Fields("nil true false err ok ctx job url link links page page.Links")
