package outfile

import (
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A limit on the size of files cuts a write short, as a full disk does.
func TestAFullDiskLeavesWholeRecords(t *testing.T) {
	name := filepath.Join(t.TempDir(), "out")
	f, err := Open(name)
	require.NoError(t, err)
	defer f.Close()

	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 10, Max: limit.Max}))
	_, first := f.Write([]byte("first\n"))
	_, second := f.Write([]byte("second\n"))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	require.NoError(t, first)
	require.Error(t, second)
	assert.Equal(t, "first\n", read(t, name))
}
