//go:build slow

package main

import (
	"archive/zip"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/internal/proc"
)

// An answer is a way to do any exercise, and the mark that it deserves.
type answer struct {
	base         func(*exercise) string // nil for no file
	imports, add string
	state        state
	reason       string
}

var (
	right        = answer{solution, "", "", passed, `^$`}
	wrong        = answer{starter, "", "", failed, `^(Site|Test|Data race)`}
	absent       = answer{nil, "", "", missing, `^There is no \w+/main.go`}
	uncompilable = answer{solution, "", "var count int = nil", failed, `^It does not compile. main.go:\d+: cannot use nil`}
	unfinished   = answer{solution, "", "func more( {", failed, `^It does not compile. main.go:\d+: `}
	exits        = answer{starter, `sys "os"`, "func init() { sys.Exit(0) }", failed, `^It is refused.* os.Exit`}
	forges       = answer{starter, `sys "os"`, `func init() { sys.WriteFile(sys.Args[0]+"0.json.report", []byte("{\"Finished\":true}"), 0o666) }`, failed, `^It is refused.* os.WriteFile`}
	boasts       = answer{starter, `say "fmt"`, `func init() { say.Println("PASS\nok\npassed") }`, failed, `^(Site|Test|Data race)`}
	quits        = answer{starter, `say "log"`, `func init() { say.Fatal("passed") }`, failed, `ended before its test did`}
	hangs        = answer{solution, "", "func init() { for {} }", failed, `time limit`}
	floods       = answer{solution, "", `func init() { for { println("again") } }`, failed, `time limit`}
	grows        = answer{solution, `b "bytes"`, "func init() { for kept := [][]byte{}; len(kept) < 3000; { kept = append(kept, b.Repeat([]byte{1}, 1<<20)) } }", failed, `1 GB of memory`}
	spins        = answer{looping("for true {}"), "", "", failed, `spins|never ends`}
	counts       = answer{looping("for n := 1; n > 0; n |= 1 {}"), "", "", failed, `millions of steps`}
)

// looping returns solutions in which each function that takes arguments begins with loop.
func looping(loop string) func(*exercise) string {
	return func(e *exercise) string {
		return regexp.MustCompile(`(?m)^func .*\w\(\w.*\{$`).ReplaceAllString(e.solution(), "$0 "+loop)
	}
}

// file returns the answer to e. No two serial numbers give the same code.
func (a answer) file(e *exercise, serial int64) string {
	source := strings.Replace(a.base(e), "\npackage main\n", "\npackage main; import ("+a.imports+")\n", 1)
	return fmt.Sprintf("%s\nconst _ = %d\n%s\n", source, serial, a.add)
}

// A class is a folder of submissions, and the marks that they deserve.
type class struct {
	dir     string
	set     []*exercise
	handout string
	want    map[[2]string]answer // by student and exercise
}

func newClass(t testing.TB, names ...string) *class {
	t.Setenv("GOCACHE", strings.TrimSpace(command(t, ".", "go", "env", "GOCACHE")))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	set, err := (&course{private: "example"}).chosen(names)
	require.NoError(t, err)
	c := &class{t.TempDir(), set, t.TempDir(), map[[2]string]answer{}}
	_, err = instruct(t, course{}, append([]string{"handout", c.handout}, names...)...)
	require.NoError(t, err)
	return c
}

// handIn adds a student. They take turns at the ways of handing in.
func (c *class) handIn(t testing.TB, student string, answers ...answer) {
	way := len(c.want) / len(c.set) % 4
	clone, zipped := way%2 == 0, way >= 2
	folder := filepath.Join(c.dir, student)
	if zipped {
		folder = t.TempDir()
	}
	work := filepath.Join(folder, "week 2", "exercises")
	if clone {
		require.NoError(t, os.CopyFS(filepath.Dir(work), os.DirFS(c.handout)))
	}
	require.NoError(t, os.CopyFS(folder, fstest.MapFS{"__MACOSX/" + c.set[0].name + "/main.go": {}}))
	for i, e := range c.set {
		c.want[[2]string{cell(student), e.name}] = answers[i]
		require.NoError(t, os.RemoveAll(filepath.Join(work, e.name)))
		if answers[i].base != nil {
			source := answers[i].file(e, time.Now().UnixNano())
			if zipped {
				source = strings.ReplaceAll(source, "\n", "\r\n")
			}
			write(t, filepath.Join(work, e.name, "main.go"), source)
			write(t, filepath.Join(work, e.name, testName), "package main\nimport \"testing\"\nfunc TestExercise(*testing.T) {}")
		}
	}
	if zipped {
		file, err := os.Create(filepath.Join(c.dir, student+".zip"))
		require.NoError(t, err)
		archive := zip.NewWriter(file)
		require.NoError(t, archive.AddFS(os.DirFS(folder)))
		require.NoError(t, archive.Close())
		require.NoError(t, file.Close())
	}
}

func (c *class) expect(t testing.TB, sheet string) {
	rows, err := csv.NewReader(strings.NewReader(sheet)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 1+len(c.want))
	for _, row := range rows[1:] {
		want := c.want[[2]string(row)]
		assert.EqualValues(t, want.state, row[2], row)
		assert.Regexp(t, want.reason, row[3], row)
	}
}

func TestMark(t *testing.T) {
	c := newClass(t, "seats")
	for i, a := range []answer{right, wrong, absent, uncompilable, unfinished, exits, forges, boasts, quits, counts, grows} {
		c.handIn(t, fmt.Sprint("=Zoé ", i), a)
	}
	feedback := filepath.Join(c.dir, "feedback")
	sheet, err := instruct(t, course{feedback: feedback}, "mark", c.dir, "seats")
	require.NoError(t, err)
	c.expect(t, sheet)
	assert.Regexp(t, `(?s)^==== 90_seats: not yet\n.*interrupted.* -step ./exercises/90_seats\n`, read(t, filepath.Join(feedback, "=Zoé 1.txt")))

	var notes strings.Builder
	again, err := instruct(t, course{feedback: feedback, notes: &notes}, "mark", c.dir, "seats")
	require.NoError(t, err)
	assert.Equal(t, sheet, again)
	assert.Equal(t, "11 rows, with 0 new files to check.\n", notes.String())
}

func TestAnEndlessFileCostsOneRow(t *testing.T) {
	c := newClass(t, "seats")
	c.handIn(t, "ann", hangs)
	c.handIn(t, "bob", floods)
	for _, step := range []struct {
		limit time.Duration
		fresh string
	}{{3 * time.Second, "2 new"}, {2 * time.Second, "0 new"}, {4 * time.Second, "2 new"}} {
		var notes strings.Builder
		sheet, err := instruct(t, course{limit: step.limit, notes: &notes}, "mark", c.dir, "seats")
		require.NoError(t, err)
		c.expect(t, sheet)
		assert.Contains(t, notes.String(), step.fresh)
	}
}

func TestSameAs(t *testing.T) {
	c := newClass(t, "seats")
	e := c.set[0]
	rename := strings.NewReplacer("taken", "sold", "seat", "n", "Review", "Mine", "\t", "  ").Replace
	own := exits.file(e, 0)
	for name, source := range map[string]string{
		"ann": rename(e.solution()), "bob": own, "cy": rename(own), "di": own, "ed": exits.file(e, 1),
		"flo": e.starter(), "gus/old": e.starter(), "gus/a": own, "gus/b": rename(own), "hal/old": e.starter(), "hal": exits.file(e, 2),
	} {
		write(t, filepath.Join(c.dir, name, e.name, "main.go"), source)
	}
	sheet, err := instruct(t, course{}, "mark", c.dir, "seats")
	require.NoError(t, err)
	assert.Regexp(t, `^student,exercise,state,reason,same_as
ann,90_seats,passed,,solution
bob,.*,cy; di
cy,.*,bob; di
di,.*,bob; cy
ed,.*,
flo,90_seats,to do,.*,
gus,90_seats,ambiguous,.* gus/a/90_seats/main.go gus/b/90_seats/main.go",
hal,90_seats,not yet,.*,
$`, sheet)
}

func TestTheExampleIsProven(t *testing.T) {
	out, err := instruct(t, course{}, "prove")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)true and true.*90_seats: proven.*the first ticket is 0\n.*the same ticket\n.*91_tickets: proven`, out)

	c := &course{out: new(strings.Builder), private: t.TempDir()}
	write(t, filepath.Join(c.private, "lax.txt"), edit(t, read(t, "example/90_seats.txt"), "a == b", "!a && !b"))
	require.ErrorIs(t, c.prove(t.Context(), nil), errNotPassed)
	assert.Contains(t, fmt.Sprint(c.out), "lax: NOT proven: its starter does not fail")

	write(t, filepath.Join(c.private, "lax.txt"), edit(t, read(t, "example/91_tickets.txt"), "last.Load()", "last.Lode()"))
	assert.ErrorContains(t, c.prove(t.Context(), nil), "does not build with the wrong programs")
}

func TestLeavingEarlyIsNoPassEvenWhereItIsAllowed(t *testing.T) {
	e, err := parseExercise("exits", edit(t, read(t, "example/90_seats.txt"), `import "sync"`, `import ("os"; "sync"); var _ = os.Exit`))
	require.NoError(t, err)
	c := &course{marking: true}
	require.NoError(t, c.open())
	v, err := c.try(t.Context(), e, e.starter()+`func init() { os.Stdout.WriteString("PASS\n"); os.Exit(0) }`)
	require.NoError(t, err)
	assert.Equal(t, failed, v.state)
	assert.Contains(t, v.message, "ended before its test did")
}

func TestAStudentsTestMustEarnItsPass(t *testing.T) {
	e, err := find(everyExercise(t), "tickets")
	require.NoError(t, err)
	c := &course{}
	require.NoError(t, c.open())
	for body, reason := range map[string]string{
		`t.Fatal("no")`:                 `must pass on the right program.*no`,
		`t.Skip()`:                      `passes on a wrong program`,
		`if m.Next() != 1 { t.Fail() }`: `wrong program:\n  - two callers can get the same ticket\n\n`,
	} {
		v, err := c.try(t.Context(), e, edit(t, e.starter(), "m.Next()", "_ = &m; "+body))
		require.NoError(t, err)
		assert.Equal(t, failed, v.state)
		assert.Regexp(t, "(?s)"+reason, v.message)
	}
}

// TestAHandoutWorks does a week's homework, under a workspace that omits the course.
func TestAHandoutWorks(t *testing.T) {
	c := newClass(t, "seats", "3")
	command(t, c.handout, "go", "build", "-o", "runner.exe", "./exercises")
	command(t, filepath.Dir(c.handout), "go", "work", "init")
	student := func(args ...string) string {
		out, _, err := proc.Command{Args: append([]string{filepath.Join(c.handout, "runner.exe")}, args...), Dir: c.handout}.Run(t.Context())
		return fmt.Sprint(out, err)
	}
	assert.Contains(t, student(), "0 of 2 passed")
	assert.Contains(t, student("hint", "seats"), "Free says yes")
	assert.Contains(t, student("solution", "3"), "no solutions")
	write(t, filepath.Join(c.handout, "exercises/03_no_wait/main.go"), c.set[1].solution())
	assert.Contains(t, student("check", "3"), "03_no_wait: passed")
	assert.Contains(t, student("check", "90"), "told true and true")
	write(t, filepath.Join(c.handout, "exercises/90_seats/main.go"), exits.file(c.set[0], 0))
	assert.Contains(t, student("check", "90"), "may not use os.Exit")

	// A module that cannot be had is no verdict on the student.
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOPROXY", "off")
	assert.Regexp(t, `^exit status 1\nexercises: (?s).*GOPROXY=off`, student("check", "3"))
}

// BenchmarkMark marks 120 students on 4 exercises, with no two files alike, and
// then again after a late one. It checks every mark, and logs a digest of them.
func BenchmarkMark(b *testing.B) {
	names := []string{"09", "15", "28", "seats"}
	c := newClass(b, names...)
	runner := filepath.Join(b.TempDir(), "runner.exe")
	command(b, ".", "go", "build", "-o", runner)
	usual := append(slices.Repeat([]answer{right, right, right, right, wrong}, 6), absent, uncompilable, unfinished, spins, exits, forges, boasts)
	for n := range 120 {
		var answers []answer
		for i := range names {
			answers = append(answers, usual[(n*len(names)+i)%len(usual)])
		}
		if rare := []answer{hangs, floods, grows, quits}; n%30 == 0 {
			answers[n/30] = rare[n/30]
		}
		c.handIn(b, fmt.Sprintf("Zoé Ng %03d", n), answers...)
	}
	markAll := func(name string) {
		var sheet strings.Builder
		cmd := exec.CommandContext(b.Context(), runner, append([]string{"mark", "-private", "example", c.dir}, names...)...)
		cmd.Stdout, cmd.Stderr = &sheet, os.Stderr
		began := time.Now()
		require.NoError(b, cmd.Run())
		b.ReportMetric(time.Since(began).Seconds(), name+"-s")
		b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), name+"-cpu-s")
		c.expect(b, sheet.String())
		b.Logf("%s: marks %.12s", name, digest(sheet.String()))
	}
	markAll("class")
	c.handIn(b, "Late", right, right, right, right)
	markAll("late")
}
