//go:build slow

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// The programs that people copy may import no internal package.
func TestACopyBuildsInAnotherModule(t *testing.T) {
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	sums, err := os.ReadFile("../go.sum")
	require.NoError(t, err)
	for _, program := range []string{".", "films", "javascript", "chromium", "../07_futures/titles"} {
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, os.DirFS(program)))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
		for _, args := range [][]string{
			{"mod", "init", "mine"},
			{"mod", "edit", "-require=example.com/spiderlab@v0.0.0", "-replace=example.com/spiderlab=" + root},
			{"build", "-mod=mod", "."},
		} {
			cmd := exec.CommandContext(t.Context(), "go", args...)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off")
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s: go %v\n%s", program, args, out)
		}
	}
}
