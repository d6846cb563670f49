// Package model holds declarations, layouts and target descriptions as plain
// data, and the arithmetic on them: flattening a class into its complete
// object and finding the holes in it.
//
// A [Record] keeps what the source said (its [Declaration]) apart from where
// things ended up (its [Layout]). The readers fill in both; the rule engine
// looks at the first and returns a value of the second.
package model
