package shape

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	set = `
type set struct {
	mu   sync.Mutex
	urls map[string]bool
}
`
	add = `
func (s *set) add(url string, other string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, link := range web.Links(url) {
		group.Go(func() { s.urls[link] = len(url) > 1 })
	}
	return s.urls[other]
}
`
	original = "package main\nimport (\"sync\"; \"kit/web\"; \"kit/group\")\n" + set + add
)

func TestShape(t *testing.T) {
	require.NotEmpty(t, Of(original))
	for name, tc := range map[string]struct {
		same  bool
		edits []string
	}{
		"comments and layout": {true, []string{"\n\t", " // why\r\n\n  ", "string) bool", "string,\n) bool", "func() { ", "func() {\n"}},
		"names":               {true, []string{"mu", "lock", "urls", "m", "url", "u", "set", "Seen", "add", "put", "link", "é", "s.", "x.", "(s ", "(x "}},
		"an import's name":    {true, []string{`"sync"`, `y "sync"`, "sync.", "y."}},
		"order":               {true, []string{set + add, add + set}},
		"another variable":    {false, []string{"[other]", "[url]"}},
		"another method":      {false, []string{"Unlock", "Lock"}},
		"another builtin":     {false, []string{"len", "cap"}},
		"another number":      {false, []string{"1", "2"}},
		"no defer":            {false, []string{"defer", ""}},
	} {
		other := Of(strings.NewReplacer(tc.edits...).Replace(original))
		require.NotEmpty(t, other, name)
		assert.Equal(t, tc.same, other == Of(original), name)
	}
	assert.Empty(t, Of("package main; func {"))
}
