package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// statement returns n with the statements inside it rewritten. The stop before
// n itself is the business of the list that holds it.
func (f *file) statement(n ast.Stmt) string {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return f.list(n.Pos(), n.List, n.End())
	case *ast.CaseClause:
		return f.span(n, n.Pos(), n.Colon) + f.list(n.Colon, n.Body, n.End())
	case *ast.IfStmt:
		if next, ok := n.Else.(*ast.IfStmt); ok {
			return f.span(n, n.Pos(), next.Pos()) + "{ " + f.stopped(next) + " }"
		}
	case *ast.ForStmt:
		return f.forLoop(n)
	case *ast.RangeStmt:
		return f.rangeLoop(n)
	case *ast.SelectStmt:
		if len(n.Body.List) > 0 {
			return f.selectAsSwitch(n)
		}
	case *ast.GoStmt:
		return f.goStatement(n)
	case *ast.DeferStmt:
		if _, inline := n.Call.Fun.(*ast.FuncLit); !inline && f.acts(n.Call) {
			// Deferred calls run last first, so this stop comes just before the call.
			return fmt.Sprintf("%s; defer _g_.Stop(%d)", f.children(n), f.site(n, f.waits(n.Call)))
		}
	case *ast.IncDecStmt:
		if site := f.stopAfter[n]; site > 0 {
			return fmt.Sprintf("%[1]s = _sched_.Then(_g_, %d, %[1]s %[3]c 1)", f.verbatim(n.X), site, n.Tok.String()[0])
		}
	case *ast.AssignStmt:
		return f.assignment(n)
	}
	return f.children(n)
}

// list returns the text from one position to another, with a stop before each
// of the statements in it that needs one.
func (f *file) list(from token.Pos, list []ast.Stmt, to token.Pos) string {
	var text strings.Builder
	for _, n := range list {
		text.WriteString(f.text[f.offset(from):f.offset(n.Pos())] + f.stopped(n))
		from = n.End()
	}
	return text.String() + f.text[f.offset(from):f.offset(max(from, to))]
}

func (f *file) stopped(n ast.Stmt) string {
	labelled, ok := n.(*ast.LabeledStmt)
	if !ok {
		return f.stop(n) + f.node(n)
	}
	label := f.text[f.offset(n.Pos()):f.offset(labelled.Stmt.Pos())]
	switch inner := labelled.Stmt; inner.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return f.stop(inner) + label + f.node(inner) // break and continue need the label right there
	}
	return label + f.stopped(labelled.Stmt)
}

// assignment puts a stop between the read and the write of an update, and names
// the keys of a map that have no order of their own.
func (f *file) assignment(n *ast.AssignStmt) string {
	if site := f.stopAfter[n]; site > 0 {
		left, right := f.verbatim(n.Lhs[0]), f.node(n.Rhs[0])
		if n.Tok != token.ASSIGN {
			right = fmt.Sprintf("%s %s (%s)", left, strings.TrimSuffix(n.Tok.String(), "="), right)
		}
		return fmt.Sprintf("%s = _sched_.Then(_g_, %d, %s)%s", left, site, right, f.at(n.End()))
	}
	if index, ok := n.Lhs[0].(*ast.IndexExpr); ok {
		if _, isMap := f.underlying(index.X).(*types.Map); isMap {
			if _, basic := f.underlying(index.Index).(*types.Basic); !basic {
				return fmt.Sprintf("%s[_sched_.Key(%s)]%s", f.node(index.X), f.node(index.Index), f.span(n, index.End(), n.End()))
			}
		}
	}
	return f.children(n)
}

// body returns a loop's body, after the statements in first.
func (f *file) body(loop ast.Stmt, body *ast.BlockStmt, counted bool, first string) string {
	if !counted {
		f.openLoops++
		defer func() { f.openLoops-- }()
	}
	return fmt.Sprintf("{ _g_.Loop(%d, %t); %s%s%s }", f.site(loop, ""), f.openLoops == 0, first, f.at(body.Pos()), f.node(body))
}

func (f *file) forLoop(n *ast.ForStmt) string {
	var head string
	if stop := strings.TrimSuffix(f.stopFor(n, n.Cond), "; "); stop != "" {
		head = fmt.Sprintf("%s%s == true && (%s)%s", f.span(n, n.Pos(), n.Cond.Pos()), stop, f.node(n.Cond), f.span(n, n.Cond.End(), n.Body.Pos()))
	} else {
		head = f.span(n, n.Pos(), n.Body.Pos())
	}
	return head + f.body(n, n.Body, n.Cond != nil && n.Post != nil, "")
}

// rangeLoop spells out a loop over a channel, to stop before each receive, and
// one over a map, to choose its order.
func (f *file) rangeLoop(n *ast.RangeStmt) string {
	assign := func(values ...string) (text string) {
		for i, e := range []ast.Expr{n.Key, n.Value} {
			if e != nil && f.verbatim(e) != "_" {
				text += fmt.Sprintf("%s %s %s; ", f.node(e), n.Tok, values[i])
			}
		}
		return text
	}
	switch f.underlying(n.X).(type) {
	case *types.Chan:
		return fmt.Sprintf("for _c_ := (%s); _g_.Stop(%d); ", f.node(n.X), f.site(n, receiving)) +
			f.body(n, n.Body, false, "_v_, _ok_ := <-_c_; if _ = _v_; !_ok_ { break }; "+assign("_v_"))
	case *types.Map:
		return fmt.Sprintf("for _m_ := _sched_.Range(%s); _m_.Next(); ", f.node(n.X)) +
			f.body(n, n.Body, false, assign("_m_.Key", "_m_.Value"))
	case *types.Signature: // an iterator may run the body on another goroutine
		return f.span(n, n.Pos(), n.Body.Pos()) + f.body(n, n.Body, false, "_g_ := _sched_.Self(); _ = _g_; ")
	}
	return f.span(n, n.Pos(), n.Body.Pos()) + f.body(n, n.Body, true, "")
}

// selectAsSwitch lets the scheduler choose among the cases that are ready.
func (f *file) selectAsSwitch(n *ast.SelectStmt) string {
	var names, cases []string
	var clauses strings.Builder
	hasDefault := false
	for i, clause := range n.Body.List {
		clause := clause.(*ast.CommClause)
		name, index, assign := fmt.Sprintf("_%d_", len(names)), len(names), ""
		from := func(e ast.Expr) string { return "_sched_.From(" + f.node(ast.Unparen(e).(*ast.UnaryExpr).X) + ")" }
		switch comm := clause.Comm.(type) {
		case nil:
			hasDefault, index = true, -1
		case *ast.SendStmt:
			cases = append(cases, fmt.Sprintf("_sched_.To(%s).With(%s)", f.node(comm.Chan), f.node(comm.Value)))
		case *ast.ExprStmt:
			cases = append(cases, from(comm.X))
		case *ast.AssignStmt:
			cases = append(cases, from(comm.Rhs[0]))
			assign = f.span(comm, comm.Pos(), comm.Rhs[0].Pos()) + name + ".Value"
			if len(comm.Lhs) == 2 {
				assign += ", " + name + ".OK == true" // untyped, as in a receive
			}
		}
		if index >= 0 {
			names = append(names, name)
		}
		label := fmt.Sprint("case ", index)
		if i == len(n.Body.List)-1 {
			label = "default" // so that a select which ends a function still does
		}
		fmt.Fprintf(&clauses, "%s: _g_.Stop(%d); %s; %s%s\n", label, f.site(clause, ""), assign, f.at(clause.Colon), f.list(clause.Colon+1, clause.Body, clause.End()))
	}
	head := "switch {"
	if list := strings.Join(names, ", "); list != "" {
		head = fmt.Sprintf("switch %s := %s; _g_.Select(%t, %[1]s) {", list, strings.Join(cases, ", "), hasDefault)
	}
	return head + clauses.String() + f.at(n.End()) + "}"
}

// goStatement gives a goroutine that runs a library's function a stop before it.
// The function and its arguments are still evaluated by the parent.
func (f *file) goStatement(n *ast.GoStmt) string {
	call := n.Call
	if f.hasStops(call.Fun) {
		return f.children(n)
	}
	var setup string
	evaluate := func(e ast.Expr, name string) string {
		if t := f.pkg.info.Types[e]; t.Value != nil || t.IsNil() {
			return f.verbatim(e)
		}
		setup += name + " := " + f.node(e) + "; "
		return name
	}
	var fun string
	if fn := f.pkg.function(call.Fun); f.builtin(call) != "" || fn != nil && fn.Signature().Recv() == nil {
		fun = f.node(call.Fun)
	} else {
		fun = evaluate(call.Fun, "_f_")
	}
	var args []string
	for i, arg := range call.Args {
		if _, several := f.underlying(arg).(*types.Tuple); several {
			return f.children(n)
		}
		args = append(args, evaluate(arg, fmt.Sprintf("_%d_", i)))
	}
	if call.Ellipsis.IsValid() {
		args[len(args)-1] += "..."
	}
	body := fmt.Sprintf("{%s_g_.Stop(%d); %s(%s) }", f.at(n.Pos()), f.site(n, f.waits(call)), fun, strings.Join(args, ", "))
	return fmt.Sprintf("{ %sgo func() %s() %s}", setup, enter(body), f.at(n.End()))
}
