package robots

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBars(t *testing.T) {
	const all = "User-agent: *\n"
	for _, test := range []struct{ name, file, barred, allowed string }{
		{"no group", "Disallow: /", "", "/"},
		{"empty rule", all + "Disallow:", "", "/"},
		{"the file itself", all + "Disallow: /", "/ /a", "/robots.txt"},
		{"our group wins", all + "Disallow: /a\nUser-agent: SpiderLab/2\nDisallow: /b", "/b", "/a"},
		{"even if empty", all + "Disallow: /\nUser-agent: spiderlab", "", "/"},
		{"whole names", "User-agent: spider\nUser-agent: spiderlab-x\nDisallow: /", "", "/"},
		{"groups merge", all + "Disallow: /a\nUser-agent: x\nDisallow: /b\n" + all + "Disallow: /c", "/a /c", "/b"},
		{"only rules end a group's names", all + "\nSitemap: /s\nUser-agent: x\nDisallow: /a", "/a", "/"},
		{"loose syntax", "\uFEFF USER-AGENT : * # all\rdisallow /a#b\r\n\tDisallow:/c \n<p>", "/a /c", "/A"},
		{"longest wins", all + "Allow: /a\nDisallow: /a/b\nAllow: /a/b/c", "/a/b", "/a /a/b/c"},
		{"allow wins a tie", all + "Disallow: /a\nAllow: /a", "", "/a"},
		{"wildcards", all + "Disallow: /*.pdf$\nDisallow: /*?*x=", "/a.pdf.pdf /?a&x=1", "/a.pdf?v /x=?"},
		{"home page only", all + "Disallow: /\nAllow: /$", "/a /?", "/"},
		{"escapes", all + "Disallow: /é\nDisallow: /%7ea\nDisallow: /b c|", "/%c3%A9 /~%61 /b%20c%7C", "/e"},
		{"escaped slash", all + "Disallow: /a/b\nDisallow: /?u=%2F", "/?u=/", "/a%2Fb"},
		{"escape after a star", all + "Disallow: /*next=%2F\nDisallow: /*u=a:/", "/in?next=%2Fa /?next=/ /?u=a%3a%2f /?u=a:%2F /next=%2F", "/next=/"},
		{"a delay does not end a group's names", all + "Crawl-delay: 1\nUser-agent: x\nDisallow: /a", "/a", "/"},
		{"literal * and $", all + "Disallow: /a%2A\nDisallow: /b$c", "/a* /b$c /b%24c", "/ax /b"},
		{"many stars", all + "Disallow: /" + strings.Repeat("*a", 500) + "b", "", "/" + strings.Repeat("a", 5000)},
	} {
		rules := Parse([]byte(test.file), "spiderlab")
		for targets, want := range map[string]bool{test.barred: true, test.allowed: false} {
			for target := range strings.FieldsSeq(targets) {
				_, barred := rules.Bars(target)
				assert.Equal(t, want, barred, "%s: %s", test.name, target)
			}
		}
	}
}

func TestDelay(t *testing.T) {
	for lines, want := range map[string]time.Duration{
		"Crawl-delay: 0.5":                                      500 * time.Millisecond,
		"Crawl-delay: 3\nCrawl-delay: 1":                        3 * time.Second,
		"Crawl-delay: -1\nCrawl-delay: NaN":                     0,
		"Crawl-delay: 1\nUser-agent: x\nCrawl-delay: 9":         time.Second,
		"Crawl-delay: 9\nUser-agent: spiderlab\nCrawl-delay: 1": time.Second,
		"User-agent: x\nDisallow: /a\nCrawl-delay: 2":           2 * time.Second,
		"Crawl-delay: 1e30":                                     (1<<31 - 1) * time.Second,
		"Allow: /\nUser-agent: other\nCrawl-delay: 9":           0,
	} {
		assert.Equal(t, want, Parse([]byte("User-agent: *\n"+lines), "spiderlab").Delay, lines)
	}
}

func TestPatternsMatchAsRegexpsDo(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(alphabet string) string {
		text := make([]byte, rng.IntN(7))
		for i := range text {
			text[i] = alphabet[rng.IntN(len(alphabet))]
		}
		return string(text)
	}
	for i := range 2000 {
		pattern, path := random("ab*")+"$"[:i%2], random("ab")
		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path)
		require.Equal(t, want, compile(pattern).matches(path), "%q on %q", pattern, path)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*%2f$\nAllow: /é\nCrawl-delay: 1", "/ab%2F")
	f.Fuzz(func(t *testing.T, file, target string) {
		rules := Parse([]byte(file), "spiderlab")
		assert.GreaterOrEqual(t, rules.Delay, time.Duration(0))
		if rule, barred := rules.Bars(target); barred {
			assert.Contains(t, file, rule)
		}
		once := normalize(target, false)
		assert.Equal(t, once, normalize(once, false))
	})
}
