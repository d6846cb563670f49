package rules

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// alignChoice is how a part came by its alignment. Keep it to four fields: Go
// holds no larger struct in registers.
type alignChoice struct {
	align     model.Bytes // the result
	ofType    model.Bytes
	requested model.Bytes // by an attribute
	packed    bool
}

// formula writes a choice: "min(4, pack 2) = 2".
func (b *builder) formula(c alignChoice) string {
	requestWins := b.target.Microsoft() // there an attribute beats the pack value
	formula, simple := strconv.Itoa(int(c.ofType)), true
	if c.packed {
		formula = "1 (packed)"
	}
	request := func() {
		lowered := c.packed || requestWins && b.pack != 0
		if c.requested > 1 && (c.requested > c.ofType || lowered) {
			formula, simple = fmt.Sprintf("max(%s, aligned %d)", formula, c.requested), false
		}
	}
	if !requestWins {
		request()
	}
	if b.pack != 0 && (c.align <= b.pack || requestWins) {
		formula, simple = fmt.Sprintf("min(%s, pack %d)", formula, b.pack), false
	}
	if requestWins {
		request()
	}
	if simple {
		return "alignment " + formula
	}
	return fmt.Sprintf("alignment %s = %d", formula, c.align)
}

func (b *builder) step(subject, text string) {
	b.shape.Steps = append(b.shape.Steps, Step{subject, text})
}

// movement says how a part got from the end of the data to its offset.
func (b *builder) movement(c alignChoice, start, offset model.Bytes) string {
	switch aligned := model.AlignUp(start, c.align); {
	case offset != aligned:
		return fmt.Sprintf("%s, and at %d it could share an address with another empty object, so it moves on to %d", b.formula(c), aligned, offset)
	case offset != start:
		return fmt.Sprintf("%s, so %d rounds up to %d", b.formula(c), start, offset)
	default:
		return fmt.Sprintf("%s, so it starts at %d", b.formula(c), offset)
	}
}

func (b *builder) explainMember(m *model.Member, c alignChoice, start, offset model.Bytes, x *Extent, takesNoRoom bool) {
	switch {
	case takesNoRoom:
		b.step(m.Label(), fmt.Sprintf("empty and [[no_unique_address]], so it takes no room, at %d", offset))
	case b.isUnion():
		b.step(m.Label(), fmt.Sprintf("%s; in a union it starts at 0, and takes %s", b.formula(c), prose.Bytes(x.Size)))
	default:
		text := fmt.Sprintf("%s; it takes %s, to %d", b.movement(c, start, offset), prose.Bytes(x.Size), offset+x.Size)
		if b.Decl.Packed && !c.packed && !b.target.Microsoft() {
			text += " (the packed attribute passes over a member that is not POD)"
		}
		b.step(m.Label(), text)
	}
}

func bitPosition(bit model.Bits) string {
	if bit%8 == 0 {
		return fmt.Sprintf("byte %d", bit/8)
	}
	return fmt.Sprintf("byte %d bit %d", bit/8, bit%8)
}

func (b *builder) explainBitField(m *model.Member, x *Extent, start, offset model.Bits, microsoftRule, opensUnit, mayStraddle bool) {
	unit, at := x.Size.Bits(), bitPosition(offset)
	var text string
	switch {
	case m.Width == 0:
		text = "zero width, so what follows starts no earlier than " + at
	case b.isUnion():
		text = "in a union it starts at 0"
	case m.Width > unit:
		text = "wider than its type, so it aligns like the largest integer that fits, at " + at
	case microsoftRule && opensUnit:
		text = fmt.Sprintf("by Microsoft's rule it opens a new %d-bit unit, at %s", unit, at)
	case microsoftRule:
		text = fmt.Sprintf("it fits in the open %d-bit unit, at %s", unit, at)
	case offset != start && m.Align == 0:
		text = fmt.Sprintf("from %s it would straddle a %d-bit unit, so it moves to %s", bitPosition(start), unit, at)
	case offset != start:
		text = fmt.Sprintf("aligned %d, so it moves to %s", m.Align, at)
	case mayStraddle && offset%x.Align.Bits()+m.Width > unit:
		text = fmt.Sprintf("packing lets it straddle a %d-bit unit, so it follows on at %s", unit, at)
	default:
		text = fmt.Sprintf("it fits in the %d-bit unit, at %s", unit, at)
	}
	if m.Width != 0 {
		text = prose.Count(m.Width, "bit") + "; " + text
	}
	b.step(m.Label(), text)
}

func (b *builder) explainVPtr(c alignChoice) {
	b.step("vptr", fmt.Sprintf("the class is dynamic and has no base to share a vptr with, so its own takes 0 to %d; %s", b.target.Pointer, b.formula(c)))
}

func (b *builder) explainBase(base *Shape, virtual, primary bool, c alignChoice, start, offset model.Bytes) {
	subject := "base " + base.Class.Name
	if virtual {
		subject = "virtual " + subject
	}
	var text string
	switch {
	case base.Empty && (offset == 0 || offset == start && b.target.Microsoft()):
		text = fmt.Sprintf("empty, so it takes no room, at %d", offset)
	case base.Empty:
		text = fmt.Sprintf("empty, but it could share an address with another empty object, so it moves to %d", offset)
	case primary:
		text = fmt.Sprintf("the primary base, so it comes first and shares its vptr; it takes %s", prose.Bytes(base.BaseSize))
	default:
		text = fmt.Sprintf("%s; it takes %s, to %d", b.movement(c, start, offset), prose.Bytes(base.BaseSize), offset+base.BaseSize)
	}
	switch {
	case base.Empty:
	case base.BaseSize < base.Size && len(base.virtualBases) > 0:
		text += fmt.Sprintf(" (of its %d: its virtual bases go elsewhere)", base.Size)
	case base.BaseSize < base.Size:
		text += fmt.Sprintf(" (of its %d: it is not POD, so its tail padding is free for reuse)", base.Size)
	case base.usedAsBase < base.Size && base.keepsTail:
		text += " (it is POD, so its tail padding is not reused)"
	}
	b.step(subject, text)
}

func (b *builder) explainCarried(parts []subobject, offset model.Bytes) {
	for _, part := range parts[1:] {
		b.step("virtual base "+part.shape.Class.Name,
			fmt.Sprintf("nearly empty and the primary base of a class in %s, so it shares that vptr, at %d", parts[0].shape.Class.Name, offset+part.offset))
	}
}

func (b *builder) explainInjection(kind model.FieldKind, site, offset, by model.Bytes) {
	reason := "the class adds a virtual function and no base's table can take it"
	if kind == model.FieldVBPtr {
		reason = "the class has virtual bases and no base has a vbptr to share"
	}
	b.step(kind.String(), fmt.Sprintf("%s, so it goes in at %d; what stood from %d on moves up by %d, a multiple of the class's alignment",
		reason, offset, site, by))
}

// explainLatePointers warns that the steps so far give offsets that have since moved.
func (b *builder) explainLatePointers() {
	first := Step{"order", "bases and members are placed as if there were no hidden pointer, and then moved to make room for it"}
	b.shape.Steps = slices.Insert(b.shape.Steps, 0, first)
}

func (b *builder) explainVtordisp(base *Shape, offset model.Bytes) {
	b.step("vtordisp", fmt.Sprintf("a constructor or destructor could call an override of a function of %s, so 4 bytes go before it, at %d",
		base.Class.Name, offset-model.VtordispSize))
}

func (b *builder) explainSize(unrounded model.Bytes) {
	s := b.shape
	why := "the largest among its parts"
	if b.Decl.Align == s.Align && s.Align > s.NaturalAlign {
		why = "as its attribute asks"
	}
	switch {
	case s.Empty && s.Size == 1:
		b.step("size", "an empty class still needs an address, so 1")
	case unrounded == s.Size:
		b.step("size", fmt.Sprintf("alignment %d, %s; %d needs no rounding", s.Align, why, s.Size))
	default:
		b.step("size", fmt.Sprintf("alignment %d, %s, so %d rounds up to %d", s.Align, why, unrounded, s.Size))
	}
}

// explainTail names the rule that applied where compilers disagree on POD.
func (b *itanium) explainTail() {
	s := b.shape
	disputed := b.Decl.Special &^ (providedSpecials | model.ProvidedDefaultOrCopy)
	hasTailPadding := s.usedAsBase != s.Size && !s.Empty
	neverPOD := b.Decl.Special&providedSpecials != 0 || len(s.bases) > 0 || s.dynamic
	if hasTailPadding && disputed != 0 && !neverPOD {
		b.step("tail", PODRule(b.Dialect, b.Decl.Special))
	}
}

// PODRule returns a sentence that says whether a dialect takes a class for POD,
// given that its special members are all defaulted or deleted.
func PODRule(d Dialect, special model.Special) string {
	switch {
	case special&d.NonPOD == 0:
		return `"= default" leaves a class POD (GCC up to C++17, clang from 16), so derived classes do not reuse its tail padding`
	case d.GCC:
		return "GCC treats a class with a defaulted constructor as not POD from C++20, or if it is explicit, so derived classes reuse its tail padding"
	default:
		return `"= default" makes a class not POD (clang before 16, and on Apple systems), so derived classes reuse its tail padding`
	}
}
