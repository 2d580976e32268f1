package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"time"

	"example.com/spiderlab/fakeserver/films"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/cli"
)

// A job is what every contender does on a track.
type job int

const (
	crawling   job = iota // fetch each page once, read its title and links, and write a line of JSON
	scraping              // save the film catalogue to SQLite
	extracting            // write a line of JSON for each signature in Python's manual
)

// A track is a site to race on.
type track struct {
	name, about string
	job         job
	start       string        // the first page's path
	pages       int           // that a whole crawl asks for
	ideal       time.Duration // of a crawl that only waits; 0 if there is no waiting

	// serve returns a server that has seen nothing yet, and a function that reads its counts.
	serve func() (handler http.Handler, counts func() (pages, requests int))
	// verify checks the file that a contender wrote after crawling origin.
	verify func(file, origin string) error
}

var (
	siteNames = []string{"slow", "large", "python", "postgres", films.Name, signaturesName}

	debianDocs = map[string]struct{ dir, pkg string }{
		"python":       {"/usr/share/doc/python3.11/html", "python3.11-doc"},
		signaturesName: {"/usr/share/doc/python3.11/html", "python3.11-doc"},
		"postgres":     {"/usr/share/doc/postgresql-doc-15/html", "postgresql-doc-15"},
	}
)

// tracks returns the sites that the flags ask for, and a note for each one left out.
func (o *options) tracks() (tracks []*track, notes []string, err error) {
	names := o.sites
	if len(names) == 0 && len(o.dirs) == 0 {
		names = siteNames[:4]
	}
	for _, name := range names {
		var t *track
		switch name {
		case "slow":
			t, err = builtinTrack(name, o.adjust(2000, 50*time.Millisecond), o.workers)
		case "large":
			t, err = builtinTrack(name, o.adjust(20_000, 0), o.workers)
		case films.Name:
			t = filmTrack(o.adjust(10_500, 0))
		default:
			docs := debianDocs[name]
			if _, err := os.Stat(docs.dir); err != nil {
				notes = append(notes, fmt.Sprintf("Site %s is left out: install Debian's %s, or give any folder of pages with -dir.", name, docs.pkg))
				continue
			}
			t, err = folderTrack(name, docs.dir)
		}
		if err != nil {
			return nil, nil, err
		}
		tracks = append(tracks, t)
	}
	for _, dir := range o.dirs {
		t, err := folderTrack(dir, dir)
		if err != nil {
			return nil, nil, err
		}
		tracks = append(tracks, t)
	}
	return tracks, notes, nil
}

// adjust returns the options for a built-in site: these, unless -pages or -latency says otherwise.
func (o *options) adjust(pages int, latency time.Duration) site.Options {
	if cli.Given("latency") {
		latency = o.latency
	}
	return site.Options{Name: "large", Pages: cmp.Or(o.pages, pages), Latency: latency, Seed: 1}
}

func builtinTrack(name string, o site.Options, workers int) (*track, error) {
	s, err := site.New(o)
	if err != nil {
		return nil, err
	}
	return &track{
		name: name, about: fmt.Sprintf("%s of 8 KB and 20 links, %v each", cli.Plural(s.Pages, "page"), o.Latency),
		start: "/", pages: s.Pages, ideal: s.Ideal(workers),
		serve: func() (http.Handler, func() (int, int)) {
			server := site.NewServer(s)
			return server, func() (int, int) { return server.Stats().Pages, server.Stats().Requests }
		},
		verify: func(file, _ string) error { return verifyLines(file, s.Pages) },
	}, nil
}

func folderTrack(name, dir string) (*track, error) {
	f, err := readFolder(os.DirFS(dir))
	if err != nil {
		return nil, fmt.Errorf("the site in %q: %w", dir, err)
	}
	if name == signaturesName {
		return f.signatureTrack(), nil
	}
	return f.track(name), nil
}

func (f *folder) track(name string) *track {
	size := 0
	for _, page := range f.pages {
		size += len(page)
	}
	return &track{
		name: name, about: fmt.Sprintf("%s, %.1f MB in all", cli.Plural(len(f.pages), "real page"), float64(size)/1e6),
		start: "/index.html", pages: len(f.pages),
		serve: func() (http.Handler, func() (int, int)) {
			server := &folderServer{folder: f, asked: map[string]bool{}}
			return server, server.counts
		},
		verify: func(file, _ string) error { return verifyLines(file, len(f.pages)) },
	}
}

// verifyLines checks that a file of JSON Lines has a record for each page.
func verifyLines(file string, pages int) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	saved := map[string]bool{}
	for line := range bytes.Lines(text) {
		var record struct {
			URL    string
			Status int
			Title  *string
		}
		if json.Unmarshal(line, &record) == nil && record.Status == http.StatusOK && record.Title != nil {
			saved[record.URL] = true
		}
	}
	if len(saved) < pages {
		return fmt.Errorf("saved only %s", cli.Plural(len(saved), "page"))
	}
	return nil
}
