//go:build slow

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/internal/proc"
	"example.com/spiderlab/tools/course"
)

func TestInstalled(t *testing.T) {
	bin, elsewhere := t.TempDir(), t.TempDir()
	require.NoError(t, course.Build(t.Context(), course.Root(), bin, "./benchmarks"))
	cmd := proc.Command{Dir: elsewhere, Args: []string{
		course.Program(bin, "benchmarks"), "-site", "flaky", "-pages", "12", "-latency", "1ms", "-json", "-html", "race.html",
	}}
	_, _, err := cmd.Run(t.Context())
	require.ErrorContains(t, err, "go install ./...")

	require.NoError(t, course.Build(t.Context(), course.Root(), bin, "./01_sync_blocking", "./03_worker_pool"))
	require.NoError(t, os.WriteFile(course.Program(bin, "02_of_another_course"), nil, 0o700))
	output, _, err := cmd.Run(t.Context())
	require.NoError(t, err)
	var races []race
	require.NoError(t, json.Unmarshal([]byte(output), &races))
	require.Len(t, races, 1)
	require.Len(t, races[0].Results, 2)
	for _, res := range races[0].Results {
		assert.Positive(t, res.Failed, res.Lesson)
		assert.True(t, res.correct(), "%s: pages that always fail are not lost", res.Lesson)
	}
	page, err := os.ReadFile(filepath.Join(elsewhere, "race.html"))
	require.NoError(t, err)
	assert.Contains(t, string(page), "03_worker_pool")
}
