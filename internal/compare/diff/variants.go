package diff

import (
	"encoding/binary"
	"path"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// likeness is what two records must have in common to be weighed at all.
type likeness struct {
	file, unit string
	outline    uint64
}

// outlineOf hashes what even a snapshot of format 1 keeps of a layout.
func outlineOf(r *model.Record) uint64 {
	text := binary.AppendVarint(nil, int64(r.Layout.Size))
	for i := range r.Decl.Members {
		text = binary.AppendVarint(append(text, r.Decl.Members[i].Name...), int64(r.Layout.Members[i].Offset))
	}
	return xxh3.Hash(text)
}

func fullFile(r *model.Record) string { return r.Site().File }

func baseFile(r *model.Record) string { return path.Base(r.Site().File) }

func firstUnit(r *model.Record) string {
	if u := r.Units.First(); u != nil {
		return path.Base(u.Name)
	}
	return ""
}

// pairVariants pairs the types of one name, the surest first, and returns the rest.
func (c *Comparer) pairVariants(older, newer []*model.Record) (pairs []Pair, oldRest, newRest []*model.Record) {
	if len(older) == 0 || len(newer) == 0 {
		return nil, older, newer
	}
	if len(older) == 1 && len(newer) == 1 && mayBeOne(older[0], newer[0]) {
		return []Pair{{older[0], newer[0]}}, nil, nil
	}
	p := &pairing[*model.Record]{slices.Clone(older), slices.Clone(newer), func(a, b *model.Record) { pairs = append(pairs, Pair{a, b}) }}
	pairBy(p, func(r *model.Record) likeness { return likeness{file: baseFile(r), outline: c.identity.Hash(r)} }, c.isUnchanged)
	pairBy(p, func(r *model.Record) likeness { return likeness{baseFile(r), firstUnit(r), outlineOf(r)} }, c.isUnchanged)
	pairBy(p, func(r *model.Record) likeness { return likeness{file: fullFile(r), unit: firstUnit(r)} }, areRelated)
	pairBy(p, func(r *model.Record) likeness { return likeness{file: baseFile(r), outline: outlineOf(r)} }, c.isUnchanged)
	pairBy(p, fullFile, areRelated)
	pairBy(p, outlineOf, c.isUnchanged)
	pairBy(p, baseFile, areRelated)
	pairBy(p, fullFile, func(a, _ *model.Record) bool { return !a.Local })
	pairBy(p, func(*model.Record) likeness { return likeness{} }, areOneByName)
	c.pairTwins(p, older, newer)
	return pairs, p.older, p.newer
}

// pairTwins lets what is left share a partner. What one build has as two variants may be
// one in the other, as in a snapshot of format 1.
func (c *Comparer) pairTwins(p *pairing[*model.Record], older, newer []*model.Record) {
	arePaired := func(a, b *model.Record) bool {
		isTwin := c.isUnchanged(a, b)
		if isTwin {
			p.found(a, b)
		}
		return isTwin
	}
	before, after := lists.GroupBy(older, outlineOf), lists.GroupBy(newer, outlineOf)
	p.older = slices.DeleteFunc(p.older, func(a *model.Record) bool {
		return slices.ContainsFunc(nearest(after[outlineOf(a)]), func(b *model.Record) bool { return arePaired(a, b) })
	})
	p.newer = slices.DeleteFunc(p.newer, func(b *model.Record) bool {
		return slices.ContainsFunc(nearest(before[outlineOf(b)]), func(a *model.Record) bool { return arePaired(a, b) })
	})
}

func (c *Comparer) isUnchanged(a, b *model.Record) bool { return c.Records(a, b) == nil }

// mayBeOne judges two namesakes that have no rivals.
func mayBeOne(a, b *model.Record) bool { return !a.Local || shareFile(a, b) || sharedMembers(a, b) > 0 }

// areOneByName judges namesakes from different files. In C++ a name stands for one type.
func areOneByName(a, b *model.Record) bool {
	return !a.Local && (a.Decl.Language == model.CPlusPlus || haveSameMemberNames(a, b))
}

func shareFile(a, b *model.Record) bool { return baseFile(a) == baseFile(b) }

func areRelated(a, b *model.Record) bool { return 2*sharedMembers(a, b) >= max(len(a.Decl.Members), 1) }
