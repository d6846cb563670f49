// Package explorer writes the result of an audit, a check or a comparison as one
// HTML file that needs nothing else: a list of types, and a byte map of each.
//
// Every offset, size, verdict and sentence is computed in Go and embedded as
// JSON. The scripts in assets only draw it, and build no markup from strings.
package explorer
