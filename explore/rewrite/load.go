package rewrite

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ListArgs are the go command's arguments for the listing that [Load] reads.
var ListArgs = []string{"list", "-e", "-test", "-deps", "-export",
	"-json=ImportPath,Dir,Module,GoFiles,CgoFiles,Export,Deps,ForTest,Error"}

// A BuildError is the go command's complaint about the code as it stands.
type BuildError string

func (e BuildError) Error() string { return string(e) }

// ErrNoTests is the error for a package with nothing to run.
var ErrNoTests = errors.New("it has no tests")

// Packages are a package with its tests, and the packages that they import.
type Packages struct {
	own      []*pkg // those to rewrite, each after what it imports
	module   *module
	hasSched bool // the module can import package sched
}

type module struct{ Path, Dir, GoVersion string }

// A pkg is what go list says about a package, and then its code.
type pkg struct {
	ImportPath, Dir, Export, ForTest string
	Module                           *module
	GoFiles, CgoFiles, Deps          []string
	Error                            *struct{ Pos, Err string }

	fset   *token.FileSet
	files  []*source
	info   *types.Info
	tested bool // it is the one whose tests run
}

// path leaves out the remark in "errgroup [errgroup.test]".
func (p *pkg) path() string {
	path, _, _ := strings.Cut(p.ImportPath, " ")
	return path
}

type source struct {
	name, text string
	syntax     *ast.File
}

func (s *source) isTest() bool { return strings.HasSuffix(s.name, "_test.go") }

// Load reads the listing for the package in dir, and type-checks what is to be
// rewritten: all that lies under dir, and the rest of its module but for the
// course's own plumbing. Files in overlay take the place of those on disk.
func Load(dir, listing string, overlay map[string]string) (*Packages, error) {
	var all []*pkg
	byPath := map[string]*pkg{}
	var complaints []string
	for decoder := json.NewDecoder(strings.NewReader(listing)); decoder.More(); {
		p := new(pkg)
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		if p.Error != nil {
			complaints = append(complaints, strings.TrimPrefix(p.Error.Pos+": "+p.Error.Err, ": "))
		}
		all = append(all, p)
		if byPath[p.path()] == nil || p.ForTest != "" { // the test's own build of it wins
			byPath[p.path()] = p
		}
	}
	if complaints != nil {
		return nil, BuildError(strings.Join(slices.Compact(complaints), "\n"))
	}
	i := slices.IndexFunc(all, func(p *pkg) bool { return p.ForTest != "" })
	if i < 0 {
		return nil, ErrNoTests
	}
	target := byPath[all[i].ForTest]
	if target.Module == nil {
		return nil, errors.New("it is not in a module")
	}

	loaded := &Packages{module: target.Module, hasSched: byPath[schedPath] != nil}
	if _, err := os.Stat(filepath.Join(target.Module.Dir, "explore", "sched")); err == nil {
		loaded.hasSched = loaded.hasSched || target.Module.Path+"/explore/sched" == schedPath
	}
	var plumbing []string
	for _, path := range []string{lessontestPath, checkPath} {
		if p := byPath[path]; p != nil {
			plumbing = append(append(plumbing, path), p.Deps...)
		}
	}
	fset := token.NewFileSet()
	imports := importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(cmp.Or(byPath[path], &pkg{}).Export)
	})
	for _, p := range all {
		switch path := p.path(); {
		case byPath[path] != p, p.Module == nil, p.Module.Path != target.Module.Path, strings.HasSuffix(path, ".test"),
			p.CgoFiles != nil, strings.HasPrefix(path, schedPath), strings.HasSuffix(path, "spiderlab/internal/goid"),
			p.Dir != dir && slices.Contains(plumbing, path):
			continue
		}
		p.fset, p.tested = fset, p.Dir == target.Dir
		if err := p.check(imports, overlay); err != nil {
			return nil, err
		}
		loaded.own = append(loaded.own, p)
	}
	return loaded, nil
}

// check parses p and works out its types.
func (p *pkg) check(imports types.Importer, overlay map[string]string) error {
	var files []*ast.File
	for _, name := range p.GoFiles {
		name = filepath.Join(p.Dir, name)
		text, ok := overlay[name]
		if !ok {
			raw, err := os.ReadFile(name)
			if err != nil {
				return err
			}
			text = string(raw)
		}
		text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r", "") // as the compiler reads it
		syntax, err := parser.ParseFile(p.fset, name, text, parser.SkipObjectResolution)
		if err != nil {
			return BuildError(err.Error())
		}
		p.files, files = append(p.files, &source{name, text, syntax}), append(files, syntax)
	}
	p.info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}
	if _, err := (&types.Config{Importer: imports}).Check(p.path(), p.fset, files, p.info); err != nil {
		return fmt.Errorf("%w (is the explorer built with an older Go than this module uses?)", err)
	}
	return nil
}
