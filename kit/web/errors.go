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

// Temporary reports whether the Err of a [Response] or [Page] may be gone on
// another try: a network error, a timeout, 408, 429 or 5xx, on the page or on its
// robots.txt. A 404, a limit or a Disallow will be the same next time.
func Temporary(err error) bool {
	_, isPermanent := errors.AsType[permanent](err)
	return err != nil && !isPermanent
}

// permanent marks an error that is not [Temporary].
type permanent struct{ error }

func (e permanent) Unwrap() error { return e.error }

type timeoutError time.Duration

func (e timeoutError) Error() string { return "timeout after " + time.Duration(e).String() }
func (e timeoutError) Unwrap() error { return context.DeadlineExceeded }

func statusError(status int) error {
	err := errors.New(strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status))))
	if isClientError(status) {
		return permanent{err}
	}
	return err
}

// isBusy reports whether a status asks the client to come back later.
func isBusy(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
		status == http.StatusServiceUnavailable
}

// isClientError reports whether a status is a 4xx that a retry would not change.
func isClientError(status int) bool { return status/100 == 4 && !isBusy(status) }

// networkError rewords a transport's error for people, and marks it if it is permanent.
func networkError(ctx context.Context, err error) error {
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
