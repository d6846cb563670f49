package diff

import (
	"encoding/binary"
	"path"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// maxRivals bounds the records that each is weighed against in one pass.
const maxRivals = 64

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

func baseFile(r *model.Record) string { return path.Base(r.Site().File) }

func firstUnit(r *model.Record) string {
	if u := r.Units.First(); u != nil {
		return path.Base(u.Name)
	}
	return ""
}

// PairVariants pairs the types of one name, the surest first, and returns the rest.
func (c *Comparer) PairVariants(older, newer []*model.Record) (pairs []Pair, _, _ []*model.Record) {
	if len(older) == 0 || len(newer) == 0 {
		return nil, older, newer
	}
	if len(older) == 1 && len(newer) == 1 && (!older[0].Local || shareFile(older[0], newer[0]) || sharedMembers(older[0], newer[0]) > 0) {
		return []Pair{{older[0], newer[0]}}, nil, nil
	}
	allOlder, allNewer := older, newer
	older, newer = slices.Clone(older), slices.Clone(newer)
	unchanged := func(a, b *model.Record) bool { return c.Records(a, b) == nil }
	byOutline := func(r *model.Record) likeness { return likeness{outline: outlineOf(r)} }
	byPath := func(r *model.Record) likeness { return likeness{file: r.Site().File} }
	anyhow := func(*model.Record) likeness { return likeness{} }
	for _, pass := range []struct {
		key    func(*model.Record) likeness
		belong func(a, b *model.Record) bool
	}{
		{func(r *model.Record) likeness { return likeness{file: baseFile(r), outline: c.identity.Hash(r)} }, unchanged},
		{func(r *model.Record) likeness { return likeness{baseFile(r), firstUnit(r), outlineOf(r)} }, unchanged},
		{func(r *model.Record) likeness { return likeness{file: r.Site().File, unit: firstUnit(r)} }, areRelated},
		{func(r *model.Record) likeness { return likeness{file: baseFile(r), outline: outlineOf(r)} }, unchanged},
		{byPath, areRelated},
		{byOutline, unchanged},
		{func(r *model.Record) likeness { return likeness{file: baseFile(r)} }, areRelated},
		{byPath, func(a, _ *model.Record) bool { return !a.Local }},
		{anyhow, func(a, b *model.Record) bool {
			return !a.Local && (a.Decl.Language == model.CPlusPlus || haveSameMemberNames(a, b))
		}},
	} {
		waiting, taken := lists.GroupBy(newer, pass.key), map[*model.Record]bool{}
		older = slices.DeleteFunc(older, func(a *model.Record) bool {
			key := pass.key(a)
			rivals := waiting[key]
			i := slices.IndexFunc(rivals[:min(len(rivals), maxRivals)], func(b *model.Record) bool { return pass.belong(a, b) })
			if i >= 0 {
				pairs, taken[rivals[i]] = append(pairs, Pair{a, rivals[i]}), true
				copy(rivals[1:], rivals[:i])
				waiting[key] = rivals[1:]
			}
			return i >= 0
		})
		newer = slices.DeleteFunc(newer, func(b *model.Record) bool { return taken[b] })
	}
	// What one build has as two variants may be one in the other, as in a snapshot of format 1.
	hasTwin := func(pair func(other *model.Record) Pair, others []*model.Record) bool {
		for _, other := range others[:min(len(others), maxRivals)] {
			if p := pair(other); unchanged(p.Old, p.New) {
				pairs = append(pairs, p)
				return true
			}
		}
		return false
	}
	before, after := lists.GroupBy(allOlder, outlineOf), lists.GroupBy(allNewer, outlineOf)
	older = slices.DeleteFunc(older, func(a *model.Record) bool {
		return hasTwin(func(b *model.Record) Pair { return Pair{a, b} }, after[outlineOf(a)])
	})
	newer = slices.DeleteFunc(newer, func(b *model.Record) bool {
		return hasTwin(func(a *model.Record) Pair { return Pair{a, b} }, before[outlineOf(b)])
	})
	return pairs, older, newer
}

func shareFile(a, b *model.Record) bool { return baseFile(a) == baseFile(b) }

func areRelated(a, b *model.Record) bool { return 2*sharedMembers(a, b) >= max(len(a.Decl.Members), 1) }
