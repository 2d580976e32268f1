package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A standing is an exercise and its state.
type standing struct {
	*exercise
	state state
}

// list prints a line for each chapter or, given a chapter or "all", for each of its exercises.
func (c *course) list(ctx context.Context, chapter string, asJSON bool) error {
	var shown []standing
	done := 0
	for _, e := range exercises {
		_, topic, _ := strings.Cut(e.chapter, "_")
		if !slices.Contains([]string{"", "all", e.chapter, strings.TrimPrefix(e.chapter, "0"), topic}, chapter) {
			continue
		}
		s, err := c.state(ctx, e)
		if err != nil {
			return err
		}
		if shown = append(shown, standing{e, s}); s == passed {
			done++
		}
	}
	switch {
	case shown == nil:
		return usageError{fmt.Errorf("no exercise goes with a chapter %q: name one from the list, or all", chapter)}
	case asJSON:
		return c.listJSON(shown)
	case chapter == "":
		c.listChapters(shown)
	default:
		c.listExercises(shown)
	}
	c.printf("\n%d of %d passed.\n", done, len(shown))
	_, err := c.announceNext(ctx, nil)
	return err
}

// heading returns a chapter as it is called in a sentence.
func heading(chapter string) string {
	switch {
	case chapter == homework:
		return "your class"
	case strings.Contains(chapter, "_"):
		return "topics/" + chapter
	}
	return "chapter " + chapter
}

func (c *course) listChapters(all []standing) {
	for _, chapter := range chapters {
		var groups []string
		for _, s := range []state{passed, failed, unchecked, todo} {
			var ids []string
			for _, e := range all {
				if e.chapter == chapter && e.state == s {
					ids = append(ids, e.id())
				}
			}
			if ids != nil {
				groups = append(groups, fmt.Sprintf("%s: %s", s, strings.Join(ids, " ")))
			}
		}
		if groups != nil {
			c.printf("%-20s %s\n", heading(chapter), strings.Join(groups, "   "))
		}
	}
	c.printf("For their names and subjects: go run ./exercises list %s, or list all\n", all[0].chapter)
}

func (c *course) listExercises(all []standing) {
	for i, e := range all {
		if i == 0 || e.chapter != all[i-1].chapter {
			c.printf("%s\n", heading(e.chapter))
		}
		c.printf("  %-7s %-21s %-6s %s\n", e.state, e.name, e.kind, e.about)
	}
}

func (c *course) listJSON(all []standing) error {
	type row struct {
		Name   string `json:"name"`
		Passed bool   `json:"passed"`
		State  state  `json:"state"`
	}
	var rows []row
	for _, e := range all {
		rows = append(rows, row{e.name, e.state == passed, e.state})
	}
	slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.Name, b.Name) })
	return json.NewEncoder(c.out).Encode(rows)
}
