package main

import (
	"io"
	"strings"

	"example.com/spiderlab/benchmarks/internal/report"
	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/kit/timeline/page"
)

// writeHTML writes the page that replays the crawls that the tables show.
func writeHTML(w io.Writer, races []*race) error {
	var cards []page.Race
	for _, r := range races {
		cards = append(cards, r.forPage())
	}
	return page.WriteRaces(w, cards)
}

// forPage gives the page what the race's table says.
func (r *race) forPage() page.Race {
	card := page.Race{
		Title: r.Site, About: cli.Plural(r.Pages, "page") + ", " + cli.Plural(r.Workers, "worker"),
		Verdict: r.Why, Key: winKey + "   " + wrongKey,
	}
	for _, res := range r.Results {
		row := page.Row{
			Lesson: res.Lesson, Result: strings.TrimSpace(res.timeCell()), SpeedUp: res.speedUpCell(),
			Wins: res.Wins, Wrong: !res.correct(), Run: res.Run,
		}
		if res.Error != "" {
			row.Result, row.Error = report.FirstLine(res.Error), report.WrapError(res.Lesson, res.Error)
		}
		card.Rows = append(card.Rows, row)
	}
	return card
}
