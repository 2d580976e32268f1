// Package rules refuses what an exercise has no use for, before it is built.
//
// A file that keeps these rules cannot name anything that opens a file, starts a
// program, or writes the checker's report. That is no sandbox: a data race can
// break Go's type safety.
package rules

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MaxSize is the most bytes that a file may have.
const MaxSize = 100_000

// whole holds the packages that may be used freely.
var whole = strings.Fields(`bufio bytes cmp container/heap container/list container/ring context
	encoding/json errors fmt hash/fnv hash/maphash io iter log log/slog maps math math/bits math/rand math/rand/v2
	net/url path regexp slices sort strconv strings sync sync/atomic time unicode unicode/utf8
	golang.org/x/sync/errgroup golang.org/x/sync/semaphore golang.org/x/sync/singleflight golang.org/x/time/rate`)

// forTests holds those that a file may add if its starter imports testing.
var forTests = []string{"testing/synctest", "github.com/stretchr/testify/assert", "github.com/stretchr/testify/require"}

// partly holds the packages of which only some names may be used. A * stands for any ending.
var partly = map[string]string{
	"net/http":                         "Handler HandlerFunc Request ResponseWriter Header Error Err* Method* Status*",
	"net/http/httptest":                "NewRecorder NewRequest* ResponseRecorder",
	"runtime/pprof":                    "Lookup",
	"os":                               "Stdin Stdout Stderr",
	"runtime":                          "Gosched GOMAXPROCS NumCPU NumGoroutine",
	"testing":                          "T TB",
	"example.com/spiderlab/kit/lesson": "Main Job Crawl Model Serial Bounded Unbounded Capped ErrSkipped",
	"example.com/spiderlab/kit/web":    "Page Request Response Parse Temporary HostLimit ErrBarred ErrRetryLater",
}

// fileMethods would change what lies behind a standard stream.
var fileMethods = []string{"Chdir", "Chmod", "Chown"}

var (
	directivePattern = regexp.MustCompile(`^(//go:\w+|/[/*]line )`)
	reservedPattern  = regexp.MustCompile(`^_.+_$`) // the explorer's own names
)

// A Refusal lists the broken rules, a line for each, as the compiler would.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Check returns a [Refusal] if source breaks a rule, and a [scanner.ErrorList] if
// it is not Go. What the starter imports is allowed too. Others holds the files
// that source will be built with.
func Check(source, starter string, others []string) error {
	c := checker{fset: token.NewFileSet(), starter: parse(starter)}
	if len(source) > MaxSize {
		return Refusal(fmt.Sprintf("main.go:1: the file is larger than %d KB", MaxSize/1000))
	}
	var err error
	if c.file, err = parser.ParseFile(c.fset, "main.go", source, parser.ParseComments|parser.SkipObjectResolution); err != nil {
		return err
	}
	if c.file.Name.Name != c.starter.Name.Name {
		c.refuse(c.file.Name, "the package must be %s", c.starter.Name.Name)
	}
	c.imports()
	c.names()
	c.directives()
	c.predeclared(others)
	if c.broken.Len() == 0 {
		return nil
	}
	c.broken.Sort()
	var lines strings.Builder
	scanner.PrintError(&lines, c.broken)
	return Refusal(lines.String())
}

// parse returns as much of a trusted file as can be read. The compiler reports the rest.
func parse(source string) *ast.File {
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	return file
}

type checker struct {
	fset          *token.FileSet
	file, starter *ast.File
	broken        scanner.ErrorList
}

func (c *checker) refuse(n ast.Node, format string, args ...any) {
	c.broken.Add(c.fset.PositionFor(n.Pos(), false), fmt.Sprintf(format, args...))
}

func (c *checker) imports() {
	given := map[string][]string{} // the starter's imports, and what it uses of each
	for _, spec := range c.starter.Imports {
		given[pathOf(spec)] = nil
		for _, member := range members(c.starter, spec) {
			given[pathOf(spec)] = append(given[pathOf(spec)], member.Name)
		}
	}
	_, isTest := given["testing"]
	for _, spec := range c.file.Imports {
		pkg := pathOf(spec)
		used, isGiven := given[pkg]
		switch allowed := strings.Fields(partly[pkg]); {
		case len(allowed) == 0:
			if !isGiven && !slices.Contains(whole, pkg) && (!isTest || !slices.Contains(forTests, pkg)) {
				c.refuse(spec, "this exercise may not import %q", pkg)
			}
		case nameOf(spec) == ".":
			c.refuse(spec, "import %q without the dot", pkg)
		default:
			for _, member := range members(c.file, spec) {
				if !matchesAny(allowed, member.Name) && !slices.Contains(used, member.Name) {
					c.refuse(member, "this exercise may not use %s.%s", path.Base(pkg), member.Name)
				}
			}
		}
	}
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are sound
		return matched
	})
}

func pathOf(spec *ast.ImportSpec) string {
	pkg, _ := strconv.Unquote(spec.Path.Value)
	return pkg
}

func nameOf(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return path.Base(pathOf(spec))
}

// members returns what file takes from an imported package.
func members(file *ast.File, spec *ast.ImportSpec) (names []*ast.Ident) {
	for n := range ast.Preorder(file) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok && x.Name == nameOf(spec) {
				names = append(names, selector.Sel)
			}
		}
	}
	return names
}

func (c *checker) names() {
	for n := range ast.Preorder(c.file) {
		if name, ok := n.(*ast.Ident); ok && (reservedPattern.MatchString(name.Name) || slices.Contains(fileMethods, name.Name)) {
			c.refuse(name, "this exercise may not use the name %s", name.Name)
		}
	}
}

// directives refuses comments that instruct the compiler, as //go:norace does.
func (c *checker) directives() {
	for _, group := range c.file.Comments {
		for _, comment := range group.List {
			if directive := directivePattern.FindString(comment.Text); directive != "" && directive != "//go:build" {
				c.refuse(comment, "this exercise may not use %s", directive)
			}
		}
	}
}

// predeclared refuses a len or a true of the file's own, where the check would get it in place of Go's.
func (c *checker) predeclared(others []string) {
	needed := map[string]bool{}
	for _, other := range others {
		for n := range ast.Preorder(parse(other)) {
			if name, ok := n.(*ast.Ident); ok && types.Universe.Lookup(name.Name) != nil {
				needed[name.Name] = true
			}
		}
	}
	for _, name := range declared(c.file) {
		if needed[name.Name] {
			c.refuse(name, "the check needs Go's own %s, so choose another name", name.Name)
		}
	}
}

// declared returns the names that file gives to the whole package.
func declared(file *ast.File) (names []*ast.Ident) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Recv == nil {
				names = append(names, n.Name)
			}
		case *ast.TypeSpec:
			names = append(names, n.Name)
		case *ast.ValueSpec:
			names = append(names, n.Names...)
		default:
			return true
		}
		return false
	})
	return names
}
