package picture

import (
	"bytes"
	"fmt"
	"html"
	"io"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/chart"
)

const (
	svgWidth   = 760
	svgLeft    = 112 // room for the labels
	svgColumns = 624
	svgLane    = 14  // the height of a lane that has its own label
	svgLanes   = 16  // more than so many fold
	svgFolded  = 120 // the most height for a band that folds
)

// The picture brings its own background, since an image cannot know the theme
// of the page around it, only that of the browser.
const svgStyle = `text{font:12px system-ui,sans-serif;fill:#59636e}.title{font-size:14px;fill:#1f2328}.back{fill:#fff;stroke:#d1d9e0}` +
	`.wait{fill:#5b9bd5}.parse{fill:#e08a00}.save{fill:#12805c}.failed{fill:#d1242f}.again{fill:#bf3989}.idle{fill:#818b98;opacity:.14}.brief{opacity:.55}` +
	`@media(prefers-color-scheme:dark){text{fill:#9198a1}.title{fill:#f0f6fc}.back{fill:#0d1117;stroke:#3d444d}` +
	`.wait{fill:#3f7fc4}.parse{fill:#ffb63d}.save{fill:#4fd6a0}.failed{fill:#ff6b6b}}`

// A cell with no class is left empty, as a gap between two fetches.
var svgClasses = [cellKinds]string{
	waiting: "wait", parsing: "parse", saving: "save", failed: "failed", repeated: "again", idle: "idle",
	briefWait: "wait brief", briefParse: "parse brief", briefSave: "save brief",
}

// WriteSVG draws the run as a small picture, for light and dark pages alike.
func WriteSVG(w io.Writer, r *timeline.Run) error {
	c, s := chart.New(r), &r.Summary
	p := &svg{y: 44}
	for _, b := range c.Bands {
		p.band(c, b)
		p.y += 8
	}
	for _, t := range c.Ticks(8) {
		x := svgLeft + int(float64(t)/float64(c.End)*svgColumns)
		fmt.Fprintf(p, `<path d="M%d %dv5" stroke="#818b98"/>`, x, p.y-6)
		p.text(x, p.y+12, "middle", chart.Duration(t))
	}
	p.y += 38
	p.legend()
	p.text(svgLeft+svgColumns, p.y, "end",
		fmt.Sprintf("peak %s, %s", cli.Plural(s.PeakInFlight, "request"), cli.Plural(s.PeakGoroutines, "goroutine")))

	lesson := escape(s.Lesson)
	rest := escape(fmt.Sprintf(" on %s: %s; took %s", cli.Clip(s.Site, 40), c.Outcome(), c.Timing()))
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>%s%s</title>
<style>%s</style>
<rect class="back" x=".5" y=".5" width="%d" height="%d" rx="6"/>
<text class="title" x="16" y="27"><tspan font-weight="600">%[3]s</tspan>%[4]s</text>
%[8]s</svg>
`, svgWidth, p.y+16, lesson, rest, svgStyle, svgWidth-1, p.y+15, p.Bytes())
	return err
}

func escape(text string) string { return html.EscapeString(cli.Plain(text)) }

// An svg is a picture being drawn from the top down.
type svg struct {
	bytes.Buffer
	y    int
	used [cellKinds]bool // for the legend
}

func (p *svg) band(c *chart.Chart, b *chart.Band) {
	if !b.PerPage && b.Lanes <= svgLanes {
		for row := range b.Lanes {
			p.label(row*svgLane, b.LaneName(row))
		}
		p.cells(laneCells(c, b, b.Lanes, svgColumns), svgLane, 3)
		return
	}
	p.label(0, b.Name())
	height := svgFolded
	if b.PerPage {
		p.label(svgLane, "one per page")
		rows := min(b.Lanes, svgFolded)
		p.cells(laneCells(c, b, rows, svgColumns), min(max(2, svgFolded/rows), svgLane), 0)
		p.y += 8
		height /= 3
	}
	cells, top := profileCells(c, b, height/2, svgColumns)
	if b.PerPage {
		p.label(0, "busy at once")
	}
	p.label(svgLane, "0 to "+cli.Number(top))
	p.cells(cells, 2, 0)
}

// cells draws rows of cells, as one path for each colour.
func (p *svg) cells(cells [][]cell, pitch, gap int) {
	var paths [cellKinds][]byte
	for _, row := range cells {
		for x, n := range stretches(row) {
			paths[row[x]] = fmt.Appendf(paths[row[x]], "M%d %dh%dv%dh-%[3]dz", svgLeft+x, p.y, n, pitch-gap)
		}
		p.y += pitch
	}
	for kind, class := range svgClasses {
		if d := paths[kind]; d != nil && class != "" {
			p.used[kind] = true
			fmt.Fprintf(p, "<path class=%q d=\"%s\"/>\n", class, d)
		}
	}
}

func (p *svg) legend() {
	x := svgLeft
	for _, kind := range []cell{waiting, parsing, saving, idle, failed, repeated} {
		if kind != failed && kind != repeated || p.used[kind] {
			fmt.Fprintf(p, `<path class=%q d="M%d %dh11v11h-11z"/>`, svgClasses[kind], x, p.y-10)
			p.text(x+16, p.y, "start", cellNames[kind])
			x += 74
		}
	}
}

func (p *svg) label(down int, text string) { p.text(svgLeft-8, p.y+down+10, "end", text) }

func (p *svg) text(x, y int, anchor, text string) {
	fmt.Fprintf(p, "<text x=\"%d\" y=\"%d\" text-anchor=%q>%s</text>\n", x, y, anchor, escape(text))
}
