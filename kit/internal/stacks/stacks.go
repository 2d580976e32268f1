// Package stacks looks at a running lesson's goroutines: how many there are,
// and on which lines of the lesson they are.
package stacks

import (
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A Home is the folder of a lesson's source, as stack traces spell it. Code in
// it and below it is the lesson's own.
type Home string

// HomeOf returns the folder in which the function f is written.
func HomeOf[Func any](f Func) Home {
	pc := reflect.ValueOf(f).Pointer()
	file, _ := runtime.FuncForPC(pc).FileLine(pc)
	return Home(path.Dir(file))
}

// NameOf returns the name of the function f, without its package.
func NameOf[Func any](f Func) string {
	return strings.TrimPrefix(path.Ext(runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name()), ".")
}

// Name returns the folder's own name.
func (h Home) Name() string { return path.Base(string(h)) }

func (h Home) contains(file string) bool { return strings.HasPrefix(file, string(h)+"/") }

// A Goroutine is one that runs the lesson's code, or that the lesson started.
type Goroutine struct {
	ID    int64
	State string // as the runtime puts it: "running", "chan send" and so on
	File  string // with Line, its innermost line of the lesson; relative to the [Home]
	Line  int
	Away  bool // it is inside a call to something other than channels and locks

	Durable bool // it is durably blocked, as testing/synctest defines that
}

var (
	headerPattern = regexp.MustCompile(`^goroutine (\d+) [^[]*\[([^],]+?)(?: \(\w+\))?[],](?:.*synctest bubble (\d+))?`)
	framePattern  = regexp.MustCompile(`(?m)^(.+)\n\t(.+):(\d+)`)
	syncPattern   = regexp.MustCompile(`^(runtime|iter|(\S+/)?sync|golang.org/x/sync/\w+)\.`)
)

// Goroutines stops the world, and returns the lesson's goroutines in the given
// testing/synctest bubble or, for "", outside any. It leaves out the caller.
func (h Home) Goroutines(bubble string) []Goroutine {
	var own []Goroutine
	for _, text := range strings.Split(dump(true), "\n\n")[1:] { // the caller comes first
		if g, ok := h.parse(text, bubble); ok {
			own = append(own, g)
		}
	}
	return own
}

// Bubble returns the caller's testing/synctest bubble.
func Bubble() string {
	return headerPattern.FindStringSubmatch(dump(false))[3]
}

func dump(all bool) string {
	for size := 8<<10 + runtime.NumGoroutine()<<10; ; size *= 2 {
		buf := make([]byte, size)
		if n := runtime.Stack(buf, all); n < size {
			return string(buf[:n])
		}
	}
}

func (h Home) parse(text, bubble string) (g Goroutine, own bool) {
	if !strings.Contains(text, string(h)) {
		return g, false
	}
	line, _, _ := strings.Cut(text, "\n")
	header := headerPattern.FindStringSubmatch(line)
	if header[3] != bubble {
		return g, false
	}
	g = Goroutine{State: header[2], Durable: strings.Contains(header[0], "(durable)")}
	g.ID, _ = strconv.ParseInt(header[1], 10, 64)
	for _, frame := range framePattern.FindAllStringSubmatch(text, -1) {
		function, file := frame[1], frame[2]
		if h.contains(file) {
			g.File = strings.TrimPrefix(file, string(h)+"/")
			g.Line, _ = strconv.Atoi(frame[3])
			return g, true
		}
		g.Away = g.Away || !syncPattern.MatchString(function)
	}
	return g, false
}

// Count returns the number of the lesson's goroutines, without the caller. It
// costs far less than [Home.Goroutines].
func (h Home) Count() int {
	records := make([]runtime.StackRecord, runtime.NumGoroutine()*5/4+16)
	n, ok := runtime.GoroutineProfile(records)
	if !ok {
		return h.Count()
	}
	own := map[uintptr]bool{}
	isOwn := func(pc uintptr) bool {
		is, known := own[pc]
		if !known {
			frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
			is = h.contains(frame.File)
			own[pc] = is
		}
		return is
	}
	count := 0
	for _, record := range records[1:n] { // the caller comes first
		if slices.ContainsFunc(record.Stack(), isOwn) {
			count++
		}
	}
	return count
}
