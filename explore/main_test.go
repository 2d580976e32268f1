//go:build slow

package main

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/internal/cli"
)

var schedules = flag.Int("schedules", 0, "how many schedules each lesson gets")

// say runs a command, and returns its exit status and all that it printed.
func say(t *testing.T, c command, input ...string) (int, string) {
	var out strings.Builder
	c.in, c.out = strings.NewReader(strings.Join(input, "\n")), &out
	err := c.do(t.Context())
	status := exitStatus(err)
	if status == 2 {
		out.WriteString(err.Error())
	}
	return status, out.String()
}

// flat lets a pattern ignore where lines break.
func flat(text string) string { return strings.Join(strings.Fields(text), " ") }

const foreign = "testdata/foreign/"

func TestLessons(t *testing.T) {
	folders, err := filepath.Glob("../0[1-8]_*")
	require.NoError(t, err)
	require.Len(t, folders, 8)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			status, out := say(t, command{folder: folder, schedules: *schedules})
			assert.Equal(t, 0, status, out)
			assert.Regexp(t, `^No fault found in [\d,]{5,} schedules`, out)
		})
	}
}

func TestEachBugIsFoundAndRepeats(t *testing.T) {
	for test, want := range map[string]string{
		"PlainCount":  `not as expected .* n\+\+ } ◄ reads ··· interrupted in the middle of .* ◄ writes`,
		"AtomicCount": `not as expected .* n.Store\(n.Load\(\) \+ 1\) .* interrupted in the middle of`,
		"ReadTwice":   `Deadlock.* waiting to read, behind a writer`,
		"Timeout":     `Leak.* time passes .* waiting to send`,
		"Sleep":       `not as expected .* time.Sleep.* the machine is busy`,
		"MapOrder":    `not as expected`,
		"Random":      `not as expected`,
		"Ticker":      `never ends.* goroutine 1 is waiting to receive.* goroutine 2 is going round`,
		"Once":        `Deadlock.* waiting for a Once`,
		"Unlock":      `unlock of unlocked mutex. wrong.go:\d+: defer mu.Unlock`,
		"Select":      `not as expected .* case <-done:`,
		"Global":      `Deadlock.* waiting to send: tokens`,
		"Subtests":    `close of closed channel. wrong.go:\d+: close\(c\)`,
		"InBubble":    `not as expected .* synctest.Wait`,
	} {
		t.Run(test, func(t *testing.T) {
			t.Parallel()
			status, out := say(t, command{folder: foreign + "wrong", run: test + "$"})
			require.Equal(t, 1, status, out)
			assert.Regexp(t, want, flat(out))
			assert.LessOrEqual(t, strings.Count(out, "\n"), 28, out)
			for line := range strings.Lines(strings.Split(out, "Watch it")[0]) {
				assert.LessOrEqual(t, utf8.RuneCountInString(line), cli.Width+1, line)
			}
			_, again := say(t, command{folder: foreign + "wrong", replay: tokenIn(t, out)})
			assert.Equal(t, out, again)
		})
	}
}

func tokenIn(t *testing.T, out string) string {
	match := regexp.MustCompile(`-replay (\w+) -step`).FindStringSubmatch(out)
	require.NotNil(t, match, out)
	return match[1]
}

func TestVerdicts(t *testing.T) {
	for name, tc := range map[string]struct {
		command
		status int
		want   string
	}{
		"sound code":          {command{folder: foreign + "right", schedules: 300}, 0, `^No fault found in [\d,]+ schedules of 7 tests`},
		"sound under -race":   {command{folder: foreign + "right", schedules: 50, race: true}, 0, `^No fault found`},
		"a data race":         {command{folder: foreign + "wrong", run: "Plain", race: true}, 1, `Data race.* n\+\+`},
		"a sound subtest":     {command{folder: foreign + "wrong", run: "Subtests/sound", schedules: 100}, 0, `in 100 schedules`},
		"an old module":       {command{folder: foreign + "old"}, 1, `old_test.go:12: the sum is 4`},
		"an exercise":         {command{folder: "../exercises/19_never_closed"}, 1, `Deadlock`},
		"a socket":            {command{folder: foreign + "outside", run: "Socket"}, 2, `net.Listen.* outside_test.go:\d+: listener`},
		"a pipe":              {command{folder: foreign + "outside", run: "Pipe"}, 2, `outside the explorer's control.* outside_test.go:\d+: pipe.Read`},
		"state that lasts":    {command{folder: foreign + "outside", run: "Remembers"}, 2, `not when that schedule was repeated`},
		"the real date":       {command{folder: foreign + "outside", run: "Date"}, 2, `real time or date`},
		"no such test":        {command{folder: foreign + "right", run: "Nothing"}, 2, `no test matches`},
		"no such folder":      {command{folder: "nowhere"}, 2, `cannot explore nowhere`},
		"no tests":            {command{folder: "explain"}, 2, `no tests`},
		"half a token":        {command{folder: foreign + "wrong", replay: "CnNQoIYMyjGLy9"}, 2, `not a replay token`},
		"another's token":     {command{folder: foreign + "right", replay: "CnNQoIYMyjGLy9r"}, 2, `not in this folder`},
		"code that is broken": {command{folder: module(t, "package p\n\nvar n int = \"1\"\n")}, 2, `does not build. p_test.go:3: cannot use`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			status, out := say(t, tc.command)
			assert.Equal(t, tc.status, status, out)
			assert.Regexp(t, tc.want, flat(out))
		})
	}
}

// module returns the folder of a new module with one test file.
func module(t *testing.T, test string) string {
	dir := filepath.Join(t.TempDir(), "a space")
	require.NoError(t, os.Mkdir(dir, 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module p\n\ngo 1.26\n"), 0o666))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "p_test.go"), []byte(test), 0o666))
	return dir
}

func TestJSONAndAnUntouchedModule(t *testing.T) {
	dir := module(t, "package p\r\n\r\nimport \"testing\"\r\n\r\nfunc TestStuck(t *testing.T) {\r\n\t<-make(chan int)\r\n}\r\n")
	status, out := say(t, command{folder: dir, json: true})
	assert.Equal(t, 1, status)
	var got summary
	require.NoError(t, json.Unmarshal([]byte(out), &got), out)
	assert.Equal(t, 1, got.Schedules)
	assert.Contains(t, got.Fault, "Deadlock")
	assert.NotEmpty(t, got.Replay)
	assert.Contains(t, out, `"steps":[{"goroutine":1,"file":"p_test.go","line":6,"code":"\u003c-make(chan int)"}`)
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 2)
}

func TestStep(t *testing.T) {
	c := command{folder: foreign + "wrong", run: "ReadTwice", step: true}
	status, out := say(t, c, "1!", "2 2", "3!", "3", "u", "r", "q")
	assert.Equal(t, 0, status, out)
	assert.Regexp(t, `3 waiting for a lock's readers to leave wrong.go:\d+ mu.Lock\(\) .*3 cannot go now.*ended with no fault`, flat(out))

	status, out = say(t, c, "1!", "2 2", "3!", "2!", "t")
	assert.Equal(t, 1, status, out)
	assert.Contains(t, out, "You broke it.")

	c.replay = tokenIn(t, out)
	status, out = say(t, c, make([]string, 20)...)
	assert.Equal(t, 1, status, out)
	assert.Contains(t, out, "Deadlock")
}

// BenchmarkLesson05 counts the build too, as a student would.
func BenchmarkLesson05(b *testing.B) {
	const schedules = 100_000
	for b.Loop() {
		require.NoError(b, command{folder: "../05_task_and_data_queue", schedules: schedules, out: new(strings.Builder)}.do(b.Context()))
	}
	b.ReportMetric(float64(b.N*schedules)/b.Elapsed().Seconds(), "schedules/s")
}
