package main

import (
	"bytes"
	"cmp"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

// A folder is a site of real files.
type folder struct {
	files fs.FS
	pages map[string][]byte // the HTML files that links lead to from index.html
}

// readFolder loads the pages, so that serving them costs next to nothing. It
// finds them without the course's own parser, which is among the things tested.
func readFolder(files fs.FS) (*folder, error) {
	start, err := fs.ReadFile(files, "index.html")
	if err != nil {
		return nil, err
	}
	f := &folder{files, map[string][]byte{"index.html": start}}
	for backlog := []string{"index.html"}; len(backlog) > 0; backlog = backlog[1:] {
		base := &url.URL{Path: "/" + backlog[0]}
		for _, href := range hrefs(f.pages[backlog[0]]) {
			link, err := base.Parse(strings.TrimSpace(href))
			if err != nil || link.Scheme != "" || link.Host != "" {
				continue
			}
			if name := fileName(link); isHTML(name) && f.pages[name] == nil {
				if page, err := fs.ReadFile(files, name); err == nil {
					f.pages[name], backlog = page, append(backlog, name)
				}
			}
		}
	}
	return f, nil
}

func hrefs(page []byte) (found []string) {
	for z := html.NewTokenizer(bytes.NewReader(page)); z.Next() != html.ErrorToken; {
		for tag, more := z.TagName(); more && string(tag) == "a"; {
			var key, value []byte
			key, value, more = z.TagAttr()
			if string(key) == "href" {
				found = append(found, string(value))
			}
		}
	}
	return found
}

func fileName(u *url.URL) string {
	name := strings.TrimPrefix(u.Path, "/")
	if strings.HasSuffix(u.Path, "/") {
		name += "index.html"
	}
	return name
}

func isHTML(name string) bool { return path.Ext(name) == ".html" || path.Ext(name) == ".htm" }

// A folderServer serves a folder and counts what is asked of it. Unlike
// http.FileServer, it does not redirect index.html.
type folderServer struct {
	*folder

	mu       sync.Mutex
	asked    map[string]bool // of folder.pages
	requests int
}

func (s *folderServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := fileName(r.URL)
	body, isPage := s.pages[name]
	s.mu.Lock()
	s.requests++
	if isPage {
		s.asked[name] = true
	}
	s.mu.Unlock()

	if !isPage {
		var err error
		if body, err = fs.ReadFile(s.files, name); err != nil {
			http.NotFound(w, r)
			return
		}
	}
	// Name no charset: only the file knows its own.
	kind, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";")
	w.Header().Set("Content-Type", cmp.Or(kind, "application/octet-stream"))
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // fails only if the client has left
}

func (s *folderServer) counts() (pages, requests int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.asked), s.requests
}
