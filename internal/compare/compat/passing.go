package compat

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/model"
)

// Register is the kind of place that a part of a value takes in a call.
type Register string

// The kinds of place.
const (
	Integer  Register = "integer"
	Floating Register = "floating-point"
	Memory   Register = "memory"
)

// comparePassing looks at a record that a function takes or returns by value. It finds
// what leaves every member in its place, and yet changes the call.
func (c *comparison) comparePassing(s step) {
	older, newer := s.Old.Record, s.New.Record
	pair := diff.Pair{Old: older, New: newer}
	if change := c.Records(older, newer); !s.Passed || change != nil && !change.Kind.IsHarmless() {
		return
	}
	detail, isSeen := c.passingDetail(s)
	if !isSeen {
		c.UnseenPassing = append(c.UnseenPassing, newer.Name)
	}
	if detail != nil && !c.passedOtherwise[pair] {
		c.passedOtherwise[pair] = true
		c.add(&Change{Subject: newer.Name, Kind: KindPassing, Effect: Breaks, Site: newer.Site(), ReachedBy: s.from.to(older.Name), Details: []Detail{detail}})
	}
}

// passingDetail returns nil if nothing shows a change. That is not seen if just one side tells.
func (c *comparison) passingDetail(s step) (_ Detail, isSeen bool) {
	older, newer, target := s.Old.Record, s.New.Record, c.older.Target
	// Windows on x64 passes what does not fit a register by its address in any case. Under
	// Microsoft's ABI the callee must still know whether to destroy an argument.
	isLarge := target.Windows() && target.Arch == "x86_64" && (older.Layout.Size > 8 || !older.Layout.Size.IsAlignment())
	if isLarge && (s.Returned || !target.Microsoft()) {
		return nil, true
	}
	switch before, after := c.Passing(diff.Pair{Old: older, New: newer}); {
	case before == model.ByAddress && after == model.ByAddress:
		return nil, true
	case before == after:
	case before == model.UnknownPassing || after == model.UnknownPassing:
		return nil, false
	default:
		return PassingChanged{ByAddress: after == model.ByAddress, Microsoft: target.Microsoft()}, true
	}
	if target.Microsoft() && s.Returned && older.Layout.Size <= 2*target.Pointer {
		switch before, after := c.older.returnOf(older), c.newer.returnOf(newer); {
		case before == after:
		case before == model.UnknownPassing || after == model.UnknownPassing:
			return nil, false
		default:
			return ReturnChanged{InMemory: after == model.ByAddress}, true
		}
	}
	return c.compareRegisters(older, newer), true
}

func (c *comparison) compareRegisters(older, newer *model.Record) Detail {
	if c.Records(older, newer) == nil && !hasParts(older) {
		return nil
	}
	before, after := registersOf(c.older.auditor, older), registersOf(c.newer.auditor, newer)
	if before == nil || after == nil || slices.Equal(before, after) {
		return nil
	}
	return RegistersChanged{before, after}
}

func hasParts(r *model.Record) bool { return r.Decl.AnyPart(func(*model.Record) bool { return true }) }

// returnOf tells whether Microsoft's ABI returns a small class in registers, or in memory.
func (r *release) returnOf(class *model.Record) model.Passing {
	const provided = model.ProvidedConstructor | model.ProvidedDestructor | model.ProvidedCopyAssignment
	d := &class.Decl
	hasHidden := slices.ContainsFunc(d.Members, func(m model.Member) bool { return m.Access != model.Public })
	switch {
	case hasHidden, len(d.Bases)+len(class.Layout.Pointers) > 0, diff.SurelyProvided(r.Program, class)&provided != 0:
		return model.ByAddress
	case d.Special&provided != 0:
		return model.UnknownPassing
	default:
		return model.ByValue
	}
}

// scalar is a part of a value that has no parts of its own.
type scalar struct {
	model.Span
	isFloat bool
	format  model.FloatFormat
}

// largestInRegisters is the size of eight doubles, which 64-bit PowerPC passes so.
const largestInRegisters model.Bytes = 64

// registersOf returns nil if the place of a record does not depend on its members, or
// if some of them are not known.
func registersOf(a *compare.Auditor, r *model.Record) []Register {
	target := a.Program.Target
	if r.Layout.Size > largestInRegisters || target.Arch == "i386" || target.Arch == "x86_64" && target.Windows() {
		return nil
	}
	walk := scalarWalk{Auditor: a}
	if !walk.record(r, 0) {
		return nil
	}
	if target.Arch == "x86_64" || target.Arch == "x32" {
		return classifyEightbytes(walk.scalars, r.Layout.Size)
	}
	return classifyAggregate(walk.scalars, target)
}

type scalarWalk struct {
	*compare.Auditor
	scalars []scalar
	steps   int
}

// record reports whether all of r is known.
func (w *scalarWalk) record(r *model.Record, at model.Bits) bool {
	const maxSteps = 1 << 12 // unions of unions could be exponential
	for field := range w.Type(r).Flattener.EachField(r, true) {
		w.steps++
		if field.Type == nil || field.Offset == model.Unknown || field.Size == model.Unknown || !field.Type.IsDefined() || w.steps > maxSteps {
			return false
		}
		elem, count := field.Type.Element()
		for i := range model.Bits(min(count, maxSteps)) {
			span := model.Span{Size: field.Size / model.Bits(count)}
			span.Offset = at + field.Offset + i*span.Size
			if elem.Record != nil && !w.record(elem.Record, span.Offset) {
				return false
			}
			if elem.Record == nil {
				isFloat := elem.Scalar.IsFloat() || elem.Kind == model.KindVector || elem.Kind == model.KindComplex && elem.Elem.Scalar.IsFloat()
				w.scalars = append(w.scalars, scalar{span, isFloat, elem.Format})
			}
		}
	}
	return true
}

// classifyEightbytes follows section 3.2.3 of the System V ABI for x86-64.
func classifyEightbytes(scalars []scalar, size model.Bytes) []Register {
	const eightbyte = 64
	if size > 16 || slices.ContainsFunc(scalars, func(s scalar) bool { return s.format == model.X87 }) {
		return []Register{Memory}
	}
	var registers []Register
	for start := model.Bits(0); start < size.Bits(); start += eightbyte {
		holds := func(isFloat bool) bool {
			return slices.ContainsFunc(scalars, func(s scalar) bool { return s.isFloat == isFloat && s.Offset < start+eightbyte && s.End() > start })
		}
		if holds(false) {
			registers = append(registers, Integer)
		} else if holds(true) {
			registers = append(registers, Floating)
		}
	}
	return registers
}

// classifyAggregate serves the machines that pass a few floats of one type in their own
// registers, and all else as integers. RISC-V does so also for a float beside an integer.
func classifyAggregate(scalars []scalar, target *model.Target) []Register {
	most := 0
	for prefix, count := range mostFloats {
		if strings.HasPrefix(target.Arch, prefix) {
			most = count
		}
	}
	isRISCV := strings.HasPrefix(target.Arch, "riscv")
	if !isRISCV {
		slices.SortFunc(scalars, func(a, b scalar) int { return int(a.Offset - b.Offset) })
		scalars = slices.Compact(scalars) // the branches of a union count once
	}
	var registers []Register
	for _, s := range scalars {
		switch {
		case len(scalars) > most, !isRISCV && (!s.isFloat || s.Size != scalars[0].Size):
			return []Register{Integer}
		case s.isFloat:
			registers = append(registers, Floating)
		default:
			registers = append(registers, Integer)
		}
	}
	if !slices.Contains(registers, Floating) {
		return []Register{Integer}
	}
	return registers
}

// mostFloats gives the most members of such an aggregate, by the start of a machine's name.
var mostFloats = map[string]int{"aarch64": 4, "arm": 4, "powerpc64": 8, "riscv": 2, "s390x": 1}
