package lessontest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/spiderlab/kit/internal/stacks"
)

// constantPattern matches the first values of variables that hold no crawl's state.
var constantPattern = regexp.MustCompile("^([\"`]|(flag|errors|regexp|fmt)\\.)")

// statefulVariable returns a package-level variable of the lesson that a crawl
// may change, or "". Those that main sets are settings.
func statefulVariable(home stacks.Home) string {
	var variables []string
	settings := map[string]bool{"_": true}
	names, _ := filepath.Glob(filepath.Join(string(home), "*.go"))
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil || strings.HasSuffix(name, "_test.go") {
			continue
		}
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.GenDecl:
				return n.Tok == token.VAR
			case *ast.ValueSpec:
				if n.Values == nil || !constantPattern.MatchString(types.ExprString(n.Values[0])) {
					variables = append(variables, n.Names[0].Name)
				}
				return false
			case *ast.FuncDecl:
				return n.Name.Name == "main"
			case *ast.DeclStmt:
				return false
			case *ast.AssignStmt:
				settings[types.ExprString(n.Lhs[0])] = true
			}
			return true
		})
	}
	for _, name := range variables {
		if !settings[name] {
			return name
		}
	}
	return ""
}
