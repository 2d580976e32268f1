package main

// This file makes the wrong programs that a student's test must catch.

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// A wrongProgram is the supplied one with a fault put in.
type wrongProgram struct {
	fault string
	diff  string // runs of lines, marked with - and +, with a line of ... between them
}

// apply returns the files with the fault in them.
func (w wrongProgram) apply(files map[string]string) (map[string]string, error) {
	files = maps.Clone(files)
	for hunk := range strings.SplitSeq(strings.ReplaceAll(w.diff, "\n...\n", "\n\x00"), "\x00") {
		before, after, found := "\n"+side(hunk, "-", "+"), "\n"+side(hunk, "+", "-"), 0
		for name, text := range files {
			found += strings.Count(text, before)
			files[name] = strings.Replace(text, before, after, 1)
		}
		if found != 1 {
			return nil, fmt.Errorf("wrong: %s: these lines must be in the right program once, and are there %d times:%s", w.fault, found, before)
		}
	}
	return files, nil
}

// wrongVariable is the environment variable that holds a wrong program's number, from 1.
const wrongVariable = "SPIDERLAB_WRONG"

// allPrograms returns the supplied files with every wrong program in them, so
// that one build serves for all. A function that one of them changes begins with
//
//	if _wrong_ == "2" { return func() RESULTS { ITS BODY }() }
func (e *exercise) allPrograms() (map[string]string, error) {
	starts := map[string][]string{} // by file, and then by declaration
	for n, w := range e.wrong {
		files, err := w.apply(e.supplied)
		if err != nil {
			return nil, err
		}
		for name, text := range files {
			right, wrong := functions(e.supplied[name]), functions(text)
			if !slices.EqualFunc(right, wrong, func(a, b function) bool { return a.before == b.before }) {
				return nil, fmt.Errorf("wrong: %s: it must be Go, and change only the insides of functions", w.fault)
			}
			if starts[name] == nil {
				starts[name] = make([]string, len(right))
			}
			for i, f := range wrong {
				if f.body != right[i].body {
					starts[name][i] += fmt.Sprintf(`if _wrong_ == "%d" { %s }; `, n+1, f.call())
				}
			}
		}
	}
	files := map[string]string{"which-program.go": ignoreTag + fmt.Sprintf("package main\nimport \"os\"\nvar _wrong_ = os.Getenv(%q)\n", wrongVariable)}
	for name, text := range e.supplied {
		for i, f := range functions(text) {
			files[name] += f.before + starts[name][i] + f.body
		}
	}
	return files, nil
}

// A function is a part of a file: the inside of a function, and the text since the last.
type function struct{ before, results, body string }

// call returns statements that run f's body in place of the function that they stand in.
func (f function) call() string {
	if f.results == "" {
		return "func() {" + f.body + "}(); return"
	}
	return "return func() " + f.results + " {" + f.body + "}()"
}

// functions cuts text into its functions. The last has no body, and holds the rest.
func functions(text string) (all []function) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution) // the compiler will say more
	between := func(from, to token.Pos) string { return text[from-file.FileStart : to-file.FileStart] }
	from := file.FileStart
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Body != nil && f.Body.Rbrace.IsValid() {
			results := strings.TrimSpace(between(f.Type.Params.End(), f.Body.Lbrace))
			all = append(all, function{between(from, f.Body.Lbrace+1), results, between(f.Body.Lbrace+1, f.Body.Rbrace)})
			from = f.Body.Rbrace
		}
	}
	return append(all, function{before: text[from-file.FileStart:]})
}
