package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"regexp"
	"strconv"
	"strings"
)

// A file rewrites one source file. Each of its methods returns a node's new text.
// The names that it brings in begin and end with _, so that they hide no others.
type file struct {
	*Result
	*source
	pkg    *pkg
	code   *code
	shared map[types.Object]bool
	native map[string]bool // tests that are not explored

	stopAfter map[ast.Node]int // operations that another follows in the same statement, with its site
	openLoops int              // loops around this point that need not end
	tail      []string         // declarations to add at the end
}

var constraintPattern = regexp.MustCompile(`(?m)^// ?(go:build|\+build) .*`)

func (f *file) rewrite(resets []reset) string {
	f.stopAfter = map[ast.Node]int{}
	name := f.syntax.Name.End()
	head := f.text[:f.offset(name)]
	if version.Compare("go"+f.pkg.Module.GoVersion, "go1.18") < 0 && !strings.Contains(head, "go:build go1.") {
		// The new text calls generic functions. Go 1.21 has those, and still the old loops.
		head = "//go:build go1.21\n\n//line " + f.name + ":1:1\n" + constraintPattern.ReplaceAllString(head, "")
	}
	body := f.span(f.syntax, name, f.syntax.FileEnd)
	for n, reset := range resets {
		if reset.in == f.source {
			f.tail = append(f.tail, fmt.Sprintf("func init() { _sched_.OnReset(%d, func() { %s }) }", n, reset.text(f)))
		}
	}
	return fmt.Sprintf("%s; import _sched_ %q%s\nvar _ = _sched_.Enter\n%s\n", head, f.Sched, body, strings.Join(f.tail, "\n"))
}

func (f *file) offset(pos token.Pos) int { return int(pos - f.syntax.FileStart) }
func (f *file) line(pos token.Pos) int   { return f.pkg.fset.PositionFor(pos, false).Line }

// verbatim returns n as it was written.
func (f *file) verbatim(n ast.Node) string { return f.text[f.offset(n.Pos()):f.offset(n.End())] }

// at tells the compiler which line comes next, after text that has lost or gained some.
func (f *file) at(pos token.Pos) string { return fmt.Sprintf("/*line :%d:1*/", f.line(pos)) }

// span returns a part of n, in which n's children are rewritten.
func (f *file) span(n ast.Node, from, to token.Pos) string {
	var text strings.Builder
	ast.Inspect(n, func(child ast.Node) bool {
		if child != n && child != nil && from <= child.Pos() && child.End() <= to {
			text.WriteString(f.text[f.offset(from):f.offset(child.Pos())] + f.node(child))
			from = child.End()
		}
		return child == n
	})
	return text.String() + f.text[f.offset(from):f.offset(to)]
}

func (f *file) children(n ast.Node) string { return f.span(n, n.Pos(), n.End()) }

func (f *file) node(n ast.Node) string {
	switch n := n.(type) {
	case *ast.ImportSpec:
		return f.importSpec(n)
	case *ast.FuncDecl:
		return f.funcDecl(n)
	case ast.Stmt:
		return f.statement(n)
	case ast.Expr:
		if site := f.stopAfter[n]; site > 0 {
			return fmt.Sprintf("_sched_.Then(_g_, %d, %s)", site, f.expression(n))
		}
		return f.expression(n)
	}
	return f.children(n)
}

func (f *file) importSpec(n *ast.ImportSpec) string {
	path, _ := strconv.Unquote(n.Path.Value)
	if path != "sync" && path != "testing/synctest" {
		return f.verbatim(n)
	}
	return f.span(n, n.Pos(), n.Path.Pos()) + strconv.Quote(f.Sched+"/"+strings.TrimPrefix(path, "testing/"))
}

func (f *file) funcDecl(n *ast.FuncDecl) string {
	if n.Body == nil {
		return f.verbatim(n)
	}
	head, body := f.text[f.offset(n.Pos()):f.offset(n.Body.Pos())], f.node(n.Body)
	if strings.Contains(body, "_g_") {
		body = enter(body)
	}
	rename := func(name string) string { return strings.Replace(head, n.Name.Name, name, 1) + body }
	switch native, isTest := f.native[n.Name.Name]; {
	case isTest && f.isTest() && n.Recv == nil:
		f.tail = append(f.tail, fmt.Sprintf("func %[1]s(t %[2]s) { _sched_.Test(t, _%[1]s_, %[3]t) }",
			n.Name.Name, f.verbatim(n.Type.Params.List[0].Type), !native))
		return rename("_" + n.Name.Name + "_")
	case isInit(n): // which nothing could call again under that name
		f.tail = append(f.tail, fmt.Sprintf("func init() { %s() }", initName(n)))
		return rename(initName(n))
	}
	return head + body
}

func enter(body string) string { return "{ _g_ := _sched_.Enter(); defer _g_.Leave(); " + body[1:] }

func (f *file) expression(n ast.Expr) string {
	switch n := n.(type) {
	case *ast.FuncLit:
		return f.span(n, n.Pos(), n.Body.Pos()) + enter(f.node(n.Body))
	case *ast.SelectorExpr:
		if standIn := f.standIn(n); standIn != "" {
			return standIn
		}
	case *ast.CallExpr:
		if _, isChan := f.underlying(n).(*types.Chan); isChan && f.builtin(n) == "make" && len(n.Args) == 2 {
			return fmt.Sprintf("%s_sched_.Buffer(%d, int(%s))%s", f.span(n, n.Pos(), n.Args[1].Pos()),
				f.site(n, ""), f.node(n.Args[1]), f.span(n, n.Args[1].End(), n.End()))
		}
		if last := len(n.Args) - 1; startsPattern.MatchString(f.calleeName(n)) && !f.hasStops(n.Args[last]) && !f.pkg.info.Types[n.Args[last]].IsNil() {
			return fmt.Sprintf("%s_sched_.Stopping(%d, %s)%s", f.span(n, n.Pos(), n.Args[last].Pos()),
				f.site(n, ""), f.node(n.Args[last]), f.span(n, n.Args[last].End(), n.End()))
		}
	}
	return f.children(n)
}

// startsPattern matches the functions that run their last argument on a new goroutine.
var startsPattern = regexp.MustCompile(`^(\(\*sync\.WaitGroup\)\.Go|(time|context)\.AfterFunc)$`)

// hasStops reports whether e is certainly a function that is being rewritten.
func (f *file) hasStops(e ast.Expr) bool {
	_, literal := ast.Unparen(e).(*ast.FuncLit)
	fn := f.pkg.function(e)
	return literal || fn != nil && f.code.units[fn.FullName()] != nil
}

// standIn returns what takes the place of a function whose result would differ
// from run to run, or "".
func (f *file) standIn(n *ast.SelectorExpr) (text string) {
	fn, _ := f.pkg.info.Uses[n.Sel].(*types.Func)
	if fn == nil || fn.Pkg() == nil || fn.Signature().Recv() != nil {
		return ""
	}
	switch path, name := fn.Pkg().Path(), fn.Name(); {
	case path == "runtime" && name == "NumCPU":
		text = "(func() int { return _sched_.Cores })"
	case path == "runtime" && name == "GOMAXPROCS":
		text = "(func(int) int { return _sched_.Cores })"
	case strings.HasPrefix(name, "New"):
		return ""
	case path == "math/rand/v2" && name == "N":
		f.tail = append(f.tail, "var _ = "+f.verbatim(n.X)+".Int")
		return "_sched_.RandN"
	case path == "math/rand/v2":
		text = "_sched_.Rand()." + name
	case path == "math/rand":
		text = "_sched_.OldRand()." + name
	default:
		return ""
	}
	f.tail = append(f.tail, "var _ = "+f.verbatim(n)) // or its import might be unused
	return text
}

// site registers a place to stop at n's line, and returns its number.
func (f *file) site(n ast.Node, waits string) int {
	f.Sites = append(f.Sites, Site{File: f.name, Line: f.line(n.Pos()), Waits: waits})
	return len(f.Sites) - 1
}

// underlying returns e's underlying type. A type parameter has its constraint's, if that is one type.
func (f *file) underlying(e ast.Expr) types.Type {
	t := f.pkg.info.TypeOf(e)
	if t == nil {
		return nil
	}
	if constraint, ok := t.Underlying().(*types.Interface); ok && constraint.NumEmbeddeds() == 1 {
		if union, ok := constraint.EmbeddedType(0).(*types.Union); ok && union.Len() == 1 {
			return union.Term(0).Type().Underlying()
		}
	}
	return t.Underlying()
}
