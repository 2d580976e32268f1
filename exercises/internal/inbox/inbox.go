// Package inbox finds the exercises' files in what students hand in. It only
// reads: an archive is never unpacked, and a link inside a submission never followed.
package inbox

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/spiderlab/exercises/internal/rules"
)

const (
	maxInner = 200 << 20 // the bytes of the archives inside one student's archives
	maxDepth = 3         // archives inside each other
	maxFiles = 100       // that one student has for one exercise
)

// A Submission is all that one student handed in.
type Submission struct {
	Student string
	Files   map[string][]File // by exercise
	Unread  []string          // what could not be looked into, and why

	exercises []string
	inner     int64 // the bytes read towards maxInner
}

// A File may be a student's answer. One that is too large is cut, just past the limit.
type File struct {
	Path string
	Text []byte
}

var (
	archivePattern = regexp.MustCompile(`(?i)\.(zip|rar|7z|tgz|tar(\.\w+)?)$`)
	litterPattern  = regexp.MustCompile(`(^|/)(__MACOSX|\.git|\.Trash[^/]*|\._[^/]*)(/|$)`)
	// A name may have what a file manager adds to a copy: "03_no_wait (1)", "main copy.go".
	copyPattern = regexp.MustCompile(`[ (].*|-\d+$`)
)

// Read returns a submission for each folder or archive in dir, by name, and
// the names of the other files there. It passes over the folder skip.
func Read(dir string, exercises []string, skip string) (all []*Submission, others []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, err
	}
	skipped, _ := os.Stat(skip)
	students := map[string]*Submission{}
	for _, entry := range entries {
		name, student := filepath.Join(dir, entry.Name()), entry.Name()
		info, err := os.Stat(name) // a link here is the instructor's own
		isDir := err == nil && info.IsDir()
		switch {
		case student[0] == '.' || student == "__MACOSX" || isDir && os.SameFile(info, skipped):
			continue
		case !isDir && archivePattern.MatchString(student):
			student = archivePattern.ReplaceAllString(student, "")
		case !isDir:
			others = append(others, student)
			continue
		}
		student = norm.NFC.String(student)
		if students[student] == nil {
			students[student] = &Submission{Student: student, Files: map[string][]File{}, exercises: exercises}
		}
		if isDir {
			students[student].walk(name)
		} else {
			students[student].file(entry.Name(), 0, func() (io.ReadCloser, error) { return os.Open(name) }, 0)
		}
	}
	for _, student := range slices.Sorted(maps.Keys(students)) {
		all = append(all, students[student])
	}
	return all, others, nil
}

func (s *Submission) walk(dir string) {
	// The final separator leads through a link.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		shown, _ := filepath.Rel(filepath.Dir(dir), name)
		if shown = filepath.ToSlash(shown); err != nil {
			s.note(shown, errors.Unwrap(err))
		} else if !entry.IsDir() {
			s.file(shown, entry.Type(), func() (io.ReadCloser, error) { return os.Open(name) }, 0)
		}
		return nil
	})
}

// file takes in one file, which lies inside depth archives.
func (s *Submission) file(name string, mode fs.FileMode, open func() (io.ReadCloser, error), depth int) {
	exercise := s.exerciseOf(name)
	switch {
	case litterPattern.MatchString(name):
	case !mode.IsRegular():
		if exercise != "" || s.exerciseOf(name+"/main.go") != "" {
			s.note(name, errors.New("it is a link, or else no ordinary file"))
		}
	case exercise != "":
		s.note(name, s.answer(exercise, name, open))
	case strings.EqualFold(path.Ext(name), ".zip"):
		s.note(name, s.archive(name, open, depth))
	case archivePattern.MatchString(name):
		s.note(name, errors.New("only ZIP archives are read"))
	}
}

// exerciseOf returns the exercise of a file NAME/main.go or NAME.go, or else "".
func (s *Submission) exerciseOf(file string) string {
	file, isGo := strings.CutSuffix(strings.ToLower(file), ".go")
	name := copyPattern.ReplaceAllString(path.Base(file), "")
	if name == "main" {
		name = copyPattern.ReplaceAllString(path.Base(strings.TrimSuffix(path.Dir(file), ".zip")), "")
	}
	if isGo && slices.Contains(s.exercises, name) {
		return name
	}
	return ""
}

func (s *Submission) answer(exercise, name string, open func() (io.ReadCloser, error)) error {
	if len(s.Files[exercise]) == maxFiles {
		return nil // that many are ambiguous enough
	}
	r, err := open()
	if err != nil {
		return err
	}
	defer r.Close()
	text, err := io.ReadAll(io.LimitReader(r, 2*rules.MaxSize+4)) // still too large without its CRs
	if err == nil {
		s.Files[exercise] = append(s.Files[exercise], File{name, text})
	}
	return err
}

func (s *Submission) archive(name string, open func() (io.ReadCloser, error), depth int) error {
	if depth == maxDepth {
		return errors.New("it lies inside too many archives")
	}
	r, err := open()
	if err != nil {
		return err
	}
	defer r.Close()
	content, size, err := s.seekable(r)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(content, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is used as a path
		return err
	}
	for _, f := range archive.File {
		if inside := name + "/" + strings.ReplaceAll(f.Name, `\`, "/"); !strings.HasSuffix(inside, "/") {
			s.file(inside, f.Mode(), f.Open, depth+1)
		}
	}
	return nil
}

// seekable returns a file as it is, and reads an archive's entry into memory.
func (s *Submission) seekable(r io.Reader) (io.ReaderAt, int64, error) {
	if file, ok := r.(*os.File); ok {
		size, err := file.Seek(0, io.SeekEnd)
		return file, size, err
	}
	content, err := io.ReadAll(io.LimitReader(r, maxInner-s.inner))
	if s.inner += int64(len(content)); s.inner == maxInner {
		err = fmt.Errorf("archives inside archives may hold %d MB in all", maxInner>>20)
	}
	return bytes.NewReader(content), int64(len(content)), err
}

func (s *Submission) note(name string, err error) {
	if err != nil && len(s.Unread) < maxFiles {
		s.Unread = append(s.Unread, fmt.Sprintf("%s was not read: %v.", name, err))
	}
}
