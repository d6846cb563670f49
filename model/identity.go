package model

import (
	"bytes"
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Identity tells whether two records, or two entities, are the same, and remembers
// its answers. What it has looked at must not change afterwards. The zero value is
// ready for use, by one goroutine.
//
// Everything that gives a byte its place or its meaning counts. Where a thing came
// from does not, nor how it is spelled: typedef names, qualifiers, "class" for "struct",
// or which of two integer types of one size and sign it is. A named record or enum
// behind a pointer counts by its name alone: some units only declare it, and that also
// breaks the graph's cycles.
type Identity struct {
	hashes map[hashKey]uint64
	equal  map[comparison]bool
	// scratch holds the descriptions that are in use, the innermost last.
	scratch description
}

// subject is a node that is described on its own, so that the work for one that many
// share is done once: a record, or a type.
type subject struct {
	record *Record
	of     *Type
}

type hashKey struct {
	subject
	exact bool
}

type comparison struct {
	a, b subject
	// exact is set if one compiler wrote both, for one language.
	exact bool
}

// Hash returns a number that is the same for Equal records, on every run.
func (id *Identity) Hash(r *Record) uint64 { return id.hash(subject{record: r}, false) }

// Equal reports whether two records are one type.
func (id *Identity) Equal(a, b *Record) bool {
	exact := a.Decl.Language == b.Decl.Language && a.Decl.Producer.family() == b.Decl.Producer.family()
	return id.same(comparison{subject{record: a}, subject{record: b}, exact})
}

// HashEntity returns a number that is the same for EqualEntities, on every run.
func (id *Identity) HashEntity(e *Entity) uint64 {
	return xxh3.HashStringSeed(e.Name, id.hash(subject{of: e.Type}, true))
}

// EqualEntities reports whether two entities have the same name, linkage and type. It makes
// no allowance for different compilers.
func (id *Identity) EqualEntities(a, b *Entity) bool {
	return a.Kind == b.Kind && a.Name == b.Name && a.Symbol == b.Symbol && a.Defined == b.Defined && a.External == b.External &&
		a.Method == b.Method && a.ThreadLocal == b.ThreadLocal && a.Access == b.Access && a.Align == b.Align &&
		id.same(comparison{subject{of: a.Type}, subject{of: b.Type}, true})
}

func (id *Identity) hash(s subject, exact bool) uint64 {
	key := hashKey{s, exact}
	if known, ok := id.hashes[key]; ok {
		return known
	}
	if id.hashes == nil {
		id.hashes = map[hashKey]uint64{}
	}
	id.hashes[key] = 0 // ends a cycle through anonymous records
	defer id.scratch.rewind(id.scratch.mark())
	text, parts := id.scratch.describe(s, exact)
	sum := xxh3.Hash(text)
	for _, part := range parts {
		sum = xxh3.HashSeed(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), id.hash(part, exact)), sum)
	}
	id.hashes[key] = sum
	return sum
}

func (id *Identity) same(c comparison) bool {
	if c.a == c.b {
		return true
	}
	if known, ok := id.equal[c]; ok {
		return known
	}
	if id.equal == nil {
		id.equal = map[comparison]bool{}
	}
	id.equal[c] = true // ends a cycle through anonymous records
	defer id.scratch.rewind(id.scratch.mark())
	textA, partsA := id.scratch.describe(c.a, c.exact)
	textB, partsB := id.scratch.describe(c.b, c.exact)
	equal := bytes.Equal(textA, textB) && len(partsA) == len(partsB)
	for i := 0; equal && i < len(partsA); i++ {
		equal = id.same(comparison{partsA[i], partsB[i], c.exact})
	}
	id.equal[c] = equal
	return equal
}
