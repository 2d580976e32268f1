// Docgen refills the marked blocks of Markdown files from the code.
//
//	go generate ./...                       every file in the repository
//	go run ./tools/docgen FILE.md ...       only these
//	go run ./tools/docgen -text ...         leave the pictures as they are
//
// A block starts with one of the lines below, and ends with the line
// <!-- end -->. Paths count from the Markdown file's folder.
//
//	<!-- excerpt main.go -->                the whole file
//	<!-- excerpt main.go crawl -->          a function or type, with its comment
//	<!-- excerpt main.go queue.take -->     a method
//	<!-- excerpt main.go "seen :=" "}" -->  a range of lines
//	<!-- diff old.go new.go crawl -->       what changed; chosen like an excerpt
//	<!-- picture a.svg . -site wide -->     runs the lesson in . and draws a.svg
//
// A range starts at the only line that contains the first text, and ends at the
// next that contains the second. "}" is a brace indented like the first line.
//
// go test checks every relative link. With -tags slow it also checks that
// excerpts and diffs match the code, which a student's experiments need not.
package main

//go:generate go run .

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/tools/course"
)

func main() {
	textOnly := flag.Bool("text", false, "leave the pictures as they are")
	files := cli.ParseArgs("docgen refills the marked blocks of the given Markdown files, or of all.")
	if err := run(files, !*textOnly); err != nil {
		fmt.Fprintln(os.Stderr, "docgen:", err)
		os.Exit(1)
	}
}

func run(files []string, pictures bool) (err error) {
	if len(files) == 0 {
		if files, err = allMarkdown(); err != nil {
			return err
		}
	}
	for _, file := range files {
		old, err := readText(file)
		if err != nil {
			return err
		}
		fresh, err := refill(old, filepath.Dir(file), pictures)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if fresh != old {
			if err := os.WriteFile(file, []byte(fresh), 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}

// allMarkdown lists the module's Markdown files, outside testdata and hidden folders.
func allMarkdown() (files []string, err error) {
	root := course.Root()
	if root == "" {
		return nil, errors.New("run this inside a copy of the course")
	}
	err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && path != root && (d.Name()[0] == '.' || d.Name() == "testdata" || d.Name() == "node_modules"):
			return fs.SkipDir
		case filepath.Ext(path) == ".md":
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

// readText returns a file's text with LF line ends, whatever the checkout's.
func readText(file string) (string, error) {
	data, err := os.ReadFile(file)
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}
