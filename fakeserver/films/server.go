package films

import (
	"cmp"
	"path"
	"strconv"
	"time"

	"example.com/spiderlab/fakeserver/site"
)

// Name is the catalogue's name for -site.
const Name = "films"

const (
	appPath        = "/app" // no page links to it
	perIndex       = 20
	defaultPages   = 1050 // 1,000 films
	defaultLatency = 20 * time.Millisecond
)

// A Catalogue serves the films. Its server numbers the index pages first, then
// the detail pages, and last the page that JavaScript draws.
type Catalogue struct {
	*site.Server
	Films int // how many there are

	indexes int
	seed    uint64
}

// New returns a catalogue of o.Pages linked pages, of which one in 21 is an
// index page. It takes no notice of o.Name.
func New(o site.Options) *Catalogue {
	o.Name, o.Pages = "default", cmp.Or(o.Pages, defaultPages)
	if o.Latency == site.OwnLatency {
		o.Latency = defaultLatency
	}
	indexes := (o.Pages + perIndex) / (perIndex + 1)
	films := o.Pages - indexes
	o.Pages++           // for appPath
	s, _ := site.New(o) // for its latencies; fails only for an unknown name
	s.Padding = 0
	c := &Catalogue{Server: site.NewServer(s), Films: films, indexes: indexes, seed: uint64(o.Seed)}
	c.Number, c.HTML = c.number, c.html
	return c
}

func (c *Catalogue) number(urlPath string) (n int, ok bool) {
	if urlPath == appPath {
		return c.indexes + c.Films, true
	}
	n, err := strconv.Atoi(path.Base(urlPath))
	if err != nil {
		n = 1 // "/" is index page 1
	}
	if urlPath == indexPath(n) {
		return n - 1, 1 <= n && n <= c.indexes
	}
	return c.indexes + n - 1, 1 <= n && n <= c.Films && urlPath == filmPath(n)
}

func (c *Catalogue) html(n int, _ site.Page) []byte {
	b := make([]byte, 0, 4096)
	if n < c.indexes {
		return c.appendIndex(b, n+1)
	}
	if n == c.indexes+c.Films {
		return c.appendApp(b)
	}
	return appendDetail(b, c.Film(n-c.indexes+1))
}
