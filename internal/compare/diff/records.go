package diff

import (
	"fmt"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Comparer compares records of two programs, or two variants within one.
type Comparer struct {
	older, newer *compare.Auditor
	known        map[Pair]*Change
	keys         map[string]string
	enumerators  map[string]int64
}

// NewComparer returns a comparer. The two auditors may be the same.
func NewComparer(older, newer *compare.Auditor) *Comparer {
	c := &Comparer{older: older, newer: newer, known: map[Pair]*Change{}, keys: map[string]string{}, enumerators: map[string]int64{}}
	for _, a := range []*compare.Auditor{older, newer} {
		for _, r := range a.Program.Records {
			for _, e := range r.Enumerators {
				c.enumerators[model.CanonicalName(e.Name)] = e.Value
			}
		}
	}
	return c
}

// Records returns how a record changed, or nil if it did not.
func (c *Comparer) Records(older, newer *model.Record) *Change {
	if older == newer {
		return nil
	}
	pair := Pair{older, newer}
	change, known := c.known[pair]
	if !known {
		if !c.plainlySame(older, newer) {
			change = (&comparison{Comparer: c, Change: &Change{Name: newer.Name, Old: c.older.Type(older), New: c.newer.Type(newer)}}).run()
		}
		c.known[pair] = change
	}
	return change
}

// plainlySame recognises, without judging them, two records for which one
// target has recorded the very same. Most types of two builds are like that.
func (c *Comparer) plainlySame(a, b *model.Record) bool {
	sameStorage := func(x, y *model.Type) bool {
		elemX, countX := x.Element()
		elemY, countY := y.Element()
		if elemX.Record != nil && elemY.Record != nil {
			return countX == countY && c.Records(elemX.Record, elemY.Record) == nil
		}
		return countX == countY && elemX.Record == elemY.Record && elemX.Kind == elemY.Kind && elemX.Name == elemY.Name && elemX.Size == elemY.Size &&
			elemX.Kind != model.KindMemberPointer && elemX.Kind != model.KindVector
	}
	return c.older.Program.Target == c.newer.Program.Target && a.Layout.Size == b.Layout.Size && a.Layout.Align == b.Layout.Align &&
		a.Decl.Align == b.Decl.Align && len(a.Decl.Bases)+len(b.Decl.Bases)+len(a.Decl.Virtuals)+len(b.Decl.Virtuals) == 0 &&
		slices.EqualFunc(a.Layout.Members, b.Layout.Members, func(x, y model.Placement) bool { return x.Offset == y.Offset }) &&
		slices.EqualFunc(a.Decl.Members, b.Decl.Members, func(x, y model.Member) bool {
			return x.Name == y.Name && x.Width == y.Width && x.Align == y.Align && sameStorage(x.Type, y.Type)
		})
}

// comparison is the work on one pair of records.
type comparison struct {
	*Comparer
	*Change
	// own holds the causes that lie in the record's own declaration.
	own         []Cause
	moved       bool // an offset or a size differs
	renamed     bool
	unseen      []string // the parts that only one side defines
	resizedBy   []string // the built-in types whose size differs
	enumsByRule bool     // the enums that changed did so through -fshort-enums
	enums       []string
	// holders are the anonymous records, and the record itself, on both sides.
	holders []Pair
}

func (c *comparison) detail(text string) { c.Details = append(c.Details, text) }

func (c *comparison) blame(cause Cause, text string) {
	c.own = append(c.own, cause)
	c.detail(text)
}

func (c *comparison) run() *Change {
	c.holders = []Pair{{c.Old.Record, c.New.Record}}
	c.compareBases()
	c.compareVPtrs()
	c.compareMembers()
	c.compareVirtuals()
	c.compareAlignment()
	switch {
	case c.own != nil && !c.moved && c.sameWhenFlattened():
		c.Kind, c.CausedBy, c.Parts = Renamed, nil, nil
	case c.moved || c.own != nil || c.CausedBy != nil || c.Old.Layout.Size != c.New.Layout.Size:
		c.Kind = Changed
		c.findCause()
		if before, after := c.Old.Object.Padding(), c.New.Object.Padding(); before != after && len(c.Old.Object.Unknown)+len(c.New.Object.Unknown) == 0 {
			c.detail(fmt.Sprintf("padding goes from %s to %s", prose.Bits(before), prose.Bits(after)))
		}
	case c.unseen != nil:
		c.Kind, c.Reasons, c.Details = Incomparable, []string{"one build only declares " + prose.Join(c.unseen, "and")}, nil
	case c.renamed:
		c.Kind = Renamed
	default:
		return nil
	}
	return c.Change
}

// sameWhenFlattened reports whether members have only moved into or out of bases.
func (c *comparison) sameWhenFlattened() bool {
	if !slices.Contains(c.own, CauseBases) || c.movesSlots || c.Old.Layout.Size != c.New.Layout.Size ||
		len(c.Old.Layout.VirtualBases)+len(c.New.Layout.VirtualBases)+len(c.Old.Object.Unknown)+len(c.New.Object.Unknown) > 0 {
		return false
	}
	return slices.EqualFunc(leaves(c.Old.Flattener, c.Old.Record, 0, "", true, nil), leaves(c.New.Flattener, c.New.Record, 0, "", true, nil), func(a, b leaf) bool {
		older, newer := a.Type.Stored(), b.Type.Stored()
		return a.path == b.path && a.Span == b.Span && storageOf(a.Type) == storageOf(b.Type) && (older == nil || newer == nil || c.Records(older, newer) == nil)
	})
}

// comparePart follows a base's or member's type, and reports whether it changed.
func (c *comparison) comparePart(older, newer *model.Type) bool {
	if older.Record == nil || newer.Record == nil {
		if older.Record != newer.Record {
			c.unseen = appendOnce(c.unseen, newer.Name)
		}
		return false
	}
	switch part := c.Records(older.Record, newer.Record); {
	case part == nil || part.Kind == Renamed:
	case part.Kind == Incomparable:
		c.unseen = appendOnce(c.unseen, "a part of "+part.Name)
	default:
		c.CausedBy, c.Parts = appendOnce(c.CausedBy, part.Name), appendOnce(c.Parts, part)
		return true
	}
	return false
}

func appendOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func position(bits model.Bits) string {
	if bits%8 != 0 {
		return fmt.Sprintf("%d:%d", bits/8, bits%8)
	}
	return fmt.Sprint(bits / 8)
}

func (c *comparison) compareBases() {
	isMember := func(f model.Field) bool { return !f.Kind.IsBase() }
	older, newer := slices.DeleteFunc(c.Old.Fields(), isMember), slices.DeleteFunc(c.New.Fields(), isMember)
	for _, alike := range []func(a, b model.Field) bool{
		func(a, b model.Field) bool { return a.Kind == b.Kind && c.key(a.Name) == c.key(b.Name) },
		// Compilers spell a template's arguments in their own ways.
		func(a, b model.Field) bool {
			return a.Kind == b.Kind && a.Offset == b.Offset && templateOf(a.Name) == templateOf(b.Name)
		},
		func(a, b model.Field) bool { return a.Kind == b.Kind && templateOf(a.Name) == templateOf(b.Name) },
	} {
		older = slices.DeleteFunc(older, func(a model.Field) bool {
			i := slices.IndexFunc(newer, func(b model.Field) bool { return alike(a, b) })
			if i < 0 {
				return false
			}
			if c.comparePart(a.Type, newer[i].Type); a.Offset != newer[i].Offset && min(a.Offset, newer[i].Offset) != model.Unknown &&
				(a.Kind == model.FieldBase || !c.placesVirtualBasesByGuess()) {
				c.moved = true
				c.detail(fmt.Sprintf("base %s moves from %s to %s", a.Name, position(a.Offset), position(newer[i].Offset)))
			}
			newer = slices.Delete(newer, i, i+1)
			return true
		})
	}
	c.reportBases(older, c.Old, c.New, "is gone")
	c.reportBases(newer, c.New, c.Old, "is new")
	if c.moved && c.own == nil && !c.sameBaseOrder() {
		c.blame(CauseBases, "the bases are in another order")
	}
}

// placesVirtualBasesByGuess reports whether only one side has a table for the same
// virtual bases in the same size. An offset that differs then shows a wrong guess.
func (c *comparison) placesVirtualBasesByGuess() bool {
	older, newer := c.Old.Layout.VirtualBases, c.New.Layout.VirtualBases
	return len(older) > 0 && c.Old.Target == c.New.Target && c.Old.Layout.Size == c.New.Layout.Size &&
		slices.EqualFunc(older, newer, func(a, b model.VirtualBase) bool {
			return a.FromTable != b.FromTable && c.key(a.Type.Name) == c.key(b.Type.Name)
		})
}

// reportBases describes the bases that only one side has. One that takes no
// room and moves nothing is no change of layout.
func (c *comparison) reportBases(bases []model.Field, of, other *compare.Type, what string) {
	for _, base := range bases {
		direct := slices.ContainsFunc(of.Decl.Bases, func(b model.Base) bool { return model.SameClass(b.Type, base.Type) })
		switch {
		case !direct: // it comes with another base, which tells the change
		case base.Size == 0 && base.Kind == model.FieldBase && of.Layout.Size == other.Layout.Size:
			c.detail(fmt.Sprintf("empty base %s %s", base.Name, what))
		case base.Kind == model.FieldVirtualBase:
			c.blame(CauseBases, fmt.Sprintf("virtual base %s %s", base.Name, what))
		default:
			c.blame(CauseBases, fmt.Sprintf("base %s %s", base.Name, what))
		}
	}
}

// sameBaseOrder compares the non-virtual bases, whose order every format keeps.
func (c *comparison) sameBaseOrder() bool {
	isVirtual := func(b model.Base) bool { return b.Virtual }
	older, newer := slices.DeleteFunc(slices.Clone(c.Old.Decl.Bases), isVirtual), slices.DeleteFunc(slices.Clone(c.New.Decl.Bases), isVirtual)
	return len(older) != len(newer) || slices.EqualFunc(older, newer, func(a, b model.Base) bool { return templateOf(a.Type.Name) == templateOf(b.Type.Name) })
}

func (c *comparison) compareVPtrs() {
	if c.Old.Verdict == fit.Incomplete || c.New.Verdict == fit.Incomplete {
		if len(c.Old.Decl.Bases)+len(c.New.Decl.Bases) > 0 {
			return // a base may hide one
		}
	}
	isUnplaced := func(base model.VirtualBase) bool { return base.Offset == model.Unknown }
	if slices.ContainsFunc(c.Old.Layout.VirtualBases, isUnplaced) || slices.ContainsFunc(c.New.Layout.VirtualBases, isUnplaced) {
		return
	}
	offsets := func(t *compare.Type) (list []model.Bytes) {
		for _, vptr := range t.Object.VPtrs {
			list = append(list, vptr.Offset)
		}
		return list
	}
	older, newer := offsets(c.Old), offsets(c.New)
	listed := func(list []model.Bytes) string { return prose.Join(prose.Digits(list), "and") }
	before := len(c.Details)
	switch {
	case slices.Equal(older, newer) || len(older) == len(newer) && c.placesVirtualBasesByGuess() ||
		len(c.Old.Object.Unknown)+len(c.New.Object.Unknown) > 0 && older != nil && newer != nil:
	case older == nil:
		c.detail("it gains a vptr at " + listed(newer))
	case newer == nil:
		c.detail("it loses its vptr")
	default:
		c.detail(fmt.Sprintf("its vptrs go from %s to %s", listed(older), listed(newer)))
	}
	if len(c.Details) > before {
		if c.moved = true; len(older) != len(newer) && (len(c.Old.Decl.Virtuals) > 0) != (len(c.New.Decl.Virtuals) > 0) {
			c.own = append(c.own, CauseVPtr)
		}
	}
}

// compareVirtuals finds the functions whose slot changed. Slots mean different
// things in the two C++ ABIs.
func (c *comparison) compareVirtuals() {
	if c.Old.Target.Microsoft() != c.New.Target.Microsoft() || len(c.Old.Decl.Virtuals) == 0 {
		return
	}
	slots := map[string][]int{}
	for _, v := range c.Old.Decl.Virtuals {
		key := c.key(v.Signature())
		slots[key] = append(slots[key], v.Slot)
	}
	var moves []string
	for _, v := range c.New.Decl.Virtuals {
		before := slots[c.key(v.Signature())]
		if len(before) > 0 && v.Slot != model.Unknown && !slices.Contains(before, v.Slot) && !slices.Contains(before, model.Unknown) {
			moves = append(moves, fmt.Sprintf("virtual %s moves from slot %d to %d", v.Signature(), before[0], v.Slot))
		}
	}
	const listed = 4
	if len(moves) > listed {
		moves = append(moves[:listed-1], fmt.Sprintf("%d more virtual functions change their slot", len(moves)-listed+1))
	}
	// An override moves with the function of the base.
	if c.Details = append(c.Details, moves...); moves != nil && !slices.ContainsFunc(c.Parts, func(p *Change) bool { return p.movesSlots }) {
		c.own = append(c.own, CauseVTable)
	}
	c.movesSlots = moves != nil || slices.ContainsFunc(c.Parts, func(p *Change) bool { return p.movesSlots })
}

// compareAlignment reports a change only if no alignment fits both sides.
func (c *comparison) compareAlignment() {
	older, newer := c.Old.Alignments, c.New.Alignments
	if len(older) == 0 || len(newer) == 0 || slices.ContainsFunc(older, func(align model.Bytes) bool { return slices.Contains(newer, align) }) {
		return
	}
	if c.Old.Decl.Producer.RecordsAlignment(c.Old.Target) && c.New.Decl.Producer.RecordsAlignment(c.New.Target) || c.Old.Layout.Size != c.New.Layout.Size {
		c.moved = true
		c.detail(fmt.Sprintf("its alignment goes from %s to %s", likelyAlignment(c.Old), likelyAlignment(c.New)))
	}
}

func likelyAlignment(t *compare.Type) string {
	if t.Verdict == fit.Natural {
		return fmt.Sprint(slices.Max(t.Alignments))
	}
	return prose.Join(prose.Digits(t.Alignments), "or")
}
