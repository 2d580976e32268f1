package picture

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/chart"
)

const (
	textWidth   = cli.Width - 1 // some terminals wrap a line that fills every column
	textHeight  = 22            // leaves room for the command and the next prompt
	textLabel   = 16
	textColumns = textWidth - textLabel
)

// The glyphs tell the cells apart without colour. The colours are ANSI codes.
var glyphs = [cellKinds]struct{ text, color string }{
	waiting:    {"═", "34"},
	parsing:    {"█", "33"},
	saving:     {"▒", "32"},
	briefWait:  {"-", "34"},
	briefParse: {"|", "33"},
	briefSave:  {":", "32"},
	answered:   {"╡", "34"},
	failed:     {"x", "1;31"},
	repeated:   {"2", "1;35"},
	idle:       {"·", "2"},
	blank:      {" ", ""},
}

// WriteText draws the run on one screen of 80 columns and 24 lines.
func WriteText(w io.Writer, r *timeline.Run, color bool) error {
	c, s := chart.New(r), &r.Summary
	t := terminal{Chart: c, color: color}

	head := wrap(fmt.Sprintf("%s on %s: %s", cli.Clip(s.Lesson, 30), cli.Clip(s.Site, 40), c.Outcome()))
	if s.Stopped != "" {
		head = append(head, wrap("Stopped early: "+cli.Clip(s.Stopped, 120))...)
	}
	foot := slices.Concat(t.stageLines(), urlLine("Fetched again", c.Repeated()), urlLine("Found but never fetched", c.Missed()))
	foot = append(foot, wrap(fmt.Sprintf("Took %s; all waits %s; peak %s, %s.",
		c.Timing(), chart.Duration(s.Latency), cli.Plural(s.PeakInFlight, "request"), cli.Plural(s.PeakGoroutines, "goroutine")))...)
	for _, line := range wrap(c.Diagnose().Sentence) {
		foot = append(foot, t.paint(line, "1"))
	}
	var picture []string
	if len(c.Bands) > 0 {
		for i, rows := range shareRows(c.Bands, textHeight-len(head)-len(foot)-2) {
			picture = append(picture, t.band(c.Bands[i], rows)...)
		}
		picture = append(picture, t.axis(), t.legend())
	}
	_, err := io.WriteString(w, strings.Join(slices.Concat(head, picture, foot), "\n")+"\n")
	return err
}

// shareRows gives each band its rows. The busiest bands get one for each lane,
// if that leaves enough; the others fold into what remains.
func shareRows(bands []*chart.Band, room int) []int {
	const mostFolded = 12
	rows := make([]int, len(bands))
	room -= len(bands)
	var folded []int
	for _, b := range slices.SortedStableFunc(slices.Values(bands), func(a, b *chart.Band) int { return cmp.Compare(b.Total(), a.Total()) }) {
		i := slices.Index(bands, b)
		rows[i] = 1
		if spare := room - 3*len(folded); b.Lanes == 1 || !b.PerPage && b.Lanes-1 <= spare {
			rows[i], room = b.Lanes, room-(b.Lanes-1)
		} else {
			folded = append(folded, i)
		}
	}
	for range mostFolded {
		for _, i := range folded {
			if room > 0 && (bands[i].PerPage || rows[i] < bands[i].Lanes-1) {
				rows[i]++
				room--
			}
		}
	}
	return rows
}

// A terminal draws a chart as lines of text.
type terminal struct {
	*chart.Chart
	color bool
	used  [cellKinds]bool // for the legend
}

func (t *terminal) band(b *chart.Band, rows int) (lines []string) {
	switch {
	case b.PerPage && rows >= 6:
		// A cascade, in which each goroutine has its short life, over a profile.
		cascade := min(b.Lanes, rows-4)
		for row, cells := range laneCells(t.Chart, b, cascade, textColumns) {
			label := ""
			if row < 2 {
				label = []string{b.Name(), "one per page"}[row]
			}
			lines = append(lines, t.row(label, cells))
		}
		return append(lines, t.profile(b, "at once", 4)...)
	case b.PerPage || rows < b.Lanes:
		return t.profile(b, b.Name(), rows)
	}
	for row, cells := range laneCells(t.Chart, b, rows, textColumns) {
		lines = append(lines, t.row(b.LaneName(row), cells))
	}
	return lines
}

func (t *terminal) profile(b *chart.Band, name string, rows int) (lines []string) {
	cells, top := profileCells(t.Chart, b, rows, textColumns)
	if top < rows { // or one goroutine would look like several
		return t.profile(b, name, top)
	}
	for row := range rows {
		label := "│"
		switch {
		case row == 0 && name != b.Name():
			label = "~" + cli.Number(top) + " " + name + "┐"
		case row == 0:
			label = name + "┐"
		case row == rows-1:
			label = "0┘"
		}
		if rows == 1 {
			label = strings.TrimSuffix(label, "┐")
		}
		lines = append(lines, t.row(label, cells[row]))
	}
	return lines
}

func (t *terminal) row(label string, cells []cell) string {
	if utf8.RuneCountInString(label) >= textLabel {
		label = strings.ReplaceAll(label, ",", "")
	}
	var line strings.Builder
	fmt.Fprintf(&line, "%*s ", textLabel-1, cli.Clip(label, textLabel-1))
	for x, n := range stretches(cells) {
		glyph := glyphs[cells[x]]
		t.used[cells[x]] = true
		line.WriteString(t.paint(strings.Repeat(glyph.text, n), glyph.color))
	}
	return strings.TrimRight(line.String(), " ")
}

func (t *terminal) paint(text, color string) string {
	if !t.color || color == "" {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func (t *terminal) axis() string {
	line := []rune(strings.Repeat("─", textColumns))
	for _, tick := range t.Ticks(7) {
		x := int(float64(tick) / float64(t.End) * textColumns)
		if label := []rune("┴" + chart.Duration(tick)); x+len(label) <= len(line) {
			copy(line[x:], label)
		}
	}
	return strings.Repeat(" ", textLabel) + string(line)
}

// legend explains the glyphs that the picture has used.
func (t *terminal) legend() string {
	var entries []string
	width := 0
	for _, kind := range []cell{waiting, parsing, saving, idle, briefWait, briefParse, briefSave, failed, repeated} {
		sample := ""
		if t.used[kind] {
			sample = glyphs[kind].text
		}
		if kind == waiting && t.used[answered] {
			sample += glyphs[answered].text
		}
		if sample != "" {
			entries = append(entries, t.paint(sample, glyphs[kind].color)+" "+cellNames[kind])
			width += utf8.RuneCountInString(sample) + len(cellNames[kind]) + 3
		}
	}
	line := strings.Join(entries, "  ")
	if width-2 > textWidth {
		return strings.NewReplacer(" short ", " ", "  ", " ").Replace(line)
	}
	return strings.Repeat(" ", min(textLabel, textWidth-(width-2))) + line
}

// stageLines gives each stage of a pipeline a line.
func (t *terminal) stageLines() (lines []string) {
	for _, stage := range t.Stages() {
		queue := t.Queued(stage.Step, 12)
		line := fmt.Sprintf("%-5s %4s busy  %-26s queue %s ~%s",
			stage.Step, chart.Percent(stage.Busy), stage.Throughput(), sparkline(queue), cli.Number(int(math.Round(chart.Mean(queue)))))
		if stage.Bottleneck {
			line += t.paint(" ◄ limit", "1")
		}
		lines = append(lines, line)
	}
	return lines
}

// urlLine names as many of urls as fit on a line, by their paths.
func urlLine(label string, urls []string) []string {
	var line, shown string
	for i, address := range urls {
		if u, err := url.Parse(address); err == nil {
			address = u.RequestURI()
		}
		shown += " " + cli.Plain(cli.Clip(address, 32))
		longer := label + ":" + shown
		if rest := len(urls) - i - 1; rest > 0 {
			longer += " and " + cli.Number(rest) + " more"
		}
		if utf8.RuneCountInString(longer) > textWidth {
			break
		}
		line = longer
	}
	if line == "" {
		return nil
	}
	return []string{line}
}

func sparkline(levels []float64) string {
	bars := []rune("_▁▂▃▄▅▆▇█")
	top := max(slices.Max(levels), 8) // a queue of one must not look like a flood
	line := make([]rune, len(levels))
	for i, level := range levels {
		line[i] = bars[int(math.Round(level/top*8))]
	}
	return string(line)
}

func wrap(text string) []string {
	return strings.Split(strings.TrimSuffix(cli.Wrap(text, "", ""), "\n"), "\n")
}
