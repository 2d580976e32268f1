//go:build slow && linux

package chromium

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/08_engine/engine"
)

// crawl renders the paths of a site, except /plain, and returns each page's text.
func crawl(t *testing.T, site http.Handler, o Options, paths ...string) (texts []string, err error) {
	server := httptest.NewServer(site)
	defer server.Close()
	tmp, err := os.MkdirTemp("", "") //nolint:usetesting // t.TempDir's path is too long for the browser's socket
	require.NoError(t, err)
	t.Setenv("TMPDIR", tmp)

	o.Flags = []string{"--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"}
	render, err := Render(engine.Deny("/plain"), o)
	require.NoError(t, err)
	spider := engine.Spider[string]{Middleware: []engine.Middleware{render}, Parsers: 1, Retries: new(0), Report: func(engine.Failure) {}}
	spider.Parse = func(page *engine.Page[string]) error {
		texts = append(texts, page.CSS("body").Text())
		return nil
	}
	for _, path := range paths {
		spider.Start = append(spider.Start, engine.Request{URL: server.URL + path})
	}
	_, err = spider.Run(t.Context())

	assert.Eventually(t, func() bool { return !running(tmp) }, time.Minute, 10*time.Millisecond, "a process is left")
	assert.NoError(t, os.Remove(tmp), "files are left")
	return texts, err
}

// running reports whether any process has dir in its command line.
func running(dir string) bool {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	return slices.ContainsFunc(files, func(file string) bool {
		line, _ := os.ReadFile(file)
		return bytes.Contains(line, []byte(dir))
	})
}

func TestRendersChosenPagesAFewAtOnce(t *testing.T) {
	site := http.NewServeMux()
	site.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=iso-8859-1")
		fmt.Fprint(w, `<body>empty<script>fetch("/data").then(r => r.text()).then(text => document.body.textContent = text)</script>`)
	})
	site.HandleFunc("/data", func(w http.ResponseWriter, _ *http.Request) {
		profiles, _ := filepath.Glob(filepath.Join(os.TempDir(), "browser*"))
		fmt.Fprint(w, "café for ", len(profiles))
	})
	texts, err := crawl(t, site, Options{AtOnce: 1, Timeout: 5 * time.Minute}, "/1", "/2", "/plain")
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"café for 1", "café for 1", "empty"}, texts)
}

func TestAScriptThatNeverEnds(t *testing.T) {
	site := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<body><script>for (;;) {}</script>") })
	_, err := crawl(t, site, Options{Timeout: 3 * time.Second}, "/")
	assert.ErrorContains(t, err, "the browser: timeout after 3s")
}

func TestAPageThatFailsOnlyInTheBrowser(t *testing.T) {
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Accept") != "*/*" {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, "<body>")
	})
	texts, err := crawl(t, site, Options{Timeout: 5 * time.Minute}, "/")
	require.ErrorContains(t, err, "the browser")
	assert.Empty(t, texts)
}
