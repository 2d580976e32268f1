package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/films"
	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/proc"
)

// TestMain lets the test's own program play a contender, with the fault that
// PEER_FAULT names.
func TestMain(m *testing.M) {
	fault := os.Getenv("PEER_FAULT")
	if fault == "" {
		m.Run()
		return
	}
	start, _ := url.Parse(os.Args[1])
	var records string
	visit := func(ref string) (page []byte) {
		link, _ := start.Parse(ref)
		if resp, err := http.Get(link.String()); err == nil {
			defer resp.Body.Close()
			page, _ = io.ReadAll(resp.Body)
			records += fmt.Sprintf(`{"url":%q,"status":%d,"title":""}`+"\n", link, resp.StatusCode)
		}
		return page
	}
	for _, href := range hrefs(visit("")) {
		if fault == "strays" || fault != "lazy" && !strings.Contains(href, "//") {
			visit(href)
		}
	}
	if fault == "forgets" {
		records = ""
	}
	_ = os.WriteFile(os.Args[2], []byte(records), 0o600)
}

func TestTrialAdmitsOnlyThoseThatDoTheJob(t *testing.T) {
	for fault, want := range map[string]string{
		"none": "<nil>", "strays": "it followed a link to another host", "lazy": "missed 1 page", "forgets": "saved only 0 pages",
	} {
		c := contender{role: rival, command: func(url, out string) proc.Command {
			return proc.Command{Args: []string{os.Args[0], url, out}, Env: []string{"PEER_FAULT=" + fault, "GORACE=atexit_sleep_ms=0"}}
		}}
		assert.Equal(t, want, fmt.Sprint(c.try(t.Context(), t.TempDir())), fault)
	}
}

func TestFolder(t *testing.T) {
	f, err := readFolder(fstest.MapFS{
		"index.html":     {Data: []byte(`<a id=x href="a/#top"></a><a href="//localhost/far.html"></a><a href=gone.html></a><a href=s.css></a>`)},
		"a/index.html":   {Data: []byte(`<A HREF="../two%20words.html"></a><a href="/"></a>`)},
		"two words.html": {Data: []byte("two")},
		"far.html":       {Data: []byte("no link on this site leads here")},
		"s.css":          {Data: []byte("p{}")},
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"a/index.html", "index.html", "two words.html"}, slices.Sorted(maps.Keys(f.pages)))

	handler, counts := f.track("").serve()
	for path, want := range map[string]int{"/index.html": 200, "/": 200, "/a/": 200, "/s.css": 200, "/gone.html": 404} {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		assert.Equal(t, want, w.Code, path)
	}
	pages, requests := counts()
	assert.Equal(t, [2]int{2, 5}, [2]int{pages, requests})
}

func TestVerifyRows(t *testing.T) {
	catalogue := films.New(site.Options{Pages: 3})
	for change, want := range map[string]string{
		"SELECT 1":                                    "<nil>",
		"DELETE FROM films WHERE rowid = 1":           "1 row missing",
		"UPDATE films SET rating = 0 WHERE rowid = 2": "a wrong or repeated row for /film/2",
		"INSERT INTO films SELECT * FROM films":       "a wrong or repeated row for /film/1",
	} {
		file := filepath.Join(t.TempDir(), "out")
		db, err := sql.Open("sqlite", file)
		require.NoError(t, err)
		_, err = db.Exec("PRAGMA synchronous = OFF; CREATE TABLE films (url, title, year, rating, director, minutes, genres)")
		require.NoError(t, err)
		for id := 1; id <= catalogue.Films; id++ {
			f := catalogue.Film(id)
			genres, err := json.Marshal(f.Genres)
			require.NoError(t, err)
			_, err = db.Exec("INSERT INTO films VALUES (?, ?, ?, ?, ?, ?, ?)", fmt.Sprint("/film/", id), f.Title, f.Year, f.Rating, f.Director, f.Minutes, genres)
			require.NoError(t, err)
		}
		_, err = db.Exec(change)
		require.NoError(t, errors.Join(err, db.Close()))
		assert.Equal(t, want, fmt.Sprint(verifyRows(file, "", catalogue)), change)
	}
}

func TestVerifySignatures(t *testing.T) {
	f, err := readFolder(fstest.MapFS{"index.html": {Data: []byte(`<dt class="sig sig-object py" id="f"><b>f</b>() -&gt; int</dt>`)}})
	require.NoError(t, err)
	const right = `{"URL":"/index.html","Name":"f","Text":"f()  -> int"}` + "\n"
	for records, want := range map[string]string{
		right: "<nil>", "": "1 signature missing", right + right: "a wrong or repeated record for f",
		strings.Replace(right, "int", "str", 1): "a wrong or repeated record for f",
	} {
		file := filepath.Join(t.TempDir(), "out")
		require.NoError(t, os.WriteFile(file, []byte(records), 0o666))
		assert.Equal(t, want, fmt.Sprint(f.signatureTrack().verify(file, "")))
	}
}

func TestTheFastestRivalDidTheWholeJob(t *testing.T) {
	took := func(seconds time.Duration, err error) run {
		return run{Usage: proc.Usage{Wall: seconds * time.Second}, err: err}
	}
	r := race{Results: []*result{
		summarize(contender{name: "05", role: lesson}, []run{took(9, nil), took(2, nil), took(1, nil)}),
		summarize(contender{name: "slow", role: rival}, []run{took(8, nil)}),
		summarize(contender{name: "fast", role: rival}, []run{took(6, nil)}),
		summarize(contender{name: "sloppy", role: rival}, []run{took(1, errors.New("missed 5 pages")), took(2, nil), took(3, nil)}),
		summarize(contender{name: "wget2", role: yardstick}, []run{took(1, nil)}),
	}}
	r.compare()
	assert.Equal(t, "fast", r.Rival)
	assert.InDelta(t, 3, r.Results[0].Speed, 1e-9)
	assert.Zero(t, r.Results[3].Speed)
	assert.Contains(t, strings.Join(strings.Fields(r.table(64)), " "), "sloppy did not do the whole job: missed 5 pages.")
}
