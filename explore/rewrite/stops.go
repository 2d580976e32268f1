package rewrite

// This file decides where a goroutine stops: before whatever another goroutine
// could notice, or could change.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

const (
	receiving = "waiting to receive"
	sending   = "waiting to send"
	selecting = "waiting in a select"
)

var (
	// Calls that only compute.
	plainPattern = regexp.MustCompile(`^\(?\*?(strings|strconv|bytes|errors|math|unicode|path|cmp|time\.(Time|Duration)\))[./]|` +
		`^fmt\.(Sprint|Errorf)|^time\.(After|Tick|NewTimer|NewTicker)$|^\(context\.Context\)\.(Done|Value)$|^\(\*testing\.common\)\.Helper$`)
	outsidePattern = regexp.MustCompile(`^(net\.(Dial|Listen|Lookup)|\(\*net\.(Dialer|ListenConfig)\)\.(Dial|Listen)|net/http\.ListenAndServe|` +
		`net/http/httptest\.New\w*Server|\(\*os/exec\.Cmd\)\.(Run|Start|Output|CombinedOutput)|os/signal\.Notify|os\.Pipe|testing\.AllocsPerRun|go\.uber\.org/goleak\.(VerifyNone|Find))`)
	exitPattern = regexp.MustCompile(`^(os\.Exit|log\.Fatal|\(\*log\.Logger\)\.Fatal)`)
)

// stop returns the stop before n, or "" if it needs none.
func (f *file) stop(n ast.Stmt) string {
	switch n := n.(type) {
	case *ast.BlockStmt, *ast.CaseClause:
		return ""
	case *ast.BranchStmt:
		if n.Tok == token.GOTO { // it may make a loop
			return fmt.Sprintf("_g_.Loop(%d, false); ", f.site(n, ""))
		}
	case *ast.IfStmt:
		return f.stopFor(n, n.Init, n.Cond)
	case *ast.ForStmt:
		return f.stopFor(n, n.Init)
	case *ast.RangeStmt:
		if _, isChan := f.underlying(n.X).(*types.Chan); !isChan || len(f.operations(n.X)) > 0 {
			return f.stopFor(n, n.X)
		}
		return ""
	case *ast.TypeSwitchStmt:
		return f.stopFor(n, n.Init, n.Assign)
	case *ast.SwitchStmt:
		parts := []ast.Node{n.Init, n.Tag}
		for _, clause := range n.Body.List {
			for _, e := range clause.(*ast.CaseClause).List {
				parts = append(parts, e)
			}
		}
		return f.stopFor(n, parts...)
	case *ast.SelectStmt:
		return f.stopForSelect(n)
	case *ast.GoStmt:
		return f.stopForParts(n, n.Call, true)
	case *ast.DeferStmt:
		return f.stopForParts(n, n.Call, false)
	}
	return f.stopFor(n, n)
}

// stopFor returns the stop before parts of n, or "". Where they hold several
// operations, it marks all but the last for a stop of their own.
func (f *file) stopFor(n ast.Stmt, parts ...ast.Node) string {
	ops := f.operations(parts...)
	if len(ops) == 0 {
		if !f.touches(parts...) {
			return ""
		}
		return fmt.Sprintf("_g_.Stop(%d); ", f.site(n, ""))
	}
	for i, op := range ops[:len(ops)-1] {
		f.markStop(op, f.site(n, f.waits(ops[i+1])))
	}
	site := f.site(n, f.waits(ops[0]))
	if f.isUpdate(n) {
		f.stopAfter[n] = f.site(n, "")
		f.Sites[f.stopAfter[n]].Write = true
	}
	for _, op := range ops {
		switch name := f.calleeName(op); {
		case name == "time.Sleep" && len(ops) == 1:
			return fmt.Sprintf("_g_.Sleep(%d, %t); ", site, f.isTest())
		case outsidePattern.MatchString(name):
			return fmt.Sprintf("_g_.Refuse(%d, %q); ", site, name)
		case exitPattern.MatchString(name):
			return fmt.Sprintf("_g_.Exit(%d, %q); ", site, name)
		}
	}
	return fmt.Sprintf("_g_.Stop(%d); ", site)
}

// markStop asks for a stop after op, if it has exactly one result to pass on.
func (f *file) markStop(op ast.Node, site int) {
	if e, ok := op.(ast.Expr); ok && f.pkg.info.Types[e].IsValue() {
		if _, several := f.underlying(e).(*types.Tuple); !several {
			f.stopAfter[e] = site
		}
	}
}

// stopForParts is for a call that is put off, of which only the operands count now.
func (f *file) stopForParts(n ast.Stmt, call *ast.CallExpr, always bool) string {
	parts := []ast.Node{call.Fun}
	for _, arg := range call.Args {
		parts = append(parts, arg)
	}
	if len(f.operations(parts...)) > 0 {
		return f.stopFor(n, parts...)
	}
	if always {
		return fmt.Sprintf("_g_.Stop(%d); ", f.site(n, ""))
	}
	return ""
}

func (f *file) stopForSelect(n *ast.SelectStmt) string {
	site := f.site(n, selecting)
	for _, clause := range n.Body.List {
		comm := clause.(*ast.CommClause).Comm
		var operands []ast.Node
		switch comm := comm.(type) {
		case nil:
			continue
		case *ast.SendStmt:
			operands = []ast.Node{comm.Chan, comm.Value}
		case *ast.ExprStmt:
			operands = []ast.Node{ast.Unparen(comm.X).(*ast.UnaryExpr).X}
		case *ast.AssignStmt:
			operands = []ast.Node{ast.Unparen(comm.Rhs[0]).(*ast.UnaryExpr).X}
		}
		for _, op := range f.operations(operands...) {
			f.markStop(op, site)
		}
		f.Sites[site].Cases = append(f.Sites[site].Cases, f.line(comm.Pos()))
	}
	return fmt.Sprintf("_g_.Stop(%d); ", site)
}

// walk visits the nodes of parts, each after its children, and enters no function literal.
func walk(parts []ast.Node, visit func(ast.Node)) {
	var path []ast.Node
	for _, part := range parts {
		if part == nil {
			continue
		}
		ast.Inspect(part, func(n ast.Node) bool {
			if n == nil {
				visit(path[len(path)-1])
				path = path[:len(path)-1]
			} else if _, literal := n.(*ast.FuncLit); !literal {
				path = append(path, n)
				return true
			}
			return false
		})
	}
}

// operations returns the calls, sends, receives and writes to shared memory in
// parts, in the order that they happen.
func (f *file) operations(parts ...ast.Node) (ops []ast.Node) {
	walk(parts, func(n ast.Node) {
		is := false
		switch n := n.(type) {
		case *ast.CallExpr:
			is = f.acts(n)
		case *ast.UnaryExpr:
			is = n.Op == token.ARROW
		case *ast.SendStmt:
			is = true
		case *ast.IncDecStmt:
			is = f.touches(n.X)
		case *ast.AssignStmt:
			is = n.Tok != token.DEFINE && slices.ContainsFunc(n.Lhs, func(e ast.Expr) bool { return f.touches(e) })
		}
		if is {
			ops = append(ops, n)
		}
	})
	return ops
}

// acts reports whether a call may do more than compute.
func (f *file) acts(call *ast.CallExpr) bool {
	t := f.pkg.info.Types[call.Fun]
	switch f.builtin(call) {
	case "":
		return !t.IsType() && !plainPattern.MatchString(f.calleeName(call))
	case "close", "panic", "delete", "clear", "copy":
		return true
	case "len":
		_, isChan := f.underlying(call.Args[0]).(*types.Chan)
		return isChan
	}
	return false
}

// isUpdate reports whether n reads shared memory and writes it back, as n++ and
// list = append(list, x) do.
func (f *file) isUpdate(n ast.Stmt) bool {
	var target ast.Expr
	switch n := n.(type) {
	case *ast.IncDecStmt:
		target = n.X
	case *ast.AssignStmt:
		if len(n.Lhs) != 1 || n.Tok == token.DEFINE {
			return false
		}
		target = n.Lhs[0]
		reads := n.Tok != token.ASSIGN
		walk([]ast.Node{n.Rhs[0]}, func(read ast.Node) { reads = reads || f.verbatim(read) == f.verbatim(target) })
		// A comparison or a shift takes its type from where it stands.
		if !reads || strings.ContainsAny(f.verbatim(n.Rhs[0]), "<>=") || f.stopAfter[n.Rhs[0]] > 0 {
			return false
		}
	default:
		return false
	}
	// The target is about to be written twice, so it must have no call in it.
	return f.touches(target) && !strings.ContainsAny(strings.TrimPrefix(f.verbatim(target), "(*"), "(<\n")
}

// waits says what a goroutine that is blocked in op is doing.
func (f *file) waits(op ast.Node) string {
	switch op.(type) {
	case *ast.UnaryExpr:
		return receiving
	case *ast.SendStmt:
		return sending
	}
	return map[string]string{"time.Sleep": "sleeping", "(*sync.Cond).Wait": "waiting for a signal"}[f.calleeName(op)]
}

func (f *file) builtin(call *ast.CallExpr) string {
	if f.pkg.info.Types[call.Fun].IsBuiltin() {
		return f.verbatim(ast.Unparen(call.Fun))
	}
	return ""
}

func (f *file) calleeName(n ast.Node) string {
	if call, ok := n.(*ast.CallExpr); ok && f.pkg.function(call.Fun) != nil {
		return f.pkg.function(call.Fun).FullName()
	}
	return ""
}

// function returns the function or method that e names, or nil.
func (p *pkg) function(e ast.Expr) *types.Func {
	for {
		switch n := ast.Unparen(e).(type) {
		case *ast.IndexExpr:
			e = n.X
		case *ast.IndexListExpr:
			e = n.X
		case *ast.SelectorExpr:
			e = n.Sel
		case *ast.Ident:
			if fn, ok := p.info.Uses[n].(*types.Func); ok {
				return fn.Origin()
			}
			return nil
		default:
			return nil
		}
	}
}
