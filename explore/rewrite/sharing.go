package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
)

// This file says which memory another goroutine may reach.

// touches reports whether parts use memory that another goroutine may reach.
func (f *file) touches(parts ...ast.Node) (does bool) {
	walk(parts, func(n ast.Node) {
		switch n := n.(type) {
		case *ast.Ident:
			does = does || f.shared[f.pkg.info.Uses[n]] || isGlobal(f.pkg.info.Uses[n])
		case *ast.StarExpr:
			does = does || f.pkg.info.Types[n].IsValue()
		case *ast.SelectorExpr:
			field := f.pkg.info.Selections[n]
			does = does || field != nil && field.Kind() == types.FieldVal && field.Indirect()
		case *ast.IndexExpr:
			switch f.underlying(n.X).(type) {
			case *types.Map, *types.Slice, *types.Pointer:
				does = true
			}
		}
	})
	return does
}

func isGlobal(object types.Object) bool {
	v, ok := object.(*types.Var)
	return ok && v.Kind() == types.PackageVar
}

// sharedVariables returns the local variables that a function literal captures,
// or whose address is taken.
func sharedVariables(p *pkg) map[types.Object]bool {
	shared := map[types.Object]bool{}
	mark := func(n ast.Node, is func(*types.Var) bool) {
		for n := range ast.Preorder(n) {
			if name, ok := n.(*ast.Ident); ok {
				if v, ok := p.info.Uses[name].(*types.Var); ok && !v.IsField() && is(v) {
					shared[v] = true
				}
			}
		}
	}
	for _, source := range p.files {
		for n := range ast.Preorder(source.syntax) {
			switch n := n.(type) {
			case *ast.FuncLit:
				mark(n, func(v *types.Var) bool { return v.Pos() < n.Pos() })
			case *ast.UnaryExpr:
				if _, fresh := n.X.(*ast.CompositeLit); n.Op == token.AND && !fresh {
					mark(n, func(*types.Var) bool { return true })
				}
			}
		}
	}
	return shared
}
