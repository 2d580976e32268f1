//go:build slow

package main

import (
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/spiderlab/explore/program"
	"example.com/spiderlab/explore/rewrite"
)

var mutate = flag.Bool("mutants", false, "explore the mutants of lessons 02 to 06, and log what comes of each")

var synchronises = regexp.MustCompile(`<-|^go |close\(|busy|\.(Go|Wait|Lock|Unlock|Signal|Broadcast|Acquire|Release|add|done|take)\(|stage\(|ctx\.Err`)

// mutants returns source with a statement that synchronises dropped, swapped
// with a neighbour, or moved to either end of its block.
func mutants(t *testing.T, source string) map[string]string {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, 0)
	require.NoError(t, err)
	offset := func(pos token.Pos) int { return fset.Position(pos).Offset }
	all, known := map[string]string{}, map[string]bool{}
	for node := range ast.Preorder(file) {
		var list []ast.Stmt
		switch node := node.(type) {
		case *ast.BlockStmt:
			list = node.List
		case *ast.CommClause:
			list = node.Body
		}
		var texts []string
		for _, statement := range list {
			texts = append(texts, source[offset(statement.Pos()):offset(statement.End())])
		}
		for i, text := range texts {
			line, _, _ := strings.Cut(text, "\n")
			if _, isCase := list[i].(*ast.CommClause); isCase && len(list) == 1 || !synchronises.MatchString(line) {
				continue
			}
			others := slices.Delete(slices.Clone(texts), i, i+1)
			for n, to := range []int{-1, max(0, i-1), min(i+1, len(others)), 0, len(others)} {
				edited := others
				if to >= 0 {
					edited = slices.Insert(slices.Clone(others), to, text)
				}
				mutant := source[:offset(list[0].Pos())] + strings.Join(edited, "\n") + source[offset(list[len(list)-1].End()):]
				if to != i && !known[mutant] {
					how := []string{"dropped", "up", "down", "first", "last"}[n]
					all[fmt.Sprintf("%d %s %s", fset.Position(list[i].Pos()).Line, how, line)], known[mutant] = mutant, true
				}
			}
		}
	}
	return all
}

// TestMutants measures the explorer on bugs that nobody chose. Many mutants are
// still right, so it only reports: docs/explore.md accounts for the survivors.
func TestMutants(t *testing.T) {
	if !*mutate {
		t.Skip("it takes minutes: ask for it with -mutants -v")
	}
	folders, err := filepath.Glob("../0[2-6]_*")
	require.NoError(t, err)
	for _, folder := range folders {
		source, err := os.ReadFile(filepath.Join(folder, "main.go"))
		require.NoError(t, err)
		for name, mutant := range mutants(t, string(source)) {
			t.Run(filepath.Base(folder), func(t *testing.T) {
				t.Parallel()
				t.Logf("%s: %s: %s", fate(t, folder, mutant), filepath.Base(folder), name)
			})
		}
	}
}

func fate(t *testing.T, folder, mutant string) string {
	p, err := program.Load(t.Context(), folder, map[string]string{"main.go": mutant}, "TestCrawl")
	if _, broken := errors.AsType[rewrite.BuildError](err); broken {
		return "does not compile"
	}
	require.NoError(t, err)
	defer p.Close()
	for _, race := range []bool{false, true} {
		binary, err := p.Build(t.Context(), race)
		require.NoError(t, err)
		results, err := binary.Explore(t.Context(), program.Fixed)
		require.NoError(t, err)
		if fault := results[0].Fault; fault != nil {
			require.True(t, results[0].Failed(), fault.Text)
			return fmt.Sprintf("%s after %d", fault.Kind, results[0].Schedules)
		}
	}
	return "SURVIVED"
}
