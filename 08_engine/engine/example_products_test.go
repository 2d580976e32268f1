package engine_test

import (
	"context"
	"fmt"

	"example.com/spiderlab/08_engine/engine"
	"example.com/spiderlab/kit/web"
)

type Product struct {
	Name      string
	ImageSize int // 0 if the image failed
}

// Carry each product to its image, which other products may share, and lose none.
func Example_sharedImages() {
	site := serveShop()
	defer site.Close()
	result, err := engine.Spider[Product]{
		Start: engine.Get(site.URL + "/products"), Parse: products,
		SeeFailures: true, // a product whose image fails still reaches its callback
	}.Run(context.Background())
	fmt.Println(result.Spider.Items, "products; error:", err)
	// Output: 10 products; error: <nil>
}

func products(page *engine.Page[Product]) error {
	for row := range page.CSS(".product").All() {
		// Without Repeat, a second request for an image is dropped, and its product with it.
		image := engine.Request{URL: row.CSS("img").Attr("src"), Repeat: true}
		page.Send(image, Product{Name: row.Text()}.image)
	}
	return page.Err
}

func (p Product) image(page *engine.Page[Product]) error {
	if page.Err == nil {
		p.ImageSize = len(page.Body)
	}
	page.Yield(p)
	return nil
}

// Test a callback on a saved page, with no network.
func ExamplePage() {
	saved := []byte(`<p class=product>Teapot<img src="teapot.png">`) // or from os.ReadFile
	page := &engine.Page[Product]{Response: &web.Response{URL: "https://example.com/shop/", Body: saved}}
	err := products(page)
	fmt.Println(page.Items(), page.Requests()[0].URL, err)
	// Output: [] https://example.com/shop/teapot.png <nil>
}
