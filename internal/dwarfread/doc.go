// Package dwarfread turns DWARF sections, versions 2 to 5, into [model]
// records.
//
// Each unit passes through three steps. Indexing walks its entries once and
// notes where types and scopes start. Fingerprinting hashes each record with
// all that it holds by value. Only a fingerprint that has not been seen before
// is built into strings and model values. Fingerprints are a cache and not an
// identity: equal types may come out more than once, and a type that a unit
// only declares stays unresolved. Package load settles both.
package dwarfread
