package main

import (
	"context"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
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

// cutPower returns what a disk might hold after a power cut. Each file is as it was
// at any of the moments, or missing if it is newer than that. Some have lost their
// end, or have zeros there.
func cutPower(dice *rand.Rand, moments []image) image {
	last, disk := moments[len(moments)-1], image{}
	for _, name := range slices.Sorted(maps.Keys(last)) {
		if data, exists := moments[dice.IntN(len(moments))][name]; exists {
			disk[name] = data
		} else if dice.IntN(4) > 0 {
			disk[name] = last[name]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(disk)) {
		if data := disk[name]; dice.IntN(20) == 0 || filepath.Ext(name) == ".blk" && dice.IntN(2) == 0 {
			kept := dice.IntN(len(data) + 1)
			disk[name] = append(data[:kept:kept], make([]byte, dice.IntN(2)*(len(data)-kept))...)
		}
	}
	for name, data := range last {
		if synced.MatchString(name) {
			disk[name] = data
		}
	}
	return disk
}

// synced matches the files whose writer waits for the disk: the folder's label,
// and a cluster's votes, members and snapshots.
var synced = regexp.MustCompile(`spiderlab\.json$|/(tav|peers)\.idx$|/snapshots/`)

// A keeper sets the options for a crawl that is kept in dir, and runs any servers
// for it until stop.
type keeper func(t *testing.T, dir string) (stop func())

func inLesson(_ *testing.T, dir string) (stop func()) {
	options = queue.Options{Dir: dir, AckWait: never}
	return func() {}
}

func onServer(t *testing.T, dir string) (stop func()) {
	options, stop = startBrokerIn(t, dir, 0)
	options.AckWait = shortAckWait
	return stop
}

func runIn(ctx context.Context, t *testing.T, dir string, keep keeper, w *witness) result {
	defer keep(t, dir)()
	config := w.config()
	config.MaxPages = w.site.Pages // lost URLs must not count towards it

	// A host that is not loopback, so that turns are stored too. The site is still in memory.
	config.Start, config.Web.PerHost = "http://site.test/", 3
	return run(ctx, config)
}

// powerCuts puts a crawl through some cuts in a row, and then lets it finish.
func powerCuts(t *testing.T, keep keeper, seed uint64, cuts int) {
	dice := rand.New(rand.NewPCG(seed, 0))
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
		if r := runIn(ctx, t, dir, keep, w); r.err != nil {
			require.ErrorIs(t, r.err, context.Canceled)
		}
		cancel()
		if len(moments) == 1 || dice.IntN(2) == 0 { // the power outlasts the run, but not by much
			moments = append(moments, takeImage(dir))
		}
		disk = cutPower(dice, moments)
	}

	dir := disk.restore(t, t.TempDir())
	for _, finished := range []bool{false, true} {
		w := newWitness(s)
		r := runIn(t.Context(), t, dir, keep, w)
		require.NoError(t, r.err)
		requireEveryPageOnce(t, s, r)
		if finished {
			assert.Empty(t, w.requests, "the crawl stays finished")
		}
	}
}

// The slow tests go on to many more seeds.
func TestPowerCuts(t *testing.T) {
	powerCuts(t, inLesson, 0, 3)
	powerCuts(t, onServer, 1, 3)
}
