package engine

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"example.com/spiderlab/08_engine/engine/dom"
	"example.com/spiderlab/kit/web/weburl"
)

// Submit sends a form of this page as a browser would, hidden fields and all,
// with values in place of the fields of the same names. A name with no value
// removes that field.
func (p *Page[Item]) Submit(form dom.Selection, values url.Values, callback Callback[Item]) error {
	if len(form) == 0 || form[0].Data != "form" {
		return errors.New("there is no form to submit: select a form element")
	}
	action, err := p.Resolve(cmp.Or(strings.TrimSpace(form.Attr("action")), p.URL))
	if err != nil {
		return fmt.Errorf("the form's action: %w", err)
	}
	fields := form.Fields()
	maps.Copy(fields, values)
	fields = p.encodeFields(fields, form.Attr("accept-charset"))

	req := Post(action, fields)
	if !strings.EqualFold(form.Attr("method"), http.MethodPost) {
		path, _, _ := strings.Cut(action, "?")
		req = Request{URL: path + "?" + fields.Encode(), Header: http.Header{}}
	} else if strings.EqualFold(form.Attr("enctype"), "multipart/form-data") {
		useMultipart(&req, fields)
	}
	if weburl.SharesCredentials(p.URL, action) {
		req.Header.Set("Referer", p.URL) // sites check it along with their token
	}
	filtered := p.filtered
	p.Send(req, callback)
	if p.filtered > filtered {
		return fmt.Errorf("the form goes to %s, which is off the site or filtered out", action)
	}
	return nil
}

// encodeFields spells fields in the encoding that the form names, or else in the page's.
func (p *Page[Item]) encodeFields(fields url.Values, label string) url.Values {
	_, name := charset.Lookup(label)
	if name == "" {
		_, name, _ = charset.DetermineEncoding(p.Body, p.Header.Get("Content-Type"))
	}
	if strings.HasPrefix(name, "utf-") {
		return fields
	}
	encoding, _ := charset.Lookup(name) // it writes &#233; for a character that it lacks
	encode := func(text string) string {
		encoded, _ := encoding.NewEncoder().String(text)
		return encoded
	}
	encoded := url.Values{}
	for name, values := range fields {
		for _, value := range values {
			encoded.Add(encode(name), encode(value))
		}
	}
	return encoded
}

// useMultipart rewrites a form's POST as multipart/form-data.
func useMultipart(req *Request, fields url.Values) {
	var body bytes.Buffer // takes any write
	parts := multipart.NewWriter(&body)
	_ = parts.SetBoundary(fmt.Sprintf("%x", sha256.Sum256(req.Body))) // not random, so that duplicates are equal
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		for _, value := range fields[name] {
			_ = parts.WriteField(name, value)
		}
	}
	_ = parts.Close()
	req.Body = body.Bytes()
	req.Header.Set("Content-Type", parts.FormDataContentType())
}
