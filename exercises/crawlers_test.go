//go:build slow

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// causes holds what each of testdata's wrong crawlers must be told. The crawlers
// are model-written, and each says at its top what is wrong or unusual in it.
var causes = map[string]string{
	"atomic_load_store":         `n := pending.Load\(\) ··· interrupted before`,
	"broadcast_without_lock":    `Deadlock.* q.busy.Load\(\) == 0 { ··· interrupted .* q.changed.Broadcast`,
	"cancel_broadcast_unlocked": `Deadlock.* ctx is cancelled .* waiting for a signal`,
	"check_then_act":            `fetched twice.* old := seen\[url\] \d+ mu.Unlock\(\) ··· interrupted`,
	"cond_if_wait":              `out of range.* q.backlog\[0\].* q.changed.Wait`,
	"dec_before_queue":          `never fetched.* pending.Add\(-1\) == 0 .* interrupted`,
	"double_close_select":       `close of closed channel.* close\(done\)`,
	"huge_buffer":               `Deadlock.* its buffer was cut to 1`,
	"idle_timeout_done":         `Does a timeout or a sleep decide.*time.After`,
	"lock_inversion":            `Deadlock.* (waiting for a lock: q.seenMu.Lock.* q.mu.Lock|waiting for a lock: q.mu.Lock.* q.seenMu.Lock)`,
	"pop_then_busy":             `worker is idle.* interrupted .* q.busy == 0 .* ends`,
	"select_default_done":       `never saved.* interrupted .* running.Load`,
	"wg_add_inside":             `still at work.* about to run: wg.Add\(1\).* go vet says: main.go:\d+: WaitGroup.Add called from inside`,
}

// lessonFiles makes a lesson of a main.go.
func lessonFiles(t require.TestingT, source string) map[string]string {
	test, err := os.ReadFile("../05_task_and_data_queue/main_test.go")
	require.NoError(t, err)
	model := regexp.MustCompile(`lesson.Main\(crawl, (lesson.\w+)`).FindStringSubmatch(source)[1]
	return map[string]string{"main.go": source, "main_test.go": strings.ReplaceAll(string(test), "lesson.Bounded", model)}
}

func TestCrawlers(t *testing.T) {
	names, err := filepath.Glob("testdata/*/*.go")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	c := &course{}
	require.NoError(t, c.open())
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cause := causes[strings.TrimSuffix(filepath.Base(name), ".go")]
			require.Equal(t, strings.Contains(name, "wrong"), cause != "")
			expectVerdict(t, c, target{folder: filepath.Join(c.root, "exercises", "testdata")}, lessonFiles(t, read(t, name)), cause)
		})
	}
}

func TestGoTestBlamesNoRightCrawler(t *testing.T) {
	root := copyCourse(t)
	for name, judged := range map[string]bool{"errgroup_recursive": true, "recursive_semaphore": true, "mutex_across_save": false, "package_level": false} {
		for file, text := range lessonFiles(t, read(t, fmt.Sprintf("testdata/right/%s.go", name))) {
			write(t, filepath.Join(root, "10_mine", file), text)
		}
		out := command(t, root, "go", "test", "-v", "./10_mine")
		assert.Equal(t, !judged, strings.Contains(out, "go run ./exercises check 10_mine"), out)
	}
}

// BenchmarkCheck times a verdict on a file that has just been changed.
func BenchmarkCheck(b *testing.B) {
	c := &course{}
	require.NoError(b, c.open())
	check := func(name string, on target, files func(source string) map[string]string, source string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				v, err := c.attempt(b.Context(), on, files(fmt.Sprintf("%s\nconst _%d = 0\n", source, time.Now().UnixNano())))
				require.NoError(b, err)
				require.Equal(b, passed, v.state, v.message)
			}
		})
	}
	for _, e := range exercises {
		on := target{e, c.folder(e)}
		check(e.name, on, on.files, e.solution())
	}
	lesson, err := os.ReadFile("../05_task_and_data_queue/main.go")
	require.NoError(b, err)
	check("10_mine", target{folder: filepath.Join(c.root, "exercises", "testdata")}, func(source string) map[string]string { return lessonFiles(b, source) }, string(lesson))
}
