package web

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"example.com/spiderlab/kit/web/webpage"
)

const (
	maxPooled = 4 << 20 // the largest buffer that is kept, or made on Content-Length's word
	maxDrain  = 64 << 10
	drainTime = 50 * time.Millisecond
	sniffSize = 512 // what http.DetectContentType looks at
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Release hands Body's memory back for another response to use, and sets Body
// to nil. It is optional, and safe to call twice.
func (r *Response) Release() {
	if r.buffer != nil && r.buffer.Cap() <= maxPooled {
		r.buffer.Reset()
		buffers.Put(r.buffer)
	}
	r.Body, r.buffer = nil, nil
}

// A bodyReader reads into r as much of resp's body as is wanted. It may call
// hangUp to end a read that is not worth the wait.
type bodyReader func(r *Response, resp *http.Response, hangUp context.CancelFunc) error

// readPage is the bodyReader for pages.
func (c *Client) readPage(r *Response, resp *http.Response, hangUp context.CancelFunc) error {
	wanted := !r.IsRedirect() && (c.opts.AnyType || r.Status < 400)
	if wanted && !c.opts.AnyType {
		if webpage.MediaType(r.Header.Get("Content-Type")) == "" {
			if err := r.readUpTo(sniffSize, resp); err != nil {
				return err
			}
		}
		wanted = r.source().IsHTML()
	}
	if !wanted {
		r.Release()
		drain(resp, hangUp)
		return nil
	}
	if resp.ContentLength > maxBody && resp.Body != http.NoBody {
		return errBodyLimit
	}
	err := r.readUpTo(maxBody+1, resp)
	if len(r.Body) > maxBody {
		err = errBodyLimit
	}
	if err != nil {
		r.Release() // half a page must not pass for a whole one
	}
	return err
}

// readUpTo reads until r.Body has n bytes or the body ends.
func (r *Response) readUpTo(n int, resp *http.Response) error {
	// The body of a 101 is the bare connection, on which no timeout ends a read.
	if resp.Body == http.NoBody || resp.StatusCode == http.StatusSwitchingProtocols {
		return nil
	}
	// The transport asks for gzip alone, and drops this header once it has
	// unpacked that. Like browsers, pass over values that name no compression.
	switch coding := strings.ToLower(resp.Header.Get("Content-Encoding")); coding {
	case "br", "compress", "deflate", "gzip", "x-gzip", "zstd":
		return permanent{fmt.Errorf("cannot unpack a body with Content-Encoding %s", coding)}
	}
	if r.buffer == nil {
		r.buffer = buffers.Get().(*bytes.Buffer)
	}
	r.buffer.Grow(int(max(0, min(resp.ContentLength, int64(n), maxPooled))) + bytes.MinRead)
	_, err := r.buffer.ReadFrom(io.LimitReader(resp.Body, int64(n-r.buffer.Len())))
	r.Body = r.buffer.Bytes()
	return err
}

// drain discards an unwanted body if it is small and prompt. An HTTP/1
// connection can be used again only once its body has been read.
func drain(resp *http.Response, hangUp context.CancelFunc) {
	if resp.ProtoMajor == 1 && resp.ContentLength != 0 && resp.ContentLength <= maxDrain {
		defer time.AfterFunc(drainTime, hangUp).Stop()
		_, _ = io.CopyN(io.Discard, resp.Body, maxDrain+1) // at worst the connection is lost
	}
}
