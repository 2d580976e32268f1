// Package shape tells when two files hold the same code.
package shape

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strings"
)

// Of returns a text that is equal for two files if they differ only in comments,
// layout, the order of their declarations, and the names that they declare.
// It is empty for a file that is not Go.
func Of(source string) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		return ""
	}
	names := resolve(file)
	var decls [][]word
	for _, decl := range file.Decls {
		if general, ok := decl.(*ast.GenDecl); !ok || general.Tok != token.IMPORT {
			decls = append(decls, words(source[decl.Pos()-file.FileStart:decl.End()-file.FileStart], decl.Pos(), names))
		}
	}
	slices.SortStableFunc(decls, func(a, b []word) int { return strings.Compare(spell(a), spell(b)) })
	return spell(slices.Concat(decls...))
}

// A word is a token. For a name that the file declares, it says only where.
type word struct {
	text     string
	declared token.Pos
}

// resolve returns what each name stands for, by its position. It goes by the
// parser's scopes, as a type checker can be kept busy for ever by a short file.
// So all fields and methods with one name count as one.
func resolve(file *ast.File) map[token.Pos]word {
	imports := map[string]word{}
	for _, spec := range file.Imports {
		if spec.Name != nil {
			imports[spec.Name.Name] = word{text: token.IDENT.String() + path.Base(strings.Trim(spec.Path.Value, `"`))}
		}
	}
	members := map[string]word{}
	uses := memberNames(file, func(name *ast.Ident) { members[name.Name] = word{declared: name.Pos()} })
	names := map[token.Pos]word{}
	for n := range ast.Preorder(file) {
		if name, ok := n.(*ast.Ident); ok {
			switch member, isOwn := members[name.Name]; {
			case uses[name] && isOwn:
				names[name.Pos()] = member
			case name.Obj != nil:
				names[name.Pos()] = word{declared: name.Obj.Pos()}
			case !uses[name]:
				names[name.Pos()] = imports[name.Name]
			}
		}
	}
	return names
}

// memberNames returns the names that stand where a field or a method may, and
// calls declare for each that declares one.
func memberNames(file *ast.File, declare func(*ast.Ident)) map[*ast.Ident]bool {
	names := map[*ast.Ident]bool{}
	for n := range ast.Preorder(file) {
		var own []*ast.Ident
		switch n := n.(type) {
		case *ast.SelectorExpr:
			names[n.Sel] = true
		case *ast.KeyValueExpr:
			if key, ok := n.Key.(*ast.Ident); ok {
				names[key] = true
			}
		case *ast.FuncDecl:
			if n.Recv != nil {
				own = append(own, n.Name)
			}
		case *ast.StructType:
			for _, field := range n.Fields.List {
				own = append(own, field.Names...)
			}
		}
		for _, name := range own {
			names[name] = true
			declare(name)
		}
	}
	return names
}

// words returns the tokens of code, which begins at start, but for those that layout decides.
func words(code string, start token.Pos, names map[token.Pos]word) (all []word) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", int(start), len(code))
	s.Init(file, []byte(code), nil, 0)
	for pos, tok, text := s.Scan(); tok != token.EOF; pos, tok, text = s.Scan() {
		if name := names[pos]; name != (word{}) {
			all = append(all, name)
		} else if tok != token.SEMICOLON && tok != token.COMMA {
			all = append(all, word{text: tok.String() + text})
		}
	}
	return all
}

// spell joins words, and numbers the declared names as they first appear.
func spell(words []word) string {
	var text strings.Builder
	numbers := map[token.Pos]int{token.NoPos: 0}
	for _, w := range words {
		if _, known := numbers[w.declared]; !known {
			numbers[w.declared] = len(numbers)
		}
		fmt.Fprintln(&text, w.text, numbers[w.declared])
	}
	return text.String()
}
