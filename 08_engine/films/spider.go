package main

import (
	"errors"
	"strconv"

	"example.com/spiderlab/08_engine/engine"
)

// A Film is an item, and a row of the table.
type Film struct {
	URL      string   `json:"url"`
	Title    string   `json:"title"`
	Year     int      `json:"year"`
	Rating   float64  `json:"rating"`
	Director string   `json:"director"`
	Minutes  int      `json:"minutes"`
	Genres   []string `json:"genres"`
}

// index reads a page of the list. Only here is a film's rating shown.
func index(page *engine.Page[Film]) error {
	for link := range page.CSS(".pager a").All() {
		page.Follow(link.Attr("href"), index)
	}
	var errs error // one odd row must not cost the rest
	for row := range page.CSS("li.film").All() {
		rating, err := strconv.ParseFloat(row.CSS(".rating").Text(), 64)
		if err != nil {
			errs = errors.Join(errs, err)
			continue
		}
		page.Follow(row.CSS("a").Attr("href"), Film{Rating: rating}.detail)
	}
	return errs
}

// detail completes a film from its own page.
func (f Film) detail(page *engine.Page[Film]) (err error) {
	f.URL = page.URL
	f.Title = page.CSS("h1").Text()
	f.Director = page.XPath("//dt[.='Director']/following-sibling::dd[1]").Text()
	f.Genres = page.CSS(".genres li").Texts()
	if f.Year, err = strconv.Atoi(page.CSS(".year").Text()); err != nil {
		return err
	}
	if f.Minutes, err = strconv.Atoi(page.CSS(".minutes").Text()); err != nil {
		return err
	}
	page.Yield(f)
	return nil
}
