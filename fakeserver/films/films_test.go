package films

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/web"
)

const origin = "http://127.0.0.1"

func get(c *Catalogue, url string) web.Page {
	w := httptest.NewRecorder()
	c.ServeHTTP(w, httptest.NewRequest(http.MethodGet, url, nil))
	return web.Parse(&web.Response{URL: url, Status: w.Code, Header: w.Header(), Body: w.Body.Bytes()})
}

func TestLinksLeadToEveryPageAndNoOther(t *testing.T) {
	for _, pages := range []int{1, 2, 21, 22, 23, 42, 300} {
		c := New(site.Options{Pages: pages})
		seen := map[string]bool{origin + "/": true}
		for backlog := []string{origin + "/"}; len(backlog) > 0; backlog = backlog[1:] {
			page := get(c, backlog[0])
			require.Equal(t, http.StatusOK, page.Status, page.URL)
			for _, link := range page.Links {
				if !seen[link] {
					seen[link] = true
					backlog = append(backlog, link)
				}
			}
		}
		assert.Equal(t, site.Stats{Requests: pages, Pages: pages, PeakInFlight: 1}, c.Stats())
	}
}

func TestPaths(t *testing.T) {
	c := New(site.Options{Pages: 42})
	assert.Equal(t, c.Film(40).Title, get(c, origin+"/film/40").Title)
	assert.Equal(t, []string{origin + "/"}, get(c, origin+"/app").Links, "only its script links to films")
	for _, path := range []string{"/film/0", "/film/41", "/film/01", "/film/x", "/page/1", "/page/3", "/robots.txt"} {
		assert.Equal(t, http.StatusNotFound, get(c, origin+path).Status, path)
	}
}
