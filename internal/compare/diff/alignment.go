package diff

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// compareAlignment reports a change only if no alignment fits both sides.
func (c *comparison) compareAlignment() {
	if byTypedef := c.typedefAlignments(c.holders[0]); byTypedef != [2]model.Bytes{} {
		c.compareTypedefAlignments(byTypedef)
		return
	}
	older, newer := c.Old.Alignments, c.New.Alignments
	if c.membersAreRealigned() {
		older, newer = c.Old.LikelyAlignments(), c.New.LikelyAlignments()
	}
	if len(older) == 0 || len(newer) == 0 || overlap(older, newer) {
		return
	}
	if mayShareAlignment(c.bounds[0](), c.Old, c.New) || mayShareAlignment(c.bounds[1](), c.New, c.Old) {
		return
	}
	recorded := c.Old.Decl.Producer.RecordsAlignment(c.Old.Target) && c.New.Decl.Producer.RecordsAlignment(c.New.Target)
	if recorded || c.Old.Layout.Size != c.New.Layout.Size {
		c.moved = true
		c.detail(AlignmentChanged{c.Old.LikelyAlignments(), c.New.LikelyAlignments()})
	}
}

// mayShareAlignment reports whether a type whose alignment is only inferred may have the
// greater one that its counterpart records. It does if no more than some members are packed.
func mayShareAlignment(bounds *compare.AlignmentBounds, inferred, counterpart *compare.Type) bool {
	recorded := cmp.Or(counterpart.Record.Layout.Align, counterpart.Decl.Align)
	if inferred.Record.Layout.Align != 0 || recorded < slices.Max(inferred.Alignments) || !slices.Contains(counterpart.Alignments, recorded) {
		return false
	}
	most, _ := bounds.OfName(inferred.Record)
	return recorded <= most
}

// membersAreRealigned reports whether one compiler records other alignment attributes on the
// members of two natural types. Packing that leaves no trace is then not taken to undo them.
func (c *comparison) membersAreRealigned() bool {
	if c.Old.Verdict != fit.Natural || c.New.Verdict != fit.Natural || c.Old.Decl.Producer == nil || c.New.Decl.Producer == nil {
		return false
	}
	return c.Old.Decl.Producer.String() == c.New.Decl.Producer.String() && mostMemberAlignment(c.Old) != mostMemberAlignment(c.New)
}

func mostMemberAlignment(t *compare.Type) (most model.Bytes) {
	for i := range t.Decl.Members {
		most = max(most, t.Decl.Members[i].Align)
	}
	return most
}

// typedefAlignments returns what the typedefs that name two records ask for, if both sides
// tell and they differ. Zero stands for no attribute.
func (c *Comparer) typedefAlignments(pair Pair) [2]model.Bytes {
	was, oldTells := typedefAlignment(c.older.Program, pair.Old)
	is, newTells := typedefAlignment(c.newer.Program, pair.New)
	if !oldTells || !newTells || was == is || c.layoutsOnly {
		return [2]model.Bytes{}
	}
	return [2]model.Bytes{was, is}
}

func typedefAlignment(p *model.Program, r *model.Record) (align model.Bytes, isKnown bool) {
	if !r.NamedByTypedef || !tellsTypedefAlignment(r.Decl.Producer, p.Target) {
		return 0, false
	}
	for _, typedef := range p.Lookup(model.Typedef, r.Name) {
		if typedef.Type.Underlying().Record == r {
			return typedef.Type.Align, true
		}
	}
	return 0, false
}

// compareTypedefAlignments lets a typedef's attribute stand for the alignment of its record.
func (c *comparison) compareTypedefAlignments(byTypedef [2]model.Bytes) {
	var possible, likely [2][]model.Bytes
	for side, t := range []*compare.Type{c.Old, c.New} {
		possible[side], likely[side] = t.Alignments, t.LikelyAlignments()
		if align := byTypedef[side]; align != 0 {
			possible[side], likely[side] = []model.Bytes{align}, []model.Bytes{align}
		}
	}
	if len(possible[0]) > 0 && len(possible[1]) > 0 && !overlap(possible[0], possible[1]) {
		c.moved = true
		c.blame(CauseAlignment, AlignmentChanged{likely[0], likely[1]})
	}
}
