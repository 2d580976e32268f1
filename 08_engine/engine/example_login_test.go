package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"example.com/spiderlab/08_engine/engine"
)

type Order struct{ ID int }

// Log in through a form with a CSRF token, and then read a paged JSON API.
func Example_login() {
	site := serveShop()
	defer site.Close()
	_, err := engine.Spider[Order]{
		Start:  engine.Get(site.URL + "/account"), // which redirects to /login
		Parse:  logIn,
		Stages: []engine.Stage[Order]{show[Order]},
	}.Run(context.Background())
	fmt.Println("error:", err)
	// Output:
	// {1}
	// {2}
	// {3}
	// error: <nil>
}

func logIn(page *engine.Page[Order]) error {
	return page.Submit(page.CSS("form#login"), url.Values{"user": {"ada"}, "password": {"sesame"}}, account)
}

func account(page *engine.Page[Order]) error {
	if len(page.CSS("form#login")) > 0 {
		return errors.New("the login was refused")
	}
	page.Follow("/api/orders", orders)
	return nil
}

func orders(page *engine.Page[Order]) error {
	var reply struct {
		Orders []Order
		Next   string
	}
	err := json.Unmarshal(page.Body, &reply)
	for _, order := range reply.Orders {
		page.Yield(order)
	}
	page.Follow(reply.Next, orders)
	return err
}
