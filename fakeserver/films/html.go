package films

import (
	"encoding/json"
	"fmt"
	"html"
	"strconv"
)

const (
	head = `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>%s</title>
<style>:root{color-scheme:light dark}body{font:18px/1.5 system-ui;max-width:42em;margin:2em auto;padding:0 1em}</style>
</head><body>
<header><a href="/">All films</a></header>
<main>
`
	foot = `</main>
<footer><p>Every film and person in this catalogue is <em>made up</em>.</p></footer>
</body></html>
`
	pagerReach = 5 // an index page links to so many on either side
)

func indexPath(number int) string {
	if number == 1 {
		return "/"
	}
	return "/page/" + strconv.Itoa(number)
}

func filmPath(id int) string { return "/film/" + strconv.Itoa(id) }

// appendIndex appends the index page with the given number, counted from 1.
func (c *Catalogue) appendIndex(b []byte, number int) []byte {
	b = fmt.Appendf(b, head+"<h1>%[1]s</h1>\n<ul class=\"films\">\n", fmt.Sprint("Films, page ", number))
	for id := (number-1)*perIndex + 1; id <= min(number*perIndex, c.Films); id++ {
		f := c.Film(id)
		b = fmt.Appendf(b, `<li class="film"><a href="%s">%s</a> <span class="rating">%.1f</span></li>`+"\n",
			filmPath(id), html.EscapeString(f.Title), f.Rating)
	}
	b = append(b, "</ul>\n<nav class=\"pager\">\n"...)
	for other := max(1, number-pagerReach); other <= min(c.indexes, number+pagerReach); other++ {
		b = fmt.Appendf(b, "<a href=\"%s\">%d</a>\n", indexPath(other), other)
	}
	if number < c.indexes {
		b = fmt.Appendf(b, "<a rel=\"next\" href=\"%s\">Next</a>\n", indexPath(number+1))
	}
	return append(b, "</nav>\n"+foot...)
}

// appendApp appends a list of the first films that is empty until its script has run.
func (c *Catalogue) appendApp(b []byte) []byte {
	titles := []string{}
	for id := 1; id <= min(perIndex, c.Films); id++ {
		titles = append(titles, c.Film(id).Title)
	}
	data, _ := json.Marshal(titles) // strings always marshal, and with < escaped
	return fmt.Appendf(b, head+`<h1>%[1]s</h1>
<ul class="films"></ul>
<script>
setTimeout(() => %s.forEach((title, i) => {
	const row = Object.assign(document.createElement("li"), {className: "film"})
	row.append(Object.assign(document.createElement("a"), {href: "/film/" + (i + 1), textContent: title}))
	document.querySelector(".films").append(row)
}), 100)
</script>
`+foot, "Films, drawn by JavaScript", data)
}

func appendDetail(b []byte, f Film) []byte {
	b = fmt.Appendf(b, head+`<h1>%[1]s</h1>
<dl>
<dt>Year</dt><dd class="year">%d</dd>
<dt>Director</dt><dd>%s</dd>
<dt>Length</dt><dd><span class="minutes">%d</span> minutes</dd>
</dl>
<p class="plot">%s</p>
`, html.EscapeString(f.Title), f.Year, html.EscapeString(f.Director), f.Minutes, html.EscapeString(f.Plot))
	b = appendList(b, "genres", f.Genres)
	b = appendList(b, "cast", f.Cast)
	return append(b, foot...)
}

func appendList(b []byte, name string, entries []string) []byte {
	b = fmt.Appendf(b, "<h2>The %s</h2>\n<ul class=\"%[1]s\">\n", name)
	for _, entry := range entries {
		b = append(b, "<li>"+html.EscapeString(entry)+"</li>\n"...)
	}
	return append(b, "</ul>\n"...)
}
