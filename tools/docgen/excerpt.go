package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// excerpt returns the lines of a Go file that choice selects: all of them, a
// declaration's, or a range.
func excerpt(file string, choice []string) (string, error) {
	source, err := readText(file)
	if err != nil {
		return "", err
	}
	switch len(choice) {
	case 0:
	case 1:
		source, err = declaration(source, choice[0])
	case 2:
		source, err = lineRange(source, choice[0], choice[1])
	default:
		err = errors.New("want a name, or a first and a last line in quotes")
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	return source, nil
}

func declaration(source, name string) (string, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.ParseComments)
	if err != nil {
		return "", err
	}
	for _, decl := range file.Decls {
		if declared, doc := describe(decl); declared == name {
			start := decl.Pos()
			if doc != nil {
				start = doc.Pos()
			}
			return source[files.Position(start).Offset:files.Position(decl.End()).Offset] + "\n", nil
		}
	}
	return "", fmt.Errorf("no function, method or type is called %s", name)
}

// describe returns the name and the comment of a function, a method or a type.
func describe(decl ast.Decl) (name string, doc *ast.CommentGroup) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			return decl.Name.Name, decl.Doc
		}
		receiver, _, _ := strings.Cut(types.ExprString(decl.Recv.List[0].Type), "[")
		return strings.TrimPrefix(receiver, "*") + "." + decl.Name.Name, decl.Doc
	case *ast.GenDecl:
		if decl.Tok == token.TYPE && len(decl.Specs) == 1 {
			return decl.Specs[0].(*ast.TypeSpec).Name.Name, decl.Doc
		}
	}
	return "", nil
}

// lineRange returns a range of lines, moved left by the first one's indent.
func lineRange(source, first, last string) (string, error) {
	lines := slices.Collect(strings.Lines(source))
	isFirst := func(line string) bool { return strings.Contains(line, first) }
	start := slices.IndexFunc(lines, isFirst)
	if start < 0 || slices.ContainsFunc(lines[start+1:], isFirst) {
		return "", fmt.Errorf("exactly one line must contain %q", first)
	}
	indent, _ := strings.CutSuffix(lines[start], strings.TrimLeft(lines[start], "\t"))
	var code strings.Builder
	for _, line := range lines[start:] {
		line = strings.TrimPrefix(line, indent)
		code.WriteString(line)
		if last == "}" && line[0] == '}' || last != "}" && strings.Contains(line, last) {
			return code.String(), nil
		}
	}
	return "", fmt.Errorf("no line after %q contains %q", first, last)
}
