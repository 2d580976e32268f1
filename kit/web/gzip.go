package web

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

const maxGzipLayers = 5

// decompress returns resp's body with its Content-Encoding undone. net/http
// would do that, but not for "gzip, gzip", nor with stray bytes at the end.
func decompress(resp *http.Response) (io.Reader, error) {
	// The body of a 101 is the bare connection, on which no timeout ends a read.
	if resp.Body == http.NoBody || resp.StatusCode == http.StatusSwitchingProtocols {
		return http.NoBody, nil
	}
	body, layers := io.Reader(resp.Body), 0
	for coding := range strings.SplitSeq(strings.Join(resp.Header["Content-Encoding"], ","), ",") {
		// Like browsers, ignore values that name no compression.
		switch coding = strings.ToLower(strings.TrimSpace(coding)); coding {
		case "gzip", "x-gzip":
			layers++
			if layers > maxGzipLayers {
				return nil, permanent{fmt.Errorf("the body is compressed more than the limit of %d times", maxGzipLayers)}
			}
			// Without a limit, an inner layer could unpack to endless empty streams.
			body = &gzipReader{source: bufio.NewReader(io.LimitReader(body, 2*maxBody))}
		case "br", "compress", "deflate", "zstd":
			return nil, permanent{fmt.Errorf("cannot unpack a body with Content-Encoding %s", coding)}
		}
	}
	if layers > 0 { // these two describe the compressed body
		resp.Header.Del("Content-Encoding")
		resp.Header.Del("Content-Length")
	}
	return body, nil
}

// A gzipReader reads gzip streams one after another, and ignores what follows the last.
type gzipReader struct {
	source  *bufio.Reader
	stream  gzip.Reader
	started bool
}

func (g *gzipReader) Read(p []byte) (int, error) {
	if g.started {
		n, err := g.stream.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if n > 0 {
			return n, nil // the next call meets the end again
		}
		if next, err := g.source.Peek(2); string(next) != "\x1f\x8b" { // how a stream starts
			return 0, cmp.Or(err, io.EOF)
		}
	}
	g.started = true
	err := g.stream.Reset(g.source)
	g.stream.Multistream(false)
	return 0, err
}
