// Package shape tells when two files hold the same code.
package shape

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Of returns a text that is equal for two files if they differ only in comments,
// layout, the order of their declarations, and the names that they declare.
// It is empty for a file that is not Go.
func Of(source string) string {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, parser.SkipObjectResolution)
	if err != nil {
		return ""
	}
	names := resolve(fset, file)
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

// resolve returns what each name stands for, by its position.
func resolve(fset *token.FileSet, file *ast.File) map[token.Pos]word {
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	// Without an importer there are errors, and another package's names stay as they are.
	_, _ = (&types.Config{Error: func(error) {}}).Check("", fset, []*ast.File{file}, info)
	names := map[token.Pos]word{}
	for name := range info.Defs {
		names[name.Pos()] = word{declared: name.Pos()}
	}
	for name, object := range info.Uses {
		if pkg, ok := object.(*types.PkgName); ok {
			names[name.Pos()] = word{text: pkg.Imported().Path()}
		} else if object.Pos().IsValid() {
			names[name.Pos()] = word{declared: object.Pos()}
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
		if name, ok := names[pos]; ok && tok == token.IDENT {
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
