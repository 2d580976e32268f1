// Package docgen has moved to tools/docgen.
package docgen
