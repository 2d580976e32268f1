package main

// This file serves the exercises in which the student writes the test.

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"

	"example.com/spiderlab/explore/program"
	"example.com/spiderlab/explore/rewrite"
	"example.com/spiderlab/internal/cli"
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

// errNotOnRight says that a student's test does not pass on the right program.
var errNotOnRight = errors.New("the test fails on the right program, though only in the build that also holds the wrong ones")

// runTest judges a student's test: it must pass on the right program, and fail on each wrong one.
func (c *course) runTest(ctx context.Context, t target, files map[string]string) (verdict, error) {
	missed, note, err := c.missed(ctx, t, files)
	if _, unbuilt := errors.AsType[rewrite.BuildError](err); unbuilt || errors.Is(err, errNotOnRight) {
		// The story is told of the program as the student sees it.
		if v, err := c.run(ctx, t, files); err != nil || v.state != passed {
			return verdict{v.state, "Your test must pass on the right program.\n" + v.message}, err
		} else if !unbuilt {
			return verdict{failed, "Your test must pass on the right program, and in a rare order it does not.\n"}, nil
		}
		return verdict{}, fmt.Errorf("it does not build with the wrong programs:\n%w", err)
	}
	if len(missed) == 0 {
		return verdict{passed, paragraphs("Your test passes on the right program, and catches "+cli.Plural(len(t.wrong), "wrong one")+".\n", note)}, err
	}
	var faults strings.Builder
	for _, n := range missed {
		faults.WriteString(cli.Wrap(t.wrong[n-1].fault, "  - ", "    "))
	}
	return verdict{failed, paragraphs("Your test passes on a wrong program:\n"+faults.String(),
		"What would a caller see go wrong, and does your test look at that?\n", note)}, err
}

// missed returns the numbers of the wrong programs on which a test passes.
func (c *course) missed(ctx context.Context, t target, files map[string]string) (missed []int, note string, err error) {
	all, _ := t.allPrograms() // it was tried when the exercise was read
	files = maps.Clone(files)
	maps.Copy(files, all)
	p, err := program.Load(ctx, t.folder, files, "")
	if err != nil {
		return nil, "", err
	}
	defer p.Close()

	for n := range t.wrong {
		missed = append(missed, n+1)
	}
	var raced *program.Binary
	work, both := c.group(ctx)
	work.Go(func() error {
		plain, err := c.buildOnRight(both, p, false)
		if err == nil {
			missed, err = c.survivors(both, plain, missed)
		}
		return err
	})
	work.Go(func() (err error) {
		raced, err = c.buildOnRight(both, p, true)
		note, err = c.excuseNoRace(err)
		return err
	})
	if err = work.Wait(); err == nil && raced != nil {
		missed, err = c.survivors(ctx, raced, missed)
	}
	return missed, note, err
}

// buildOnRight builds p, and sees its test pass on the right program.
func (c *course) buildOnRight(ctx context.Context, p *program.Program, race bool) (*program.Binary, error) {
	binary, err := p.Build(ctx, race)
	if err != nil {
		return nil, err
	}
	result, err := c.exploreProgram(ctx, binary, 0)
	if err == nil && result.Fault != nil {
		err = errNotOnRight
	}
	return binary, err
}

// survivors returns those of the numbered programs on which the test does not fail.
func (c *course) survivors(ctx context.Context, binary *program.Binary, numbers []int) (left []int, err error) {
	for _, n := range numbers {
		result, err := c.exploreProgram(ctx, binary, n)
		if err != nil {
			return nil, err
		}
		if !result.Failed() {
			left = append(left, n)
		}
	}
	return left, nil
}

func (c *course) exploreProgram(ctx context.Context, binary *program.Binary, n int) (*program.Result, error) {
	binary.Env, binary.Brief = []string{fmt.Sprint(wrongVariable, "=", n)}, true
	results, err := c.exploreConfined(ctx, binary)
	if err != nil {
		return nil, err
	}
	return results[len(results)-1], nil
}
