//go:build slow

package dom

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const askChromium = `<pre></pre><script>
const shop = new DOMParser().parseFromString(%s, "text/html"), cases = %s
for (const selector in cases) {
	let found = []
	if (!"/(".includes(selector[0])) {
		found = [...shop.querySelectorAll(selector)]
	} else if (shop.evaluate(selector, shop).resultType <= XPathResult.BOOLEAN_TYPE) {
		found = [{textContent: shop.evaluate(selector, shop, null, XPathResult.STRING_TYPE).stringValue}]
	} else {
		for (let all = shop.evaluate(selector, shop, null, XPathResult.ORDERED_NODE_ITERATOR_TYPE), n; n = all.iterateNext();) found.push(n)
	}
	cases[selector] = found.map(n => n.id || n.textContent).join(" ")
}
document.querySelector("pre").textContent = JSON.stringify(cases)
</script>`

func TestTheCasesAreChromiums(t *testing.T) {
	page, err := json.Marshal(shop)
	require.NoError(t, err)
	cases, err := json.Marshal(browserCases)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "ask.html")
	require.NoError(t, os.WriteFile(file, fmt.Appendf([]byte("<meta charset=utf-8>"), askChromium, page, cases), 0o666))

	out, err := exec.CommandContext(t.Context(), "chromium", "--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--user-data-dir="+t.TempDir(), "--dump-dom", file).Output()
	require.NoError(t, err)
	doc, err := Parse(bytes.NewReader(out))
	require.NoError(t, err)
	assert.JSONEq(t, string(cases), doc.CSS("pre")[0].FirstChild.Data)
}
