//go:build slow

package course

import (
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/internal/proc"
)

func TestOneBadLessonSparesTheOthers(t *testing.T) {
	program := func(imported, body string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("package main\nimport \"" + imported + "\"\nfunc main() {" + body + "}")}
	}
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root, fstest.MapFS{
		"go.mod":             {Data: []byte("module course\ngo 1.26")},
		"kit/lesson/job.go":  {},
		"01_good/main.go":    program("os", "os.Stdout.WriteString(`half a line {\"lesson\":\"01_good\",\"pages\":3}`)"),
		"08_engine/main.go":  program("os", "os.Exit(1)"),
		"10_typo/main.go":    program("os", "os.Exti(1)"),
		"11_import/main.go":  program("no/such/package", ""),
		"12_hangs/main.go":   program("time", "time.Sleep(time.Hour)"),
		"13_silent/main.go":  program("os", "os.Exit(0)"),
		"14_stalls/main.go":  program("os", "os.Stdout.WriteString(`{\"lesson\":\"14\",\"stopped\":\"stalled at \"}`); os.Exit(1)"),
		"15_notes/notes.txt": {},
	}))
	t.Chdir(root)
	lessons, err := Find(t.Context(), t.TempDir(), Core)
	require.NoError(t, err)
	require.Len(t, lessons, 6)

	crawl, err := lessons[0].Crawl(t.Context(), proc.Command{})
	require.NoError(t, err)
	assert.Equal(t, 3, crawl.Pages)
	for i, want := range []string{"undefined: os.Exti", "no/such/package", "still running", "no summary", "stalled at"} {
		var cmd proc.Command
		if want == "still running" {
			cmd.Limit = 100 * time.Millisecond
		}
		_, err := lessons[i+1].Crawl(t.Context(), cmd)
		assert.ErrorContains(t, err, want)
	}
}
