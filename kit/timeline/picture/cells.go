// Package picture draws a run as text for a terminal, or as an SVG image.
package picture

import (
	"iter"
	"math"
	"slices"
	"time"

	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/chart"
)

// A cell is what a picture shows of one row during one slice of time. The text
// draws it as a character, and the SVG as a pixel.
type cell uint8

const (
	waiting cell = iota // these three are the Steps
	parsing
	saving
	failed    // waiting, for a fetch that fails
	repeated  // waiting, for a page that was fetched before
	briefWait // in a cell that is mostly idle
	briefParse
	briefSave
	answered // waiting, and a fetch ends here
	idle
	blank // no goroutine is there
	cellKinds
)

// cellNames are for the legends.
var cellNames = [cellKinds]string{
	waiting: "waiting", parsing: "parsing", saving: "saving", failed: "failed", repeated: "again", idle: "idle",
	briefWait: "short wait", briefParse: "short parse", briefSave: "short save",
}

// A mix says how many goroutines were in each of the first five kinds of cell.
type mix [repeated + 1]float64

func (m mix) sum() float64 { return m[waiting] + m[parsing] + m[saving] + m[failed] + m[repeated] }

func (m mix) most() cell { return cell(slices.Index(m[:], slices.Max(m[:]))) }

// faint returns the cell for a mix that is too small to fill one.
func (m mix) faint(b *chart.Band) cell {
	switch {
	case m.sum() > 0:
		return [...]cell{briefWait, briefParse, briefSave, failed, repeated}[m.most()]
	case b.PerPage:
		return blank
	}
	return idle
}

// mixes returns what a band did, by row and column. If there are fewer rows
// than lanes, neighbours share a row.
func mixes(c *chart.Chart, b *chart.Band, rows, columns int) [][]mix {
	sums := make([][len(mix{})]chart.Series, rows)
	for row := range sums {
		for kind := range sums[row] {
			sums[row][kind] = c.NewSeries(columns)
		}
	}
	least := 1 + c.End/1e6 // a step shows even if the clock did not move
	c.EachSpan(b, func(page *timeline.Page, step timeline.Step, span timeline.Span, l *chart.Lane) {
		kind := cell(step)
		if step == timeline.Fetch && page.Repeat {
			kind = repeated
		} else if step == timeline.Fetch && page.Failed {
			kind = failed
		}
		start := min(span.Start, c.End-least)
		sums[rowOf(b, l, rows)][kind].Add(start, max(span.End, start+least))
	})
	grid := make([][]mix, rows)
	for row := range grid {
		grid[row] = make([]mix, columns)
		for kind, s := range sums[row] {
			for x, level := range s.Levels() {
				grid[row][x][kind] = level
			}
		}
	}
	return grid
}

func rowOf(b *chart.Band, l *chart.Lane, rows int) int {
	return int(int64(l.Row) * int64(rows) / int64(b.Lanes))
}

// laneCells draws a band's lanes. A cell shows the step that took most of it.
func laneCells(c *chart.Chart, b *chart.Band, rows, columns int) [][]cell {
	cells := make([][]cell, rows)
	for row, line := range mixes(c, b, rows, columns) {
		for _, m := range line {
			kind := m.faint(b)
			if m.sum() >= 0.5 || m.sum() > 0 && b.PerPage {
				kind = m.most()
			}
			cells[row] = append(cells[row], kind)
		}
	}

	// Mark where fetches end, unless the marks would be all there is to see.
	if b.PerPage || b.Count[timeline.Fetch] == 0 || b.Busy[timeline.Fetch]/time.Duration(b.Count[timeline.Fetch]) < 3*c.End/time.Duration(columns) {
		return cells
	}
	c.EachSpan(b, func(_ *timeline.Page, step timeline.Step, span timeline.Span, l *chart.Lane) {
		x := min(int(float64(span.End)/float64(c.End)*float64(columns)), columns-1)
		if at := &cells[rowOf(b, l, rows)][x]; step == timeline.Fetch && (*at == waiting || *at == briefWait) {
			*at = answered
		}
	})
	return cells
}

// profileCells folds a band's lanes into columns, each as high as the number of
// goroutines then in a step. A full column stands for top of them.
func profileCells(c *chart.Chart, b *chart.Band, rows, columns int) (cells [][]cell, top int) {
	line := mixes(c, b, 1, columns)[0]
	top = b.Lanes
	if b.PerPage {
		top = 1
		for _, m := range line {
			top = max(top, int(math.Round(m.sum())))
		}
	}
	cells = make([][]cell, rows)
	for row := range cells {
		for _, m := range line {
			kind := mix{}.faint(b)
			if row == rows-1 {
				kind = m.faint(b)
			}
			height := (float64(rows-row) - 0.5) / float64(rows) * float64(top)
			for layer, level := range m {
				height -= level
				if height <= 0 {
					kind = cell(layer)
					break
				}
			}
			cells[row] = append(cells[row], kind)
		}
	}
	return cells, top
}

// stretches yields the start and length of each stretch of equal cells.
func stretches(row []cell) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for x, end := 0, 0; x < len(row); x = end {
			for end < len(row) && row[end] == row[x] {
				end++
			}
			if !yield(x, end-x) {
				return
			}
		}
	}
}
