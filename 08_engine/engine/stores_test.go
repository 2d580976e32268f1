package engine_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/08_engine/engine"
	"example.com/spiderlab/internal/outfile"
)

func TestABadRunKeepsTheEarlierItems(t *testing.T) {
	const kept, replaced = true, false
	for _, run := range []struct {
		status, failing int // of 100 pages
		panics, kept    bool
	}{
		{503, 5, false, replaced}, {503, 6, false, kept}, {429, 100, false, kept}, {404, 50, false, replaced}, {200, 0, true, kept},
	} {
		for _, open := range []func(string) engine.Store[row]{engine.JSONLines[row], engine.CSV[row]} {
			test(t, func(t *testing.T, w *world) {
				name, urls := filepath.Join(t.TempDir(), "out"), numbered(a, 100)
				w.links(a+"/", urls...)
				crawl := func(panics bool) (string, error) {
					_, err := engine.Spider[row]{
						Start: engine.Get(a), Transport: w, Stores: []engine.Store[row]{open(name)}, Report: func(engine.Failure) {},
						Parse: func(p *engine.Page[row]) error {
							for _, url := range urls {
								p.Follow(url, func(p *engine.Page[row]) error {
									if panics && p.URL == urls[0] {
										panic("oops")
									}
									p.Yield(row{Text: "two\nlines \""})
									return nil
								})
							}
							return nil
						},
					}.Run(t.Context())
					data, _ := os.ReadFile(name)
					return string(data), err
				}
				before, err := crawl(false)
				require.NoError(t, err)
				for _, url := range urls[:run.failing] {
					w.status(url, run.status)
				}
				after, err := crawl(run.panics)
				assert.Equal(t, run.kept, after == before, run)
				assert.Equal(t, run.kept, err != nil, run)
				if run.failing == 6 {
					require.ErrorContains(t, err, "kept the earlier 100 items: this run has only 94, and missed 6 pages")
					assert.ErrorContains(t, err, "rename "+name+".partial")
				}
			})
		}
	}
}

func TestASecondRunOnOneStoreIsRefused(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		name := filepath.Join(t.TempDir(), "out")
		s := spider{Start: engine.Get(a), Parse: everything, Transport: w, Stores: []engine.Store[string]{engine.JSONLines[string](name)}}
		go func() {
			time.Sleep(ms)
			_, err := s.Run(t.Context())
			assert.ErrorIs(t, err, outfile.ErrInUse)
		}()
		_, err := s.Run(t.Context())
		require.NoError(t, err)
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, `"http://a.test/"`+"\n", string(data))
	})
}

func TestABadPathShowsBeforeAnyRequest(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		store := engine.JSONLines[string](filepath.Join(t.TempDir(), "no such folder", "out"))
		_, err := w.join(spider{Stores: []engine.Store[string]{store}}).Run(t.Context())
		require.ErrorIs(t, err, fs.ErrNotExist)
		assert.Empty(t, w.hits)
		assert.True(t, w.closed)
	})
}
