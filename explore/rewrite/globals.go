package rewrite

// Thousands of schedules share one process, but each must begin as a process
// does. So package-level variables are initialised again before each, unless
// that would repeat something that must happen only once.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// repeatablePattern matches the packages whose functions may be called again.
var repeatablePattern = regexp.MustCompile(`^(sync|context|time|container|math|errors|fmt|log$|strings|strconv|bytes|slices|maps|sort|cmp|runtime$|golang.org/x/(sync|time))`)

// A unit is a function, or a package-level variable's initialiser.
type unit struct {
	pkg  *pkg
	in   *source
	node ast.Node
	uses []types.Object // the package-level variables, constants and functions that it names
}

// code is what the rewritten packages' functions use.
type code struct {
	packages []*pkg
	units    map[string]*unit // by full name
	funcs    []*unit          // in the order of the source
}

func analyse(packages []*pkg) *code {
	c := &code{packages: packages, units: map[string]*unit{}}
	for _, p := range packages {
		for _, source := range p.files {
			for _, decl := range source.syntax.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok {
					u := newUnit(p, fn)
					c.units[fullName(p.info.Defs[fn.Name])], c.funcs = u, append(c.funcs, u)
				}
			}
		}
	}
	return c
}

func newUnit(p *pkg, node ast.Node) *unit {
	u := &unit{pkg: p, in: p.fileAt(node.Pos()), node: node}
	for n := range ast.Preorder(node) {
		if name, ok := n.(*ast.Ident); ok {
			if fn, ok := p.info.Uses[name].(*types.Func); ok && fn.Pkg() != nil {
				u.uses = append(u.uses, fn.Origin())
			} else if k, ok := p.info.Uses[name].(*types.Const); ok && k.Pkg() != nil || isGlobal(p.info.Uses[name]) {
				u.uses = append(u.uses, p.info.Uses[name])
			}
		}
	}
	return u
}

func (p *pkg) fileAt(pos token.Pos) *source {
	return p.files[slices.IndexFunc(p.files, func(s *source) bool { return s.syntax.FileStart <= pos && pos <= s.syntax.FileEnd })]
}

// fullName is the same for an object as its own package and as others see it.
func fullName(object types.Object) string {
	if fn, ok := object.(*types.Func); ok {
		return fn.FullName()
	}
	return object.Pkg().Path() + "." + object.Name()
}

// reach returns what u uses, and what those functions use in turn if follow allows.
func (c *code) reach(u *unit, follow func(*unit) bool) []types.Object {
	all, seen := slices.Clone(u.uses), map[*unit]bool{u: true}
	for i := 0; i < len(all); i++ {
		if next := c.units[fullName(all[i])]; next != nil && !seen[next] && follow(next) {
			seen[next], all = true, append(all, next.uses...)
		}
	}
	return all
}

func everywhere(*unit) bool { return true }

// inTests also counts the main.go of an exercise in which the student writes the test.
func inTests(u *unit) bool {
	return u.in.isTest() || slices.ContainsFunc(u.in.syntax.Imports, func(i *ast.ImportSpec) bool { return i.Path.Value == `"testing"` })
}

var testPattern = regexp.MustCompile(`^Test($|\P{Ll})`)

// testName returns u's name if it is a test or TestMain, or else "".
func (u *unit) testName() string {
	if fn := u.node.(*ast.FuncDecl); u.pkg.tested && u.in.isTest() && fn.Recv == nil && testPattern.MatchString(fn.Name.Name) {
		return fn.Name.Name
	}
	return ""
}

func (c *code) tests() (tests []Test) {
	for _, u := range c.funcs {
		if name := u.testName(); name != "" && name != "TestMain" {
			uses := c.reach(u, inTests)
			timed := slices.ContainsFunc(uses, func(o types.Object) bool { return o.Pkg().Path() == "time" })
			tests = append(tests, Test{name, slices.ContainsFunc(uses, startsSchedules), !timed})
		}
	}
	return tests
}

func startsSchedules(object types.Object) bool {
	path := object.Pkg().Path()
	return path == checkPath || path == lessontestPath && slices.Contains([]string{"Check", "Diagnose", "Play", "Explore"}, object.Name())
}

func isInit(fn *ast.FuncDecl) bool     { return fn.Recv == nil && fn.Name.Name == "init" }
func initName(fn *ast.FuncDecl) string { return fmt.Sprintf("_init%d_", fn.Pos()) }

// A reset is one step of initialising the packages again.
type reset struct {
	in        *source
	variables []*types.Var // those that it declares
	unit      *unit        // an initialiser or an init function; nil to give a variable its zero value
}

func (r reset) text(f *file) string {
	if r.unit == nil {
		return fmt.Sprintf("_sched_.Zero(&%s)", r.variables[0].Name())
	}
	if fn, ok := r.unit.node.(*ast.FuncDecl); ok {
		return initName(fn) + "()"
	}
	var names []string
	for _, v := range r.variables {
		names = append(names, v.Name())
	}
	return strings.Join(names, ", ") + " = " + f.at(r.unit.node.Pos()) + f.node(r.unit.node)
}

// resets returns the steps that can be repeated, in Go's order. A step that
// can't pins every variable that it uses, and so does a test that runs outside
// the schedules. A step that sets a pinned variable can't be repeated either.
func (c *code) resets(native map[string]bool) []reset {
	steps, pinned := c.initialisation(), map[string]bool{}
	pin := func(objects []types.Object) {
		for _, object := range objects {
			pinned[fullName(object)] = pinned[fullName(object)] || isGlobal(object)
		}
	}
	for _, u := range c.funcs {
		if name := u.testName(); name == "TestMain" {
			pin(c.reach(u, everywhere))
		} else if native[name] {
			pin(c.reach(u, inTests))
		}
	}
	for before := -1; len(steps) != before; {
		before = len(steps)
		steps = slices.DeleteFunc(steps, func(r reset) bool {
			var sets, uses []types.Object
			for _, v := range r.variables {
				sets = append(sets, v)
			}
			if r.unit != nil {
				uses = c.reach(r.unit, everywhere)
			}
			if sets == nil { // an init function may set whatever it names
				sets = uses
			}
			once := slices.ContainsFunc(sets, func(o types.Object) bool { return pinned[fullName(o)] }) || slices.ContainsFunc(uses, c.unrepeatable)
			if once {
				pin(slices.Concat(sets, uses))
			}
			return once
		})
	}
	return steps
}

// unrepeatable reports whether object is a function that might mind a second
// call, as flag.Bool and sql.Register do.
func (c *code) unrepeatable(object types.Object) bool {
	path := object.Pkg().Path()
	_, isFunc := object.(*types.Func)
	return isFunc && !repeatablePattern.MatchString(path) && !slices.ContainsFunc(c.packages, func(p *pkg) bool { return p.path() == path })
}

// initialisation lists every step, but for those of variables that hold no state.
func (c *code) initialisation() (steps []reset) {
	for _, p := range c.packages {
		for _, source := range p.files {
			for _, v := range p.uninitialised(source) {
				steps = append(steps, reset{in: source, variables: []*types.Var{v}})
			}
		}
		for _, init := range p.info.InitOrder {
			// An error is known by its identity, which others may have kept.
			if v := init.Lhs[0]; len(init.Lhs) > 1 || v.Name() != "_" && v.Type().String() != "error" {
				steps = append(steps, reset{p.fileAt(v.Pos()), init.Lhs, newUnit(p, init.Rhs)})
			}
		}
		for _, u := range c.funcs {
			if u.pkg == p && isInit(u.node.(*ast.FuncDecl)) {
				steps = append(steps, reset{in: u.in, unit: u})
			}
		}
	}
	return steps
}

// uninitialised returns a file's package-level variables that begin as zero.
func (p *pkg) uninitialised(s *source) (variables []*types.Var) {
	after := s.syntax.FileStart
	for _, decl := range s.syntax.Decls {
		text := s.text[after-s.syntax.FileStart : decl.End()-s.syntax.FileStart] // with its comment
		after = decl.End()
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.VAR && !strings.Contains(text, "//go:") {
			for _, spec := range decl.Specs {
				for _, name := range spec.(*ast.ValueSpec).Names {
					if spec.(*ast.ValueSpec).Values == nil && name.Name != "_" {
						variables = append(variables, p.info.Defs[name].(*types.Var))
					}
				}
			}
		}
	}
	return variables
}
