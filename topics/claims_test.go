//go:build slow

// These tests run the chapters' commands, and check that each ends as the text says.
package topics

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/internal/proc"
)

// A claim is what a chapter says of one command.
type claim struct {
	command string
	status  int    // its exit status
	prints  string // a regular expression
}

const (
	test    = "go test -tags broken ./topics/"
	race    = "go test -race -tags broken ./topics/"
	vet     = "go vet -tags broken ./topics/"
	explore = "go run ./explore -tags broken ./topics/"

	dataRace = "WARNING: DATA RACE"
	deadlock = "(?i)deadlock"
	leak     = "(?i)leak"
)

var claims = []claim{
	{explore + "1_memory/hits", 1, "counted 1 hits of 2"},
	{race + "1_memory/hits", 1, `(?s)DATA RACE.*broken.go:8.*Previous (write|read).*broken.go:8`},
	{"go test -race ./topics/1_memory/hits", 0, "ok"},
	{"go run ./topics/1_memory/flags", 0, "in 0 of 1000000"},
	{race + "1_memory/limits", 0, "ok"},
	{explore + "1_memory/limits", 1, "got the range 10 to 5"},
	{explore + "1_memory/lazy", 1, "loaded 2 times"},
	{race + "1_memory/lazy", 1, dataRace},

	{explore + "2_locks/seats", 1, "Ann got it true, Bob got it true"},
	{vet + "2_locks/votes", 1, "broken.go:6:9: Add passes lock by value"},
	{test + "2_locks/routes", 0, "ok"},
	{explore + "2_locks/routes", 1, deadlock},
	{`go test -run NONE -bench . -cpu "1,2" ./topics/2_locks/counters`, 0, `(?s)Add/sharded-2 .*Read/long/RWMutex-2 `},

	{explore + "3_channels/merge", 1, "the sum is|closed channel"},
	{test + "3_channels/slots", 1, `: [2-7]\d of 100 cancelled callers`},
	{test + "3_channels/batch", 1, "got 20 lines in 6s, want 3 in 1s"},
	{test + "3_channels/upload", 1, `(?s)(--- FAIL.*context canceled.*){3}`},

	// A busy machine can make these figures worse, but never better.
	{"go run ./topics/4_servers", 0, `(?s)800 +\d+ +0% +\d{4,}ms\nshed.*800 +\d+ +[3-9]\d%`},
	{"go run ./topics/4_servers -serial 4ms", 0, `800 +(1?\d?\d|2[0-4]\d|250) +0%`},
	{test + "4_servers/shutdown", 1, "Serve returned <nil>; the request had finished: false"},

	{"go test -tags broken -count 200 ./topics/5_testing/lease", 1, "it is still held"},
	{"go test -count 200 ./topics/5_testing/lease", 0, "ok"},
	{"go test -tags broken -run Answers ./topics/5_testing/fastest", 0, "ok"},
	{"go test -tags broken -run Bubble ./topics/5_testing/fastest", 1, `(?s)blocked goroutines remain.*chan send.*broken.go:9`},
	{vet + "5_testing/each", 1, "broken.go:12:10: WaitGroup.Add called from inside new goroutine"},

	{explore + "6_debugging/chat", 1, deadlock},
	{test + "6_debugging/sessions", 1, "blocked goroutines remain"},
}

// tools is the table in 5_testing: what each tool prints of a bug, or "" if it finds nothing.
var tools = []struct{ folder, test, race, vet, explore string }{
	{"1_memory/hits", "", dataRace, "", "counted 1"},
	{"1_memory/flags", "", dataRace, "", ""},
	{"2_locks/votes", "", dataRace, "lock by value", "counted 1"},
	{"2_locks/seats", "", "", "", "one seat"},
	{"2_locks/bank", "", "", "", deadlock},
	{"3_channels/numbers", "", "", "", leak},
	{"3_channels/batch", "got 20", "got 20", "", "got 20"},
}

// breaks holds each chapter's "Break one line". The edits are pairs of old and new text.
var breaks = []struct {
	file   string
	edits  []string
	claims []claim
}{
	{
		"1_memory/lazy/lazy.go",
		[]string{`"sync"`, `"sync/atomic"`, "sync.Once", "atomic.Bool", "once.Do(func() { table = load() })", "if !once.Swap(true) { table = load() }"},
		[]claim{{"go run ./explore ./topics/1_memory/lazy", 1, "got the table before it was loaded"}},
	},
	{
		"2_locks/counters/counters.go", []string{"_ [120]byte", ""},
		[]claim{{`go test -run NONE -bench Add/sharded -cpu "1,2" ./topics/2_locks/counters`, 0, "Add/sharded-2 "}},
	},
	{
		"3_channels/merge/merge.go", []string{"go func() {", "func() {"},
		[]claim{{"go run ./explore ./topics/3_channels/merge", 1, deadlock}},
	},
	{
		"4_servers/shutdown/shutdown.go", []string{"context.WithoutCancel(ctx)", "ctx"},
		[]claim{{"go test ./topics/4_servers/shutdown", 1, "Serve returned context canceled; the request had finished: false"}},
	},
	{
		"2_locks/bank/bank_test.go", []string{"Transfer(b, a, 3)", "Transfer(a, b, -3)"},
		[]claim{{"go run ./explore -race -tags broken ./topics/2_locks/bank", 0, ""}},
	},
	{
		"6_debugging/thumbs/thumbs.go", []string{"c.mu.Unlock()", "defer c.mu.Unlock()"},
		[]claim{
			{"go test -race ./topics/6_debugging/thumbs", 0, "ok"},
			{"go test -run NONE -bench . ./topics/6_debugging/thumbs", 0, over40ms},
		},
	},
}

const over40ms = `\s([4-9]\d{7}|\d{9,}) ns/op`

func TestChapters(t *testing.T) {
	r := newReader(t)

	for _, c := range claims {
		r.check(t, "..", c)
	}
	for _, row := range tools {
		for tool, prints := range map[string]string{test: row.test, race: row.race, vet: row.vet, explore: row.explore} {
			r.check(t, "..", claim{tool + row.folder, min(1, len(prints)), prints})
		}
	}
	for _, b := range breaks {
		dir := copyTopics(t)
		edit(t, filepath.Join(dir, "topics", b.file), b.edits)
		for _, c := range b.claims {
			r.check(t, dir, c)
		}
	}

	t.Run("memory is reordered", func(t *testing.T) {
		const command = "go run -tags broken ./topics/1_memory/flags"
		r.tried[command] = true
		out, _, err := proc.Command{Args: strings.Fields(command), Dir: ".."}.Run(t.Context())
		require.NoError(t, err)
		if strings.Contains(out, "in 0 of") {
			t.Skip("that takes two free cores")
		}
		assert.Regexp(t, `in [1-9]\d* of 1000000 rounds`, out)
	})
	debug(t, r)

	t.Run("every mended version passes the explorer", func(t *testing.T) {
		broken, err := filepath.Glob("*/*/broken*.go")
		require.NoError(t, err)
		require.NotEmpty(t, broken)
		for _, file := range broken {
			r.check(t, "..", claim{"go run ./explore ./topics/" + filepath.ToSlash(filepath.Dir(file)), 0, ""})
		}
	})
	t.Run("no command is left out", func(t *testing.T) {
		chapters, err := filepath.Glob("*/README.md")
		require.NoError(t, err)
		require.Len(t, chapters, 6)
		for _, chapter := range chapters {
			text, err := os.ReadFile(chapter)
			require.NoError(t, err)
			for _, command := range regexp.MustCompile(`(?m)^go (run|test|vet|tool) [^\r\n]*`).FindAllString(string(text), -1) {
				isExercise := strings.HasPrefix(command, "go run ./exercises check ") // which the exercises' own tests prove
				assert.True(t, r.tried[command] || isExercise, "%s: no test runs: %s", chapter, command)
			}
		}
	})
}

// debug follows the chapter on debugging.
func debug(t *testing.T, r *reader) {
	const pprof = "http://" + defaultAddr + "/debug/pprof/"

	stop := r.serve(t, "go run -tags broken ./topics/6_debugging chat", `^0 done`)
	r.check(t, "..", claim{"go tool pprof -traces " + pprof + "goroutine", 0, `chansend1\s+\S+\(\*Room\).Say`})
	r.check(t, "..", claim{"go tool pprof -traces " + pprof + "goroutine", 0, `Mutex\).Lock.*\s+\S+\(\*Room\).Leave`})
	stop()

	stop = r.serve(t, "go run -tags broken ./topics/6_debugging sessions", `\d{3} goroutines`)
	r.check(t, "..", claim{`go tool pprof -top "` + pprof + `goroutine?seconds=2"`, 0, `keepAlive`})
	r.check(t, "..", claim{"go tool pprof -list keepAlive " + pprof + "goroutine", 0, `\d{3} +17:\s+for range s.ticker.C`})
	stop()

	stop = r.serve(t, "go run -tags broken ./topics/6_debugging thumbs", `^1?\d?\d done`)
	r.check(t, "..", claim{"go tool pprof -list Cache..Get " + pprof + "block", 0, `\ds +19:\s+c.mu.Lock`})
	r.check(t, "..", claim{"go tool pprof -list Cache..Get " + pprof + "mutex", 0, `\ds +26:\s+return thumb`})
	stop()
	r.serve(t, "go run ./topics/6_debugging thumbs", `^([4-9]\d\d|\d{4}) done`)()

	dir := copyTopics(t)
	r.check(t, dir, claim{"go test -tags broken -run NONE -bench . -benchtime 5x -trace thumbs.trace ./topics/6_debugging/thumbs", 0, over40ms})
	r.check(t, dir, claim{"go tool trace -d=parsed thumbs.trace", 0, `Running->Waiting.*Reason="sync"`})
	r.tried["go tool trace thumbs.trace"] = true // as above, but it opens a browser
}

// copyTopics returns a module with a copy of the topics, for a test to change.
func copyTopics(t *testing.T) string {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "topics"), os.DirFS(".")))
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join("..", name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o666))
	}
	edit(t, filepath.Join(dir, "go.mod"), []string{"module example.com/spiderlab", "module example.com/copy"})
	return dir
}

func edit(t *testing.T, file string, edits []string) {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	edited := strings.NewReplacer(edits...).Replace(string(text))
	require.NotEqual(t, string(text), edited, file)
	require.NoError(t, os.WriteFile(file, []byte(edited), 0o666))
}
