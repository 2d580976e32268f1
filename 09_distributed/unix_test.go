//go:build unix

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// A limit on the size of files stands in for a full disk.
func TestAFullDiskIsNamedAndLosesNothing(t *testing.T) {
	dir := t.TempDir()
	args := []string{"-pages", "500", "-latency", "0", "-state", dir, "-out", "-"}
	limited := start(t, "/bin/sh", "lesson", append([]string{"-c", `ulimit -f 20 && exec "$@"`, "sh", self(t)}, args...)...)
	said := limited.expect(t, 1).stderr.String()
	assert.Contains(t, said, "disk is full")
	assert.Contains(t, said, dir)
	assert.Len(t, startLesson(t, args...).expect(t, 0).urls(t), 500)
}
