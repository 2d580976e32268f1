//go:build slow

package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExcerptsMatchTheCode(t *testing.T) {
	files, err := allMarkdown()
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := readText(file)
		require.NoError(t, err)
		fresh, err := refill(text, filepath.Dir(file), false)
		if assert.NoError(t, err, file) && fresh != text {
			changes := diff.Diff(file, []byte(text), "the code", []byte(fresh))
			assert.Fail(t, "An excerpt has drifted. To refill it: go run ./tools/docgen -text", "%s", changes)
		}
	}
}
