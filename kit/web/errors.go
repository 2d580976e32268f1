package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

// permanent marks a failure that trying again will not mend.
type permanent struct{ error }

func (e permanent) Unwrap() error { return e.error }

type timeoutError time.Duration

func (e timeoutError) Error() string { return "timeout after " + time.Duration(e).String() }
func (e timeoutError) Unwrap() error { return context.DeadlineExceeded }

func statusError(r *Response) error {
	status := strings.TrimSpace(fmt.Sprint(r.Status, " ", http.StatusText(r.Status)))
	if wait := r.retryAfter(); wait > maxRetryAfter {
		return permanent{fmt.Errorf("%s: Retry-After asks for %v, more than the limit of %v",
			status, wait.Round(time.Second), maxRetryAfter)}
	}
	return errors.New(status)
}

// explain words a transport's error for people, and marks it if it is permanent.
func explain(ctx context.Context, err error) error {
	if timeout, ok := errors.AsType[timeoutError](context.Cause(ctx)); ok {
		return timeout
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	dns, isDNS := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	if isDNS && dns.IsNotFound || badCertificate || notTLS {
		return permanent{err}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the answer was cut short: %w", err)
	}
	return err
}
