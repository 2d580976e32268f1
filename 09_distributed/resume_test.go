package main

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/09_distributed/queue"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/web"
)

func TestAResumeTriesAgainWhatMayPass(t *testing.T) {
	for name, where := range places(t) {
		t.Run(name, func(t *testing.T) {
			options = where
			var down atomic.Bool
			s := serve(t, func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.URL.Path == "/":
					link(w, "/busy", "/gone")
				case r.URL.Path == "/busy" && down.Load():
					w.WriteHeader(http.StatusServiceUnavailable)
				case r.URL.Path == "/busy":
					link(w, "/behind")
				case r.URL.Path != "/behind":
					w.WriteHeader(http.StatusNotFound)
				}
			})
			// The pages in the output, and the failures of this run and of earlier ones.
			for i, want := range [][]int{{3, 2, 0}, {3, 1, 1}, {4, 0, 1}, {4, 0, 1}} {
				down.Store(i < 2)
				r := together(t, 1, s.config)[0]
				assert.Equal(t, want, []int{len(r.pages), r.summary.Failed, r.summary.FailedElsewhere}, "run %d", i+1)
			}
			assert.Equal(t, map[string]int{"/": 1, "/busy": 3, "/gone": 1, "/behind": 1}, s.hits)
		})
	}
}

// Each run is a process with cookies of its own, and fetches one more URL.
func TestACookieGateOpensAcrossProcesses(t *testing.T) {
	options = queue.Options{Dir: t.TempDir()}
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			link(w, "/a")
		case r.URL.Path == "/set":
			w.Header().Set("Set-Cookie", "gate=1")
			http.Redirect(w, r, "/a", http.StatusFound)
		case r.URL.Path == "/a" && r.Header.Get("Cookie") == "":
			http.Redirect(w, r, "/set", http.StatusFound)
		case r.URL.Path == "/a":
			link(w, "/behind")
		}
	})
	for _, s.config.MaxPages = range []int{1, 2, 3, 4} {
		together(t, 1, s.config)
	}
	assert.Equal(t, map[string]int{"/": 1, "/a": 2, "/set": 1, "/behind": 1}, s.hits)
}

// restartMidway stops the server while a process is at its 20th page, and starts
// one on the same port. It calls meanwhile before that process may go on.
func restartMidway(t *testing.T, dir string, w *witness, meanwhile func()) result {
	var stop func()
	options, stop = startBrokerIn(t, dir, 0)
	options.AckWait = shortAckWait
	addr := netip.MustParseAddrPort(strings.TrimPrefix(options.Remote.URLs, "nats://"))
	var asked atomic.Int32
	midway, goOn := make(chan struct{}), make(chan struct{})
	w.before = func(*http.Request) {
		if n := asked.Add(1); n == 20 {
			close(midway)
			<-goOn
		} else if n > 20 {
			<-goOn
		}
	}
	ended := make(chan result)
	go func() { ended <- run(t.Context(), w.config()) }()
	<-midway
	stop()
	startBrokerIn(t, dir, int(addr.Port()))
	meanwhile()
	close(goOn)
	return <-ended
}

func TestAServerThatRestartsWithItsFolderLosesNothing(t *testing.T) {
	s := builtin(t, "default", 60, 0)
	r := restartMidway(t, t.TempDir(), newWitness(s), func() {})
	require.NoError(t, r.err)
	requireEveryPageOnce(t, s, r)
}

func TestAServerThatRestartsEmptyFailsTheCrawlerThatKnewIt(t *testing.T) {
	s := builtin(t, "default", 60, 0)
	var second result
	var secondRun sync.WaitGroup
	firstEnded := make(chan struct{})
	first := restartMidway(t, "", newWitness(s), func() {
		// The second gets further than the first, whose numbers then look right.
		w, far := newWitness(s), make(chan struct{})
		var asked atomic.Int32
		w.before = func(*http.Request) {
			if asked.Add(1) == 40 {
				close(far)
				<-firstEnded
			}
		}
		secondRun.Go(func() { second = run(t.Context(), w.config()) })
		<-far
	})
	close(firstEnded)
	secondRun.Wait()
	require.ErrorContains(t, first.err, "the broker has restarted")
	require.NoError(t, second.err)
	requireEveryPageOnce(t, s, second)
}

// A stream is kept in several files, so a power cut may also take URLs from its middle.
func TestURLsThatWereLostAreFoundAgain(t *testing.T) {
	for _, lost := range [][]uint64{{1}, {7, 8}, {29, 30}} {
		options, _ = startBroker(t)
		s := builtin(t, "default", 30, 0)
		config := newWitness(s).config()
		config.MaxPages = s.Pages
		together(t, 1, config)

		js := connect(t, options.Remote.URLs)
		name, err := js.StreamNameBySubject(t.Context(), "spiderlab.*.urls.x")
		require.NoError(t, err)
		urls, err := js.Stream(t.Context(), name)
		require.NoError(t, err)
		for _, n := range lost {
			require.NoError(t, urls.DeleteMsg(t.Context(), n))
		}
		requireEveryPageOnce(t, s, together(t, 1, config)[0])
	}
}

// testdata/format1.zip holds a folder of the lesson's and one of the server's,
// made by the program that wrote format 1, with -max-pages 4 -workers 1 -retries 0.
// Its site was this one, except that /a answered 503.
func format1Site(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	switch {
	case r.URL.Path == "/":
		w.Header().Set("Set-Cookie", "gate=1")
		http.Redirect(w, r, "/home", http.StatusFound)
	case r.URL.Path == "/b" || r.Header.Get("Cookie") != "gate=1":
		w.WriteHeader(http.StatusNotFound)
	default:
		fmt.Fprintf(w, "<title>%s</title>", r.URL.Path)
		link(w, "/", "/home", "/a", "/b", "/c", "/d")
	}
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func TestFormat1ResumesWhole(t *testing.T) {
	const origin = "http://127.0.0.1:18409"
	archive, err := zip.OpenReader(filepath.Join("testdata", "format1.zip"))
	require.NoError(t, err)
	defer archive.Close()
	for folder, keep := range map[string]keeper{"lesson": inLesson, "server": onServer} {
		t.Run(folder, func(t *testing.T) {
			dir := t.TempDir()
			files, err := fs.Sub(archive, folder)
			require.NoError(t, err)
			require.NoError(t, os.CopyFS(dir, files))

			var fetched []string
			transport := roundTripFunc(func(req *http.Request) (*http.Response, error) {
				fetched = append(fetched, req.URL.Path) // there is one worker
				answer := httptest.NewRecorder()
				format1Site(answer, req)
				return answer.Result(), nil
			})
			for range 2 {
				stop := keep(t, dir)
				r := together(t, 1, lesson.Config{Start: origin + "/", Workers: 1, Web: web.Options{Transport: transport}})[0]
				stop()
				var got []string
				for _, page := range r.pages {
					got = append(got, fmt.Sprint(strings.TrimPrefix(page.URL, origin), " ", page.Status, " ", page.Title))
				}
				assert.ElementsMatch(t, []string{"/home 200 /home", "/a 200 /a", "/b 404 ", "/c 200 /c", "/d 200 /d"}, got)
				assert.Equal(t, []string{"/a", "/d"}, fetched)
			}
			label, err := os.ReadFile(filepath.Join(dir, "spiderlab.json"))
			require.NoError(t, err)
			assert.Contains(t, string(label), `"format":2`)
		})
	}
}
