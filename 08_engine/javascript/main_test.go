//go:build slow

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/films"
	"example.com/spiderlab/fakeserver/site"
)

func TestTheListingIsDrawn(t *testing.T) {
	catalogue := films.New(site.Options{Pages: 4})
	url, stop, err := catalogue.Listen("127.0.0.1:0")
	require.NoError(t, err)
	defer stop()

	var out strings.Builder
	require.NoError(t, run(&out, url+"app", []string{"--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"}))
	assert.Equal(t, fmt.Sprintf("%q\n%q\n%q\n", catalogue.Film(1).Title, catalogue.Film(2).Title, catalogue.Film(3).Title), out.String())
}
