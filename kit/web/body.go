package web

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	maxBody   = 32 << 20 // after decompression
	maxPooled = 4 << 20  // the largest buffer that is kept, or allocated because of Content-Length
	maxDrain  = 64 << 10 // see drain
	drainTime = 50 * time.Millisecond
	sniffSize = 512 // what http.DetectContentType looks at
)

var errBodyLimit = permanent{fmt.Errorf("the page is larger than the limit of %d MiB", maxBody>>20)}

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
// cancel to end a read that is not worth the wait.
type bodyReader func(r *Response, resp *http.Response, cancel context.CancelFunc) error

// readPage is the bodyReader for pages. Unless AnyType is set, it reads only HTML.
func (c *Client) readPage(r *Response, resp *http.Response, cancel context.CancelFunc) error {
	untyped := r.MediaType() == ""
	mayBePage := r.Status < 400 && (untyped || r.source().IsHTML())
	if r.IsRedirect() || !mayBePage && !c.opts.AnyType {
		drain(resp, cancel)
		return nil
	}
	body, err := decompress(resp)
	if err != nil {
		return err
	}
	if untyped && !c.opts.AnyType { // the first bytes decide
		if err := r.readUpTo(sniffSize, body, 0); err != nil || !r.source().IsHTML() {
			r.Release()
			drain(resp, cancel)
			return err
		}
	}
	if resp.ContentLength > maxBody && resp.Body != http.NoBody {
		r.Release()
		return errBodyLimit
	}
	err = r.readUpTo(maxBody+1, body, resp.ContentLength)
	if len(r.Body) > maxBody {
		err = errBodyLimit
	}
	if err != nil {
		r.Release() // half a page must not pass for a whole one
	}
	return err
}

// readUpTo reads until r.Body has n bytes or the body ends.
func (r *Response) readUpTo(n int, body io.Reader, sizeHint int64) error {
	if r.buffer == nil {
		r.buffer = buffers.Get().(*bytes.Buffer)
	}
	r.buffer.Grow(int(max(0, min(sizeHint, maxPooled))) + bytes.MinRead)
	_, err := r.buffer.ReadFrom(io.LimitReader(body, int64(n-r.buffer.Len())))
	r.Body = r.buffer.Bytes()
	return err
}

// drain discards an unwanted body if it is small and comes quickly. An HTTP/1
// connection can be used again only once its body has been read.
func drain(resp *http.Response, cancel context.CancelFunc) {
	if resp.ProtoMajor == 1 && resp.ContentLength != 0 && resp.ContentLength <= maxDrain {
		defer time.AfterFunc(drainTime, cancel).Stop()
		_, _ = io.CopyN(io.Discard, resp.Body, maxDrain+1) // at worst the connection is lost
	}
}
