// Package output writes what a lesson leaves behind: its files, and its report
// on the screen.
package output

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime/trace"
	"sync"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/internal/outfile"
	"example.com/spiderlab/kit/lesson/internal/flags"
	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/page"
	"example.com/spiderlab/kit/web"
)

// ErrClosedPipe means that the reader of the output has left, as head does.
var ErrClosedPipe = errors.New("the reader of the output has left")

// Files are those of -out, -html, -timeline and -trace. Each is nil unless its
// flag was given.
type Files struct{ out, html, timeline, trace *file }

// Open opens and locks the files, so that a wrong name shows before the crawl,
// and starts the trace. A file keeps its old content until the first write.
func Open(o *flags.Options) (_ *Files, err error) {
	open := func(name string) *file {
		if name == "" || err != nil {
			return nil
		}
		if name == "-" {
			return &file{w: os.Stdout}
		}
		var f *outfile.File
		if f, err = outfile.Open(name); err != nil {
			return nil
		}
		return &file{w: f}
	}
	files := &Files{open(o.Out), open(o.HTML), open(o.Timeline), open(o.Trace)}
	if err == nil && files.trace != nil {
		err = trace.Start(files.trace)
	}
	if err != nil {
		return nil, errors.Join(err, files.Close())
	}
	return files, nil
}

// A record is a line of -out.
type record struct {
	URL    string `json:"url"`
	Status int    `json:"status"`
	Title  string `json:"title"`
	Error  string `json:"error,omitzero"`
}

// Save writes a page's line to -out. Nothing is buffered, so whatever ends the
// program, each page that was saved has its whole line.
func (f *Files) Save(p web.Page) error {
	if f.out == nil {
		return nil
	}
	r := record{URL: p.URL, Status: p.Status, Title: p.Title}
	if p.Err != nil {
		r.Error = p.Err.Error()
	}
	return closedPipe(f.out.w, writeJSON(f.out, r))
}

// Draw writes -html and -timeline.
func (f *Files) Draw(run *timeline.Run) error {
	var htmlErr, jsonErr error
	if f.html != nil {
		htmlErr = page.WriteRun(f.html, run)
	}
	if f.timeline != nil {
		jsonErr = json.NewEncoder(f.timeline).Encode(run)
	}
	return errors.Join(htmlErr, jsonErr)
}

// Close ends the trace and closes the files.
func (f *Files) Close() (err error) {
	if f.trace != nil {
		trace.Stop()
		err = f.trace.err // package trace ignores the errors of its writes
	}
	for _, file := range []*file{f.out, f.html, f.timeline, f.trace} {
		if file != nil && file.w != os.Stdout {
			err = errors.Join(err, file.w.Close())
		}
	}
	return err
}

// A file takes one write at a time, and none after one has failed.
type file struct {
	mu sync.Mutex
	w  interface {
		fs.File
		io.Writer
	}
	err error
}

func (f *file) Write(p []byte) (n int, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err == nil {
		n, f.err = f.w.Write(p)
	}
	return n, f.err
}

// writeJSON writes v as one line that is safe to show in a terminal.
func writeJSON[T any](w io.Writer, v T) error {
	line, err := json.Marshal(v)
	if err != nil {
		return err
	}
	_, err = w.Write(append(cli.PlainJSON(line), '\n'))
	return err
}

// closedPipe returns [ErrClosedPipe] in place of the error of a write to a pipe.
// Asking what f is works on Windows too, which has no EPIPE.
func closedPipe(f fs.File, err error) error {
	if err == nil {
		return nil
	}
	if info, _ := f.Stat(); info != nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return ErrClosedPipe
	}
	return err
}
