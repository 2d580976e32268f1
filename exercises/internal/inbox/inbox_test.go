package inbox

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/exercises/internal/rules"
)

type files = map[string]string

func zipped(t *testing.T, content files) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(content)) {
		f, err := w.Create(name)
		require.NoError(t, err)
		_, err = f.Write([]byte(content[name]))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return archive.String()
}

func folder(t *testing.T, content files) string {
	tree := fstest.MapFS{}
	for name, text := range content {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, tree))
	return dir
}

// found returns, for each student, the texts for 03_no_wait and then the notes.
func found(t *testing.T, dir string) files {
	all, _, err := Read(dir, []string{"03_no_wait"}, filepath.Join(dir, "feedback"))
	require.NoError(t, err)
	got := files{}
	for _, s := range all {
		var parts []string
		for _, f := range s.Files["03_no_wait"] {
			parts = append(parts, string(f.Text))
		}
		got[s.Student] = strings.Join(append(parts, s.Unread...), "|")
	}
	return got
}

func TestSubmissionsAsTheyCome(t *testing.T) {
	answer := zipped(t, files{"03_no_wait/main.go": "yes"})
	assert.Equal(t, files{
		"clone": "yes", "Zoé Ng": "yes", "windows": "yes", "nested": "yes", "flat": "yes", "each": "yes", "escape": "yes", "two": "a|b",
		"empty":  "",
		"broken": "broken.zip was not read: zip: not a valid zip file.",
		"tar":    "tar.tar.gz was not read: only ZIP archives are read.",
		"deep":   "deep.zip/a.zip/b.zip/c.zip was not read: it lies inside too many archives.",
	}, found(t, folder(t, files{
		"clone/a b/exercises/03_no_wait/main.go":       "yes",
		"clone/a b/exercises/03_no_wait/check_test.go": "no",
		"clone/a b/exercises/03_no_wait/main.go.1.bak": "no",
		"clone/a b/03_worker_pool/main.go":             "no",
		"Zoe\u0301 Ng.ZIP":                             zipped(t, files{"x/03_no_wait/main.go": "yes", "__MACOSX/x/03_no_wait/main.go": "no", "x/03_no_wait/._main.go": "no"}),
		"windows/hw.zip":                               zipped(t, files{`hw\03_No_Wait (1)\Main.go`: "yes"}),
		"nested.zip":                                   zipped(t, files{"inner.zip": answer}),
		"flat/03_no_wait.go":                           "yes",
		"each/03_no_wait.zip":                          zipped(t, files{"main.go": "yes"}),
		"escape.zip":                                   zipped(t, files{"../../03_no_wait/main.go": "yes"}),
		"two/03_no_wait/main.go":                       "a",
		"two.zip":                                      zipped(t, files{"03_no_wait/main copy.go": "b"}),
		"empty/notes.txt":                              "",
		"broken.zip":                                   answer[:40],
		"tar.tar.gz":                                   "",
		"deep.zip":                                     zipped(t, files{"a.zip": zipped(t, files{"b.zip": zipped(t, files{"c.zip": answer})})}),
		"marks.csv":                                    "",
		"feedback/clone.txt":                           "",
		"__MACOSX/._two.zip":                           "",
	})))
}

func TestLinksInsideASubmissionAreNotFollowed(t *testing.T) {
	dir := folder(t, files{"ann/03_no_wait/main.go": "yes", "bob/03_no_wait/x": "", "cy/x": ""})
	for link, to := range (files{"bob/03_no_wait/main.go": "ann/03_no_wait/main.go", "cy/03_no_wait": "ann/03_no_wait", "late": "ann"}) {
		if err := os.Symlink(filepath.Join(dir, to), filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	const why = " was not read: it is a link, or else no ordinary file."
	assert.Equal(t, files{"ann": "yes", "late": "yes", "bob": "bob/03_no_wait/main.go" + why, "cy": "cy/03_no_wait" + why}, found(t, dir))
}

func TestAHugeFileIsCut(t *testing.T) {
	got := found(t, folder(t, files{"ann.zip": zipped(t, files{"03_no_wait.go": strings.Repeat(" ", 10*rules.MaxSize)})}))
	assert.InDelta(t, 2*rules.MaxSize, len(got["ann"]), 10)
}
