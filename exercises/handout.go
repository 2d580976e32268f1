package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing/fstest"

	"example.com/spiderlab/internal/cli"
)

// A handout takes only the course's own files, so that whatever else lies in
// the instructor's copy stays there. Of exercises/ it takes only the runner.
var (
	handedOutPattern = regexp.MustCompile(`^((0\d_\w+|benchmarks|docs|explore|fakeserver|internal|kit|tools|topics|warmups|exercises/internal)/.*` +
		`|(exercises/)?(README\.md|\.gitignore)|exercises/\w+\.go|go\.mod|go\.sum|doc\.go|bench_test\.go|LICENSE|CHANGELOG\.md|\.gitattributes|\.golangci\.yml)$`)
	keptBackPattern = regexp.MustCompile(`^exercises/\w+_test\.go$|^docs/homework\.md$|/\.git/|(\.bak|\.orig|\.swp|~)$`)
)

// handout writes a copy of the course for students, with the named exercises or all, and no solution.
func (c *course) handout(dir string, names []string) error {
	set, err := c.chosen(names)
	if err != nil {
		return err
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty: name a new folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	files, err := c.courseFiles()
	if err != nil {
		return err
	}
	for _, e := range set {
		files["exercises/answers/"+e.name+".txt"] = &fstest.MapFile{Data: []byte(e.withoutSolution())}
		for name, text := range e.folderWith(e.starter()) {
			files[path.Join("exercises", e.name, name)] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	for name, file := range files {
		if name == "exercises/README.md" {
			file.Data = []byte(withTable(unix(file.Data), set))
		}
		if path.Ext(name) == ".md" {
			file.Data = unlink(files, name)
		}
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	c.printf("%s holds the course, with %s and no solution.\n", dir, cli.Plural(len(set), "exercise"))
	return nil
}

func (c *course) courseFiles() (fstest.MapFS, error) {
	files, root := fstest.MapFS{}, os.DirFS(c.root)
	private, _ := os.Stat(c.private)
	return files, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil && os.SameFile(info, private) && name != "." {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && handedOutPattern.MatchString(name) && !keptBackPattern.MatchString(name) {
			files[name] = &fstest.MapFile{}
			files[name].Data, err = os.ReadFile(filepath.Join(c.root, name))
		}
		return err
	})
}

var tablePattern = regexp.MustCompile(`\| chapter \|.*\n(\|.*\n)*`)

// withTable returns the README with a list of these exercises.
func withTable(readme string, set []*exercise) string {
	var table strings.Builder
	table.WriteString("| chapter | exercise | kind | subject |\n| --- | --- | --- | --- |\n")
	for _, e := range set {
		fmt.Fprintf(&table, "| %s | [%s](%[2]s/main.go) | %s | %s |\n", e.chapter, e.name, e.kind, e.about)
	}
	return tablePattern.ReplaceAllLiteralString(readme, table.String())
}

var linkPattern = regexp.MustCompile(`\[([^][]*)\]\(([^):#]*(?:exercises/|homework\.md|example/)[^)#]*)(?:#[^)]*)?\)`)

// unlink returns a page in which links to what was left out are plain text.
func unlink(files fstest.MapFS, page string) []byte {
	return linkPattern.ReplaceAllFunc(files[page].Data, func(link []byte) []byte {
		parts := linkPattern.FindSubmatch(link)
		if _, err := files.Stat(path.Join(path.Dir(page), string(parts[2]))); err != nil {
			return parts[1]
		}
		return link
	})
}
