// Package emit writes C and C++ source: a header that compiles to a program's layouts,
// static assertions that pin them, and the declaration of a reordered type.
//
// A header is made in four passes. The gatherer turns each type that is needed into an
// [item], and copies the types of its members so that they end in items. The orderer puts
// each item after those that it needs, and moves a nested type out of its class where no
// order exists. The namer then gives each item a name that is free in its scope, and the
// writer spells them.
//
// Text from a binary reaches the source only through identifier.go.
package emit
