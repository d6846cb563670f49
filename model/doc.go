// Package model holds a program's types as plain data, and the arithmetic on them:
// flattening a class into its complete object and finding the holes in it.
//
// The types form one graph of [Type] nodes, which does not change once it is loaded.
// A [Record] keeps what the source said (its [Declaration]) apart from where things
// ended up (its [Layout]). The readers fill in both; the rule engine looks at the first
// and returns a value of the second. Typedefs, enums, functions and variables are each
// an [Entity]. [Identity] alone says when two are the same, and [PostOrder] walks them.
package model
