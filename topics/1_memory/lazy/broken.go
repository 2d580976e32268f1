//go:build broken

package lazy

// Table returns a function that loads the table when it is first needed.
func Table(load func() map[string]int) func() map[string]int {
	var table map[string]int
	return func() map[string]int {
		if table == nil {
			table = load()
		}
		return table
	}
}
