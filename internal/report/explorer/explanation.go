package explorer

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/model"
)

// explanation holds what a comparison has said about fields and slots, which places alone do not show.
type explanation struct {
	newNames map[string]string
	renamed  map[string]bool // both names, without the path inside
	retyped  map[string]bool // by their new declaration, without a bit-field's width
	opened   map[string]bool // the members of an anonymous type in which something changed
	records  map[*model.Record]bool
	enums    map[string]bool
	virtuals map[string]mark // by their signature
	replaced map[int]string  // both declarations of the function in a slot, if its type differs
}

func explanationOf(change *diff.Change) explanation {
	x := explanation{
		newNames: map[string]string{}, renamed: map[string]bool{}, retyped: map[string]bool{}, opened: map[string]bool{},
		records: map[*model.Record]bool{}, enums: map[string]bool{},
		virtuals: map[string]mark{}, replaced: map[int]string{},
	}
	if change == nil {
		return x
	}
	// The members of bases are drawn too, and each base has a change of its own.
	for c := range model.PostOrder(changedBases, change) {
		for _, part := range c.Parts {
			x.records[part.New.Record] = true
		}
		for _, detail := range c.Details {
			x.note(detail)
		}
	}
	return x
}

func changedBases(c *diff.Change) iter.Seq[*diff.Change] {
	isNoBase := func(part *diff.Change) bool {
		return !slices.ContainsFunc(c.New.Decl.Bases, func(base model.Base) bool { return base.Type.Record == part.New.Record })
	}
	return slices.Values(slices.DeleteFunc(slices.Clone(c.Parts), isNoBase))
}

func (x explanation) note(detail diff.Detail) {
	retype := func(m diff.Member) {
		declared, _, _ := strings.Cut(m.Declared, " : ")
		x.retyped[declared] = true
		x.notePath(declared)
	}
	switch d := detail.(type) {
	case diff.MemberRenamed:
		x.newNames[d.Old] = d.New
		x.renamed[outermost(d.Old)], x.renamed[outermost(d.New)] = true, true
		x.notePath(d.New)
	case diff.MemberAdded:
		x.notePath(d.Declared)
	case diff.MemberRemoved:
		x.notePath(d.Declared)
	case diff.MembersMoved:
		x.notePath(d.First) // a run that takes a whole member along starts with that member
	case diff.MemberRetyped:
		retype(d.New)
	case diff.MemberReinterpreted:
		retype(d.New)
	case diff.EnumChanged:
		x.enums[d.Name] = true
	case diff.VirtualUnpaired:
		x.virtuals[d.Signature] = markGone
		if d.Added {
			x.virtuals[d.Signature] = markNew
		}
	case diff.SlotsMoved:
		for _, moved := range d {
			x.virtuals[moved.Signature] = markMoved
		}
	case diff.VirtualReplaced:
		x.replaced[d.Slot] += d.Old + d.New
	}
}

// pathHead finds the member in which a path starts, as "peer" in "int peer.port".
var pathHead = regexp.MustCompile(`(\w+)\.\w`)

func (x explanation) notePath(declared string) {
	if found := pathHead.FindStringSubmatch(declared); found != nil {
		x.opened[found[1]] = true
	}
}

func outermost(path string) string {
	name, _, _ := strings.Cut(path, ".")
	return name
}
