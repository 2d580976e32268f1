package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"reflect"

	_ "modernc.org/sqlite" // the driver

	"example.com/spiderlab/fakeserver/films"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/cli"
)

func filmTrack(o site.Options) *track {
	catalogue := films.New(o)
	return &track{
		name:  films.Name,
		about: fmt.Sprintf("%s on %s, %v each, saved to SQLite", cli.Plural(catalogue.Films, "film"), cli.Plural(o.Pages, "page"), o.Latency),
		job:   scraping, start: "/", pages: o.Pages,
		serve: func() (http.Handler, func() (int, int)) {
			server := films.New(o)
			return server, func() (int, int) { return server.Stats().Pages, server.Stats().Requests }
		},
		verify: func(file, origin string) error { return verifyRows(file, origin, catalogue) },
	}
}

// verifyRows checks that the table holds exactly the catalogue's films. Tables
// that pass therefore have the same rows.
func verifyRows(file, origin string, catalogue *films.Catalogue) error {
	want := map[string]films.Film{}
	for id := 1; id <= catalogue.Films; id++ {
		f := catalogue.Film(id)
		f.ID, f.Cast, f.Plot = 0, nil, "" // no spider reads these
		want[fmt.Sprint(origin, "/film/", id)] = f
	}

	db, err := sql.Open("sqlite", "file:"+url.PathEscape(file)+"?mode=ro")
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.Query("SELECT url, title, year, rating, director, minutes, genres FROM films")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var got films.Film
		var page string
		var genres []byte
		if err := rows.Scan(&page, &got.Title, &got.Year, &got.Rating, &got.Director, &got.Minutes, &genres); err != nil {
			return err
		}
		if json.Unmarshal(genres, &got.Genres) != nil || !reflect.DeepEqual(got, want[page]) {
			return fmt.Errorf("a wrong or repeated row for %s", page)
		}
		delete(want, page)
	}
	if err := rows.Err(); err != nil || len(want) == 0 {
		return err
	}
	return fmt.Errorf("%s missing", cli.Plural(len(want), "row"))
}
