package engine_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
)

// show is a stage that prints each item.
func show[Item any](item Item) (Item, error) {
	fmt.Println(item)
	return item, nil
}

// serveShop serves the site that the examples crawl.
func serveShop() *httptest.Server {
	mux := http.NewServeMux()
	site := httptest.NewServer(mux)
	text := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
	}
	mux.Handle("/{$}", text(`<title>The shop</title><a href=/about>About</a><a href=/gone>Sale</a>`))
	mux.Handle("/about", text(`<title>About us</title><a href=/>Home</a><a href=/gone>Sale</a><a href=/moved>Offers</a>`))
	mux.Handle("/moved", http.RedirectHandler("/gone", http.StatusMovedPermanently))

	mux.Handle("/sitemap.xml", text(`<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
		<sitemap><loc>`+site.URL+`/pages.xml.gz</loc></sitemap></sitemapindex>`))
	mux.Handle("/pages.xml.gz", text(gzipped(`<?xml version="1.0" encoding="UTF-8"?>
		<urlset><url><loc>`+site.URL+`/</loc></url><url><loc><![CDATA[`+site.URL+`/about]]></loc></url></urlset>`)))

	mux.HandleFunc("/products", func(w http.ResponseWriter, _ *http.Request) {
		for n := range 10 {
			fmt.Fprintf(w, "<p class=product>Product %d<img src=/image/%d>", n, n%5)
		}
	})
	mux.Handle("/image/0", http.NotFoundHandler())
	mux.Handle("/image/", text("GIF89a"))

	mux.Handle("GET /login", text(`<form id=login method=post><input type=hidden name=csrf value=1234>
		<input name=user><input type=password name=password></form>`))
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("csrf") == "1234" && r.FormValue("password") == "sesame" {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: r.FormValue("user")})
		}
		http.Redirect(w, r, "/account", http.StatusSeeOther)
	})
	private := map[string]string{
		"/account":           "<h1>Welcome</h1>",
		"/api/orders":        `{"orders": [{"id": 1}, {"id": 2}], "next": "?page=2"}`,
		"/api/orders?page=2": `{"orders": [{"id": 3}], "next": null}`,
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if body, ok := private[r.RequestURI]; !ok {
			http.NotFound(w, r)
		} else if _, err := r.Cookie("session"); err != nil {
			http.Redirect(w, r, "/login", http.StatusFound)
		} else {
			text(body)(w, r)
		}
	})
	return site
}
