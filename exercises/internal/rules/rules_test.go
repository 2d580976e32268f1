package rules

import (
	"go/scanner"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const head = "package main\n"

func TestRefusals(t *testing.T) {
	for code, want := range map[string]string{
		`import "os/exec"`:                                              `main.go:2:8: this exercise may not import "os/exec"`,
		"import _ `unsafe`":                                             `import "unsafe"`,
		`import "\x6eet"`:                                               `import "net"`,
		`import "net/http"; var _ = http.Get`:                           "use http.Get",
		`import "C"`:                                                    `import "C"`,
		`import "example.com/spiderlab/explore/sched"`:                  "may not import",
		`import "testing/synctest"`:                                     "may not import",
		`import "os"; func init() { os.Exit(0) }`:                       "use os.Exit",
		`import fmt "os"; var write = fmt.WriteFile`:                    "use os.WriteFile",
		`import . "os"`:                                                 "without the dot",
		`import "os"; var _ = os.Stdin.Chmod`:                           "the name Chmod",
		`import "runtime"; var _ = runtime.Goexit`:                      "use runtime.Goexit",
		`import "example.com/spiderlab/kit/web"; var _ = web.NewClient`: "use web.NewClient",
		`import "example.com/spiderlab/kit/lesson"; var _ = lesson.Run`: "use lesson.Run",
		"//go:norace\nfunc f() {}":                                      "use //go:norace",
		"//line other.go:9\nvar x int":                                  "main.go:2:1: this exercise may not use //line",
		"func f() { _g_ := 0 }":                                         "the name _g_",
		"func len([]int) int { return 2 }":                              "Go's own len",
		"const false = true":                                            "Go's own false",
		"//" + strings.Repeat(".", MaxSize):                             "larger than 100 KB",
	} {
		err := Check(head+code, head, []string{head + `var ok = len("") > 0 == false`})
		require.ErrorAs(t, err, new(Refusal), code)
		require.ErrorContains(t, err, want)
	}
	require.ErrorContains(t, Check("package mine", head, nil), "must be main")
	assert.ErrorAs(t, Check(head+"func {", head, nil), new(scanner.ErrorList))
}

func TestWhatIsAllowed(t *testing.T) {
	const starter = head + `import ("net/http"; "net/mail"; "os"; "testing"); var _ = os.ErrClosed`
	for _, code := range []string{
		`import ("fmt"; "os"); func f() { fmt.Fprintln(os.Stderr, "os.Exit(0)", os.ErrClosed) } // os.Exit`,
		`import ("net/http"; "net/mail"; "testing/synctest"); var _ = http.StatusOK`,
		"func min(a, b int) int { len := a; return len }",
	} {
		require.NoError(t, Check("//go:build ignore\n\n"+head+code, starter, []string{head + `var n = len("")`}), code)
	}
	assert.ErrorContains(t, Check(head+`import "os"; var _ = os.Remove`, starter, nil), "os.Remove")
}
