// Package films makes up a film catalogue and serves it: index pages of 20
// films each, and a detail page for every film.
//
// Only the index shows a film's rating, so a spider has to carry it to the
// detail page. The page /app lists films only once its JavaScript has run.
package films

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// A Film is what the catalogue knows about one film.
type Film struct {
	ID       int // from 1
	Title    string
	Year     int
	Rating   float64
	Director string
	Minutes  int
	Genres   []string
	Cast     []string
	Plot     string
}

var (
	moods    = strings.Fields("Silent Last Crimson Patient Hollow Distant Restless Golden Broken Naïve Endless Borrowed")
	things   = strings.Fields("Harbour Orchard Signal Winter Café Archive Lantern Frontier Engine Tide Garden Queue")
	sequels  = []string{"", "", "", " II", " & the Sea", ": A <True> Story", `, or "Home"`, "'s Return"}
	given    = strings.Fields("Ada Björn Chidi Dolores Emre Farah Gus Hana Inès Jun Kofi Léa")
	families = strings.Fields("Abara Brandt Castaño Dvořák Eze Fujita Grieg Haddad Ivers Joshi Klein O'Dea")
	genres   = strings.Fields("Comedy Crime Drama Fantasy History Horror Musical Mystery Romance Western")
	verbs    = strings.Fields("inherits loses guards forgets rebuilds sells discovers flees")
)

// Film returns the film with the given ID. It is the same in every run.
func (c *Catalogue) Film(id int) Film {
	dice := rand.New(rand.NewPCG(c.seed, uint64(id)))
	one := func(words []string) string { return words[dice.IntN(len(words))] }
	person := func() string { return one(given) + " " + one(families) }
	f := Film{
		ID:       id,
		Title:    "The " + one(moods) + " " + one(things) + one(sequels),
		Year:     1930 + dice.IntN(95),
		Rating:   float64(10+dice.IntN(90)) / 10,
		Director: person(),
		Minutes:  70 + dice.IntN(110),
	}
	for range 1 + dice.IntN(3) {
		if genre := one(genres); !slices.Contains(f.Genres, genre) {
			f.Genres = append(f.Genres, genre)
		}
	}
	var plot []string
	for range 4 + dice.IntN(5) {
		f.Cast = append(f.Cast, person())
		plot = append(plot, one(given)+" "+one(verbs)+" the "+strings.ToLower(one(moods)+" "+one(things))+".")
	}
	f.Plot = strings.Join(plot, " ")
	return f
}
