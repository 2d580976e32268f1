package weburl

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	whatwgerrors "github.com/nlnwa/whatwg-url/errors"
	whatwg "github.com/nlnwa/whatwg-url/url"
)

const (
	maxURL  = 16 << 10
	maxWork = 64 << 20 // for one Resolver
)

var (
	// ErrLinkLimit is the error of a [Resolver] that has done too much work.
	ErrLinkLimit = fmt.Errorf("the page's links are too many and too long: the limit is %d MiB in all", maxWork>>20)

	errTooLong = fmt.Errorf("the URL is longer than the limit of %d KiB", maxURL>>10)
	errNotURL  = errors.New("not a valid URL")
	errNotHTTP = errors.New("not an http or https URL")
)

// Resolve returns the URL to which ref leads from base. With an empty base, ref
// must be absolute.
func Resolve(base, ref string) (string, error) {
	r := NewResolver(base)
	return r.Resolve(ref)
}

// Clean returns an absolute URL in its clean form, and refuses one that is too
// long to request. With an error it returns as much as is safe to show.
func Clean(url string) (string, error) {
	clean, err := Resolve("", url)
	if err != nil {
		if at := strings.LastIndexByte(url, '@'); at >= 0 {
			url = "…" + url[at:] // what came before may be a password
		}
		return url, err
	}
	if len(clean) > maxURL {
		return clean, errTooLong
	}
	return clean, nil
}

// A Resolver resolves the links of one page. It limits its work, because a long
// base and many short links would turn a small page into gigabytes of URLs.
type Resolver struct {
	base   string
	fast   fastBase
	parsed *whatwg.Url // base, once a reference has needed it
	work   int         // so far, in bytes copied or their equivalent in time
}

// NewResolver returns a Resolver for references that are relative to base.
func NewResolver(base string) Resolver {
	return Resolver{base: base, fast: newFastBase(base)}
}

// Resolve returns the URL to which ref leads.
func (r *Resolver) Resolve(ref string) (string, error) {
	if r.work > maxWork {
		return "", ErrLinkLimit
	}
	if url, ok := r.fast.resolve(ref); ok {
		r.work += len(url)
		return url, nil
	}
	if hasOtherScheme(ref) {
		return "", errNotHTTP
	}
	if hash := strings.IndexByte(ref, '#'); hash >= 0 {
		ref = ref[:hash+1] // keep the #, or spaces before it would be trimmed
	}
	// The library takes quadratic time at worst. The start of an overlong
	// reference is enough to name the URL that Clean will refuse.
	overlong := len(ref) > maxURL
	if overlong {
		ref = ref[:maxURL+1]
	}
	n := min(len(r.base), maxURL) + len(ref)
	r.work += n + n*n/256 // an estimate of that worst case
	u, err := r.parse(ref)
	if err != nil {
		return "", err
	}
	url := format(u)
	if overlong && len(url) <= maxURL {
		return "", errTooLong
	}
	return url, nil
}

// parse resolves ref by the standard's full algorithm.
func (r *Resolver) parse(ref string) (u *whatwg.Url, err error) {
	if !utf8.ValidString(ref) { // as a Location header may not be
		ref = EscapeNonASCII(ref)
	}
	if r.base == "" {
		u, err = whatwg.Parse(ref)
	} else {
		if len(r.base) > maxURL {
			return nil, errTooLong
		}
		if r.parsed == nil {
			if r.parsed, err = whatwg.Parse(r.base); err != nil {
				return nil, errNotURL
			}
		}
		u, err = r.parsed.Parse(ref)
	}
	if err != nil {
		// Only the kind of fault: the error itself quotes the URL, password and all.
		return nil, fmt.Errorf("%w (%s)", errNotURL, whatwgerrors.Type(err))
	}
	if u.Scheme() != "http" && u.Scheme() != "https" {
		return nil, errNotHTTP
	}
	return u, nil
}

func format(u *whatwg.Url) string {
	u.SetUsername("")
	u.SetPassword("")
	return u.Href(true)
}

// EscapeNonASCII percent-encodes each byte of s that is not ASCII.
func EscapeNonASCII(s string) string {
	var out []byte
	for _, c := range []byte(s) {
		if c < utf8.RuneSelf {
			out = append(out, c)
		} else {
			out = fmt.Appendf(out, "%%%02X", c)
		}
	}
	return string(out)
}
