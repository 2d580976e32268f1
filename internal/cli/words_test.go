package cli

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestPlural(t *testing.T) {
	assert.Equal(t, "1 retry", Plural(1, "retry"))
	assert.Equal(t, "1,002,003 pages", Plural(1_002_003, "page"))
	for noun, want := range map[string]string{"retry": "retries", "delay": "delays", "fetch": "fetches", "mutex": "mutexes", "process": "processes"} {
		assert.Equal(t, "0 "+want, Plural(0, noun))
	}
}

func TestWrapKeepsTheWordsWithinTheWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching("[aé\x1b]{1,40}"), 1, 30).Draw(t, "words")
		text := strings.Join(words, " ")
		var got []string
		prefix := "note: "
		for line := range strings.Lines(Wrap(text, prefix, "> ")) {
			line = strings.TrimSuffix(line, "\n")
			require.LessOrEqual(t, utf8.RuneCountInString(line), Width)
			require.True(t, strings.HasPrefix(line, prefix), line)
			got, prefix = append(got, line[len(prefix):]), "> "
		}
		require.Equal(t, Plain(text), strings.Join(got, " "))
	})
}
