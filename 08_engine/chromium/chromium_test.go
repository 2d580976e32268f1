package chromium

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/spiderlab/08_engine/engine"
)

func TestNoBrowser(t *testing.T) {
	_, err := Render(engine.Allow(""), Options{Program: "no-such-browser"})
	assert.ErrorContains(t, err, "found no browser")
}
