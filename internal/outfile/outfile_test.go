package outfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

func TestOneRunAtATime(t *testing.T) {
	name := filepath.Join(t.TempDir(), "out")
	for _, record := range []string{"a long record\n", "short\n"} {
		f, err := Open(name)
		require.NoError(t, err)
		_, err = Open(name)
		require.ErrorIs(t, err, ErrInUse)
		_, err = f.Write([]byte(record))
		require.NoError(t, err)
		require.NoError(t, f.Close())
		assert.Equal(t, record, read(t, name))
	}
}

func TestARunThatWritesNothingChangesNothing(t *testing.T) {
	missing, old := filepath.Join(t.TempDir(), "missing"), filepath.Join(t.TempDir(), "old")
	require.NoError(t, os.WriteFile(old, []byte("old"), 0o666))
	for _, name := range []string{missing, old} {
		f, err := Open(name)
		require.NoError(t, err)
		require.NoError(t, f.Close())
	}
	assert.NoFileExists(t, missing)
	assert.Equal(t, "old", read(t, old))
}

func TestADeviceIsNotLocked(t *testing.T) {
	for range 2 {
		f, err := Open(os.DevNull)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, f.Close()) })
		_, err = f.Write([]byte("x"))
		require.NoError(t, err)
	}
}
