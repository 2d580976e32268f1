package main

import (
	"encoding/xml"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The chapter's predictions, in virtual time and without sockets.
func TestPredictions(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		name   string
		shed   bool
		serial time.Duration
		want   result
	}{
		{"below capacity", false, 0, result{offered: 400, served: 400, p99: 20 * ms}},
		{"a queue grows", false, 0, result{offered: 600, served: 500, p99: 420 * ms}},
		{"a queue grows faster", false, 0, result{offered: 800, served: 500, p99: 1200 * ms}},
		{"shedding refuses nothing below capacity", true, 0, result{offered: 400, served: 400, p99: 20 * ms}},
		{"shedding bounds the wait", true, 0, result{offered: 800, served: 500, refused: 0.36, p99: 60 * ms}},
		{"a serial step sets the capacity", false, 4 * ms, result{offered: 400, served: 250, p99: 1200 * ms}},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				handler := newService(c.serial)
				if c.shed {
					handler = shed(admitted, handler)
				}
				got, err := offer(int(c.want.offered), duration, func() (int, error) {
					w := httptest.NewRecorder()
					handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/", nil))
					return w.Code, nil
				})
				require.NoError(t, err)
				assert.InEpsilon(t, c.want.served, got.served, 0.03, "served")
				assert.InDelta(t, c.want.refused, got.refused, 0.01, "refused")
				assert.InEpsilon(t, c.want.p99, got.p99, 0.03, "the slowest 1%")
			})
		})
	}
}

func TestPlot(t *testing.T) {
	var svg struct {
		Lines []struct {
			Points string `xml:"points,attr"`
		} `xml:"polyline"`
	}
	queueing := []result{{offered: 800, served: 600, p99: time.Second}}
	shedding := []result{{offered: 400, served: 300, p99: 0}}
	require.NoError(t, xml.Unmarshal(plot(queueing, shedding), &svg))
	require.Len(t, svg.Lines, 4)
	for i, want := range []string{"360,70 ", "215,155 ", "730,70 ", "585,240 "} {
		assert.Equal(t, want, svg.Lines[i].Points)
	}
}
