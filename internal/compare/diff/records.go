package diff

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// Comparer compares records of two programs, or two variants within one.
type Comparer struct {
	older, newer *compare.Auditor
	identity     model.Identity
	known        map[Pair]*Change
	keys         map[string]string
	enumerators  map[string]int64
	knownEnums   map[[2]uint64]*Change // by the hashes of both sides
	functions    map[functionPair]Mismatch
	names        map[instances]map[string]bool // see knows
	passing      map[*model.Record]model.Passing
	named        []Pair                             // by the user
	labels       map[Pair]string                    // for the pairs that do not go by the new side's name
	bounds       [2]func() *compare.AlignmentBounds // of the old and the new side
	forCallers   bool
	// layoutsOnly is set if a side is a snapshot of format 1.
	layoutsOnly bool
	// characterSigns is set once the targets have disagreed on the sign of a character.
	characterSigns bool
	// needsBodies is set once only the functions could tell how a class is passed.
	needsBodies bool
}

// NewComparer returns a comparer. The two auditors may be the same.
func NewComparer(older, newer *compare.Auditor) *Comparer {
	c := &Comparer{
		older: older, newer: newer, known: map[Pair]*Change{}, keys: map[string]string{}, enumerators: map[string]int64{},
		knownEnums: map[[2]uint64]*Change{}, functions: map[functionPair]Mismatch{},
		passing: map[*model.Record]model.Passing{}, labels: map[Pair]string{}, names: map[instances]map[string]bool{},
		bounds: [2]func() *compare.AlignmentBounds{sync.OnceValue(older.PlainAlignmentBounds), sync.OnceValue(newer.PlainAlignmentBounds)},
	}
	for _, a := range []*compare.Auditor{older, newer} {
		c.layoutsOnly = c.layoutsOnly || slices.ContainsFunc(a.Program.Files, func(f model.File) bool { return f.LayoutsOnly })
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
		change = c.compareRecord(pair)
		c.known[pair] = change
	}
	return change
}

func (c *Comparer) compareRecord(pair Pair) *Change {
	if c.needsNoLook(pair.Old, pair.New) && c.typedefAlignments(pair) == [2]model.Bytes{} {
		return nil
	}
	change := c.newChange(pair)
	if c.AreOtherInstances(pair) {
		change.Kind, change.Cause, change.moved = Changed, CauseMembers, pair.Old.Layout.Size != pair.New.Layout.Size
		change.Details = []Detail{OtherRecord{pair.Old.Name, pair.New.Name}}
		return change
	}
	change = (&comparison{Meanings: c.MeaningsIn(pair), Change: change}).run()
	if change != nil && c.forCallers && change.Kind != Incomparable && !change.moved && IsStandard(pair.Old) {
		return nil
	}
	return change
}

// AreOtherInstances reports whether two records are one template of the standard library
// with other arguments. Those are part of the meaning even where no member names them, as
// in a std::map or a std::function.
func (c *Comparer) AreOtherInstances(pair Pair) bool {
	older, newer := pair.Old.Name, pair.New.Name
	return older != newer && model.WithoutArguments(older) == model.WithoutArguments(newer) && !strings.HasPrefix(model.Unqualified(older), "_") &&
		strings.HasSuffix(older, ">") && c.MeaningsIn(pair).alike && IsStandard(pair.Old) && c.key(older) != c.key(newer)
}

func (c *Comparer) newChange(pair Pair) *Change {
	return &Change{Name: c.nameOf(pair), Old: c.older.Type(pair.Old), New: c.newer.Type(pair.New)}
}

func (c *Comparer) nameOf(pair Pair) string { return cmp.Or(c.labels[pair], pair.New.Name) }

// needsNoLook spares most types of two builds from being judged. Equal leaves out what
// compilers record differently, and the offsets that were read from vtables.
func (c *Comparer) needsNoLook(a, b *model.Record) bool {
	return c.older.Program.Target == c.newer.Program.Target && a.Decl.Producer.Compiler == b.Decl.Producer.Compiler &&
		len(a.Layout.VirtualBases)+len(b.Layout.VirtualBases) == 0 && c.identity.Equal(a, b)
}

// comparison is the work on one pair of records.
type comparison struct {
	Meanings
	*Change
	// own holds the causes that lie in the record's own declaration.
	own         []Cause
	renamed     bool
	branches    bool     // a union has a new one
	unseen      []Unseen // the parts that only one side defines
	undefined   []string // the paths of the members whose type a side does not define
	byRule      []Reason // what the targets or compilers do in different ways
	enumsByRule bool     // the enums that changed did so through -fshort-enums
	enums       []string // the enum types whose width differs, as they are spelled
	enumNames   []string // and their bare names
	// holders are the anonymous records, and the record itself, on both sides.
	holders []Pair
}

func (c *comparison) detail(d Detail) { c.Details = append(c.Details, d) }

// blame notes a change in the record's own declaration.
func (c *comparison) blame(cause Cause, d Detail) {
	c.own = append(c.own, cause)
	c.detail(d)
}

// hasUnknownBytes reports whether a part that is only declared hides some of either side.
func (c *comparison) hasUnknownBytes() bool {
	return len(c.Old.Object.Unknown)+len(c.New.Object.Unknown) > 0
}

func (c *comparison) run() *Change {
	c.holders = []Pair{{c.Old.Record, c.New.Record}}
	if IsMirror(c.holders[0]) {
		c.compareMirror()
	} else {
		c.compareBases()
		c.compareVPtrs()
		c.compareMembers()
		c.compareVirtuals()
		c.compareAlignment()
		c.comparePassing()
	}
	c.changesSlots = c.changesSlots || c.inheritsChangedSlots()
	switch {
	case c.own != nil && !c.moved && c.sameWhenFlattened():
		c.Kind, c.CausedBy, c.Parts = Renamed, nil, nil
	case c.moved || c.own != nil || c.CausedBy != nil || c.byRule != nil || c.Old.Layout.Size != c.New.Layout.Size:
		c.Kind = Changed
		if c.branches && c.CausedBy == nil {
			c.own = append(c.own, CauseMembers)
		}
		c.findCause()
		c.moved = c.moved || c.Old.Layout.Size != c.New.Layout.Size || slices.ContainsFunc(c.Parts, func(part *Change) bool { return part.moved })
		before, after := c.Old.Object.Padding(), c.New.Object.Padding()
		if before != after && !c.hasUnknownBytes() {
			c.detail(PaddingChanged{before, after})
		}
	case c.unseen != nil:
		c.Kind = Incomparable
		c.Reasons, c.Details = []Reason{UnseenParts{c.unseen}}, nil
	case c.renamed:
		c.Kind = Renamed
	case c.extended:
		c.Kind = Extended
	default:
		return nil
	}
	return c.Change
}

// sameWhenFlattened reports whether members have only moved into or out of bases.
func (c *comparison) sameWhenFlattened() bool {
	hasVirtualBases := len(c.Old.Layout.VirtualBases)+len(c.New.Layout.VirtualBases) > 0
	if !slices.Contains(c.own, CauseBases) || c.changesSlots || c.Old.Layout.Size != c.New.Layout.Size || hasVirtualBases || c.hasUnknownBytes() {
		return false
	}
	return slices.EqualFunc(leavesOf(c.Old, true), leavesOf(c.New, true), func(a, b leaf) bool {
		older, newer := a.Type.Stored(), b.Type.Stored()
		samePlace := a.path == b.path && a.Span == b.Span && !c.Compare(a.Type, b.Type).Found()
		return samePlace && (older == nil || newer == nil || c.Records(older, newer) == nil)
	})
}

// comparePart follows a base's or member's type, and notes it if it changed.
func (c *comparison) comparePart(older, newer *model.Type) {
	if older.Record == nil || newer.Record == nil {
		if older.Record != newer.Record {
			c.unseen = lists.AppendOnce(c.unseen, Unseen{Type: newer.Name})
		}
		return
	}
	switch part := c.Records(older.Record, newer.Record); {
	case part == nil || part.Kind.IsHarmless():
	case part.Kind == Incomparable:
		c.unseen = lists.AppendOnce(c.unseen, Unseen{Inside: part.Name})
	default:
		c.CausedBy = lists.AppendOnce(c.CausedBy, part.Name)
		c.Parts = lists.AppendOnce(c.Parts, part)
	}
}

func overlap[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(item T) bool { return slices.Contains(b, item) })
}
