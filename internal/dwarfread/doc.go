// Package dwarfread turns DWARF sections, versions 2 to 5, into [model]
// records.
//
// Each unit passes through three steps. Indexing walks its entries once: it
// notes where types and scopes start, hashes what each type and its parts say, and
// links it to the types that they refer to. Fingerprinting follows those links to hash
// each record with all that it holds by value.
//
// Only a fingerprint that has not been seen before is built into strings and model
// values. Fingerprints are a cache and not an identity: equal types may come out more
// than once, and a type that a unit only declares stays unresolved. Package link
// settles both.
package dwarfread
