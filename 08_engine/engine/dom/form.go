package dom

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Fields returns what a browser would send for the first node, a form, if the
// user pressed Enter: the values of its controls, and of its first submit button.
func (s Selection) Fields() url.Values {
	values := url.Values{}
	pressed := false
	for control := range s.controls().All() {
		name, value := control.Attr("name"), control.Attr("value")
		add := func(name, value string) {
			if control.Attr("name") != "" {
				values.Add(name, value)
			}
		}
		switch kind := control.controlType(); kind {
		case "button", "reset", "file":
		case "submit", "image":
			if !pressed && kind == "submit" {
				add(name, value)
			} else if !pressed { // an image sends where it was clicked
				add(name+".x", "0")
				add(name+".y", "0")
			}
			pressed = true
		case "checkbox", "radio":
			if control.has("checked") {
				add(name, control.valueOr("on"))
			}
		case "select":
			chosen := control.CSS("option[selected]")
			if !control.has("multiple") { // the last that is selected, or else the first
				chosen = append(chosen[max(0, len(chosen)-1):], control.CSS("option:enabled")...)
				chosen = chosen[:min(1, len(chosen))]
			}
			for option := range chosen.All() {
				if !option.has("disabled") {
					add(name, option.valueOr(option.Text()))
				}
			}
		case "textarea":
			add(name, strings.ReplaceAll(string(appendText(nil, control[0])), "\n", "\r\n"))
		default:
			add(name, value)
		}
	}
	return values
}

// controls returns the enabled controls that belong to the first node, a form.
func (s Selection) controls() (own Selection) {
	if len(s) == 0 {
		return nil
	}
	form, root := s[0], s[0]
	for root.Parent != nil {
		root = root.Parent
	}
	if form.FirstChild == nil && slices.Contains([]string{"table", "tbody", "tr"}, form.Parent.Data) {
		form = form.Parent // the parser leaves a form between a table's rows or cells empty
	}
	for control := range (Selection{root}).CSS(":is(input, button, select, textarea):enabled").All() {
		inside := slices.Contains(slices.Collect(control[0].Ancestors()), form)
		if id := control.Attr("form"); id == "" && inside || id != "" && id == s.Attr("id") {
			own = append(own, control[0])
		}
	}
	return own
}

func (s Selection) controlType() string {
	switch tag := s[0].Data; tag {
	case "input":
		return strings.ToLower(s.Attr("type"))
	case "button":
		return cmp.Or(strings.ToLower(s.Attr("type")), "submit")
	default:
		return tag
	}
}

func (s Selection) has(attr string) bool {
	return slices.ContainsFunc(s[0].Attr, func(a html.Attribute) bool { return a.Key == attr })
}

func (s Selection) valueOr(fallback string) string {
	if s.has("value") {
		return s.Attr("value")
	}
	return fallback
}
