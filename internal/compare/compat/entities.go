package compat

import (
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/compare/slots"
	"github.com/structlens/structlens/model"
)

// compareSymbols does what can be done without debug info.
func (c *comparison) compareSymbols(old, now *export) {
	var details []Detail
	switch {
	case old.Code && now.Size > 0, now.Code && old.Size > 0:
		details = append(details, CodeChanged{now.Code})
	case old.Size != now.Size && old.Size > 0 && now.Size > 0:
		details = append(details, Resized{old.Size, now.Size})
	}
	if old.ThreadLocal != now.ThreadLocal {
		details = append(details, StorageChanged{now.ThreadLocal})
	}
	if details != nil {
		c.add(changeOf(old, KindVariable, Breaks, details...))
	}
}

// compareTables adds what a vtable shows and debug info does not: the size where the
// class is only declared, and which functions are pure under GCC.
func (c *comparison) compareTables(old, now *export) {
	if !strings.HasPrefix(old.Name, "_ZTV") || old.Size == now.Size && slices.Equal(old.PureWords, now.PureWords) {
		return
	}
	before, after := c.older.classOf(old), c.newer.classOf(now)
	if before == nil || after == nil {
		c.compareSymbols(old, now)
		return
	}
	from := &trail{name: old.label()}
	c.follow(c.MeaningsIn(diff.Pair{Old: before, New: after}), diff.TypeOf(before), diff.TypeOf(after), from)
	if change := c.Records(before, after); old.Size != now.Size || change != nil && change.Kind == diff.Changed {
		return
	}
	var details []Detail
	for _, word := range now.PureWords {
		// A debug file has no relocations, and so tells nothing.
		if !slices.Contains(old.PureWords, word) && old.Library.Relocated {
			details = append(details, NowPure{functionAt(after, word)})
		}
	}
	if details != nil {
		c.add(&Change{Subject: after.Name, Kind: KindType, Effect: Breaks, Site: after.Site(), ReachedBy: from.to(after.Name), Details: details})
	}
}

// followException reaches a class that both releases may throw. No signature names it, and
// if it is all inline, then its type info is the only trace of it among the exports.
func (c *comparison) followException(old, now *export) {
	if now == nil || !strings.HasPrefix(old.Name, "_ZTI") {
		return
	}
	before, after := c.older.classOf(old), c.newer.classOf(now)
	if before != nil && after != nil && c.older.seemsOffered(before.Site()) && isException(before) {
		c.meet(step{diff.Use{Old: diff.TypeOf(before), New: diff.TypeOf(after)}, &trail{name: old.label()}})
	}
}

var standardException = regexp.MustCompile(`^std::(\w+::)*(exception|\w+_error|bad_\w+|invalid_argument|out_of_range)$`)

// isException reports whether a class derives from an exception of the standard library.
func isException(class *model.Record) bool {
	// The standard's own classes are mostly only declared, so their names must do.
	isStandard := func(b model.Base) bool { return standardException.MatchString(b.Type.Underlying().Name) }
	lineage := append(slices.Collect(slots.Ancestors(class)), class)
	return slices.ContainsFunc(lineage, func(r *model.Record) bool { return r != nil && slices.ContainsFunc(r.Decl.Bases, isStandard) })
}

// functionAt names the function in a word of a class's vtable, or returns "".
func functionAt(class *model.Record, word int) string {
	const wordsBeforeSlots = 2 // the offset to the top, and the type info
	i := slices.IndexFunc(class.Decl.Virtuals, func(v model.Virtual) bool { return v.Slot == word-wordsBeforeSlots })
	if i < 0 || len(class.Decl.VirtualBaseTypes()) > 0 {
		return ""
	}
	return class.Decl.Virtuals[i].Signature()
}

func (c *comparison) compareEntities(old, now *export) {
	a, b := old.entity, now.entity
	m := c.MeaningsOf(diff.EntityPair{Old: a, New: b})
	kind, details := KindVariable, []Detail{CodeChanged{b.Kind == model.Function}}
	switch {
	case a.Kind != b.Kind:
	case a.Kind == model.Function:
		kind, details = KindSignature, c.compareFunctions(m, old, now)
	default:
		details = c.compareVariables(m, old, now)
	}
	if details != nil {
		c.add(changeOf(now, kind, Breaks, details...))
	} else if b.Access > a.Access && m.Alike() {
		c.add(changeOf(now, KindAccess, Rebuild, AccessNarrowed{model.Unqualified(a.Name), a.Access, b.Access}))
	}
	from := &trail{name: old.label()}
	if a.Kind == model.Variable {
		c.variables[from.name] = true
	}
	c.follow(m, a.Type, b.Type, from)
	if a.Method {
		c.followThis(old, now, from)
	}
}

func (c *comparison) followThis(old, now *export, from *trail) {
	before, after := c.older.classOf(old), c.newer.classOf(now)
	switch {
	case before != nil && after != nil:
		c.meet(step{diff.Use{Old: diff.TypeOf(before), New: diff.TypeOf(after), Indirect: true}, from})
	case before == nil || c.older.sees(before):
		c.UnseenTypes = append(c.UnseenTypes, old.scope())
	}
}

func (c *comparison) compareFunctions(m diff.Meanings, old, now *export) (details []Detail) {
	a, b := old.entity, now.entity
	if a.Method != b.Method {
		details = append(details, ThisChanged{IsStatic: a.Method})
	}
	// A caller that expects nothing does not look at the register that has a result now.
	compared := *b.Type.Underlying()
	if a.Type.Underlying().Elem.Underlying().Kind == model.KindVoid && comesInRegister(compared.Elem, c.newer.Target) {
		compared.Elem = model.Void
	}
	if found := m.Compare(a.Type, &compared); found.Found() {
		details = append(details, Retyped{old.declaration(), now.declaration(), found})
	}
	return details
}

// comesInRegister reports whether a result needs no memory, and leaves nothing on x87's stack.
func comesInRegister(result *model.Type, target *model.Target) bool {
	t := result.Underlying()
	isNumber := t.Kind == model.KindEnum || t.Kind == model.KindScalar && (!t.Scalar.IsFloat() || target.Arch != "i386")
	return t.Kind == model.KindPointer || t.Kind == model.KindReference || isNumber && t.RecordedSize() <= 8
}

func (c *comparison) compareVariables(m diff.Meanings, old, now *export) (details []Detail) {
	a, b := old.entity, now.entity
	found := m.Compare(a.Type, b.Type)
	if found.Found() && a.Defined && b.Defined {
		details = append(details, Retyped{old.declaration(), now.declaration(), found})
	}
	// Where the type has another size, that is told as a change of the type.
	typeTells := a.Defined && b.Defined && (found.Found() || a.Type.RecordedSize() != b.Type.RecordedSize())
	if !typeTells && old.Size != now.Size && old.Size > 0 && now.Size > 0 {
		details = append(details, Resized{old.Size, now.Size})
	}
	if was, is := isConst(a.Type), isConst(b.Type); was != is && m.Alike() {
		details = append(details, ConstChanged{is})
	}
	if was, is := old.ThreadLocal || a.ThreadLocal, now.ThreadLocal || b.ThreadLocal; was != is {
		details = append(details, StorageChanged{is})
	}
	was, is := c.older.alignmentOf(a), c.newer.alignmentOf(b)
	if a.Align != b.Align && was != is && was != 0 && is != 0 && !found.Found() {
		details = append(details, Realigned{was, is})
	}
	return details
}

// isConst reports whether a variable itself is const, or the elements of an array are.
func isConst(t *model.Type) bool {
	for ; t != nil && !t.Refers() && t.Kind != model.KindEnum; t = t.Elem {
		if t.Kind == model.KindQualified && t.Name == "const" {
			return true
		}
	}
	return false
}

// alignmentOf returns zero if it is not known. GCC repeats on a variable the alignment
// of its type, and clang does not.
func (r *release) alignmentOf(variable *model.Entity) model.Bytes {
	ofType := diff.AlignmentOf(r.auditor, variable, variable.Type)
	if ofType == 0 {
		return 0
	}
	return max(variable.Align, ofType)
}
