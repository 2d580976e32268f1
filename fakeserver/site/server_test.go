package site

import (
	"io"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// get returns a status and a body, or status 0 if the answer broke off.
func get(transport http.RoundTripper, url string) (int, string) {
	req, _ := http.NewRequest(http.MethodGet, url, nil)
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return 0, ""
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return 0, ""
	}
	return resp.StatusCode, string(body)
}

func TestWitnessOverRealHTTP(t *testing.T) {
	server := NewServer(mustNew(t, Options{Name: "chain", Pages: 1_000_000}))
	url, stop, err := server.Listen("127.0.0.1:0")
	require.NoError(t, err)
	defer stop()
	transport := &http.Transport{MaxConnsPerHost: 1}

	get(transport, url)
	get(transport, url+"p/999998")
	status, body := get(transport, url+"p/999998")
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, body, "<title>Page 999998</title>")
	assert.Contains(t, body, `<a href="/p/999999">`)
	status, _ = get(transport, url+"robots.txt")
	assert.Equal(t, http.StatusNotFound, status)

	assert.EqualValues(t, 2, server.hits[999_998])
	_, stats := get(transport, url+"stats")
	assert.JSONEq(t, `{"requests":3, "pages":2, "refused":0, "peak_in_flight":1, "connections":1}`, stats)
}

func TestServerRefusesPastItsCapacity(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := NewServer(mustNew(t, Named("wide")))
		statuses := make(chan int, 50)
		var wg sync.WaitGroup
		for n := range 50 {
			wg.Go(func() {
				status, _ := get(server, Path(n))
				statuses <- status
			})
		}
		wg.Wait()
		counts := map[int]int{}
		for range 50 {
			counts[<-statuses]++
		}
		assert.Equal(t, map[int]int{200: 40, 503: 10}, counts)
		assert.Equal(t, 10, server.Stats().Refused)
	})
}

func TestFaults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := mustNew(t, Named("flaky"))
		server := NewServer(s)
		got := map[Fault][2]int{}
		for n := range s.Pages {
			first, _ := get(server, Path(n))
			second, _ := get(server, Path(n))
			got[s.Page(n).Fault] = [2]int{first, second}
		}
		assert.Equal(t, map[Fault][2]int{
			Healthy: {200, 200}, Busy: {503, 200}, Reset: {0, 200}, Stall: {0, 200},
			Broken: {500, 500}, Missing: {404, 404}, Redirect: {302, 302},
		}, got)
	})
}
