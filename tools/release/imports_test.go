package release

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/internal/proc"
	"example.com/spiderlab/tools/course"
)

// layers lists the folders from the bottom up. A folder may import only
// from below. "*" stands for the lessons and all others, which share a layer.
var layers = []string{"internal", "explore/sched", "fakeserver", "kit", "explore", "tools", "*", "benchmarks"}

func TestImportsRunOneWay(t *testing.T) {
	layer := func(folder string) int {
		if i := slices.Index(layers, folder); i >= 0 {
			return i
		}
		return slices.Index(layers, "*")
	}
	list := run(t, course.Root(), "go", "list", "-e", "-f", `{{range .Imports}}{{$.ImportPath}} {{.}}{{"\n"}}{{end}}`, "./...")
	imports := regexp.MustCompile(`(?m)^`+module+`/(explore/sched|\w+)\S* `+module+`/(explore/sched|\w+)\S*$`).FindAllStringSubmatch(list, -1)
	require.NotEmpty(t, imports)
	for _, m := range imports {
		from, to := m[1], m[2]
		assert.True(t, from == to || layer(from) > layer(to), "%s must not import %s: %s", from, to, m[0])
	}
}

const module = "example.com/spiderlab"

// run returns what a command printed. It must succeed.
func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, _, err := proc.Command{Args: args, Dir: dir}.Run(t.Context())
	require.NoError(t, err, "%v\n%s", args, out)
	return strings.TrimSpace(out)
}
