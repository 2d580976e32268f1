package main

import (
	"context"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/09_distributed/queue"
)

// An image is a folder's files, by relative path.
type image map[string][]byte

// takeImage copies a folder that may be in use, so files may come and go.
func takeImage(dir string) image {
	files := image{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			files[name] = data
		}
		return nil
	})
	return files
}

// restore makes dir hold the image, and returns dir.
func (files image) restore(t *testing.T, dir string) string {
	require.NoError(t, os.RemoveAll(dir))
	for name, data := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, data, 0o600))
	}
	return dir
}

// mixMoments returns a folder in which each file is as it was at any of the
// moments, or missing if it is newer than that.
func mixMoments(dice *rand.Rand, moments []image) image {
	last, disk := moments[len(moments)-1], image{}
	for _, name := range slices.Sorted(maps.Keys(last)) {
		if data, exists := moments[dice.IntN(len(moments))][name]; exists {
			disk[name] = data
		} else if dice.IntN(4) > 0 {
			disk[name] = last[name]
		}
	}
	return disk
}

// cutPower returns what a disk might hold after a power cut: files from
// different moments, some without their end or with zeros there.
func cutPower(dice *rand.Rand, moments []image) image {
	disk := mixMoments(dice, moments)
	for _, name := range slices.Sorted(maps.Keys(disk)) {
		if data := disk[name]; dice.IntN(20) == 0 || filepath.Ext(name) == ".blk" && dice.IntN(2) == 0 {
			kept := dice.IntN(len(data) + 1)
			disk[name] = append(data[:kept:kept], make([]byte, dice.IntN(2)*(len(data)-kept))...)
		}
	}
	return disk
}

// keepIn sets the options for a crawl in a folder: the lesson's own or, if
// shared, that of a server which runs until stop.
func keepIn(t *testing.T, dir string, shared bool) (stop func()) {
	if !shared {
		options = queue.Options{Dir: dir, AckWait: never}
		return func() {}
	}
	options, stop = startBrokerIn(t, dir, 0)
	options.AckWait = shortAckWait
	return stop
}

func runIn(ctx context.Context, t *testing.T, dir string, shared bool, w *witness) result {
	defer keepIn(t, dir, shared)()
	config := w.config()
	config.MaxPages = w.site.Pages // lost URLs must not count towards it
	return run(ctx, config)
}

// powerCuts puts a crawl through some cuts in a row, and then lets it finish.
func powerCuts(t *testing.T, seed uint64, cuts int) {
	dice, shared := rand.New(rand.NewPCG(seed, 0)), seed%2 == 1
	s := builtin(t, "default", 60, 0)
	var disk image
	for range cuts {
		ctx, cancel := context.WithCancel(t.Context())
		dir, w := disk.restore(t, t.TempDir()), newWitness(s)
		moments, left := []image{disk}, dice.IntN(s.Pages)
		var mu sync.Mutex
		w.before = func(*http.Request) {
			mu.Lock()
			defer mu.Unlock()
			if left--; left%8 == 0 {
				moments = append(moments, takeImage(dir))
			}
			if left <= 0 {
				cancel()
			}
		}
		if r := runIn(ctx, t, dir, shared, w); r.err != nil {
			require.ErrorIs(t, r.err, context.Canceled)
		}
		cancel()
		if len(moments) == 1 || dice.IntN(2) == 0 { // the power outlasts the run, but not by much
			moments = append(moments, takeImage(dir))
		}
		disk = cutPower(dice, moments)
		if label, ok := moments[len(moments)-1]["spiderlab.json"]; ok {
			disk["spiderlab.json"] = label // the one file that is synced
		}
	}

	dir := disk.restore(t, t.TempDir())
	for _, finished := range []bool{false, true} {
		w := newWitness(s)
		r := runIn(t.Context(), t, dir, shared, w)
		require.NoError(t, r.err)
		requireEveryPageOnce(t, s, r)
		if finished {
			assert.Empty(t, w.requests, "the crawl stays finished")
		}
	}
}

// The slow tests go on to many more seeds.
func TestPowerCuts(t *testing.T) {
	for seed := range uint64(2) {
		powerCuts(t, seed, 3)
	}
}
