package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// leaf is a named member, of the record or of an anonymous record within it.
// Formats do not agree on where those begin and end.
type leaf struct {
	path string
	model.Span
	*model.Member
	holder *model.Record
	// opened is set for a member of an anonymous type, whose own members follow it.
	opened bool
}

// maxLeaves bounds a list that nested anonymous types could make exponential.
const maxLeaves = 1 << 20

func leaves(f *model.Flattener, r *model.Record, at model.Bits, prefix string, withBases bool, list []leaf) []leaf {
	for i := 0; i < len(r.Decl.Bases) && withBases && len(list) < maxLeaves; i++ {
		if base := r.Decl.Bases[i]; !base.Virtual && base.Type.Record != nil {
			list = leaves(f, base.Type.Record, at+r.Layout.Bases[i].Bits(), prefix, true, list)
		}
	}
	for i := 0; i < len(r.Decl.Members) && len(list) < maxLeaves; i++ {
		m, span := &r.Decl.Members[i], f.Layouts(r).Members[i].Span
		span.Offset += at
		inner := m.Type.Stored()
		opened := inner != nil && (inner.Anonymous || m.Name == "")
		if m.Name != "" {
			list = append(list, leaf{prefix + m.Name, span, m, r, opened})
		}
		if opened && m.Name == "" {
			list = leaves(f, inner, span.Offset, prefix, true, list)
		} else if opened {
			list = leaves(f, inner, span.Offset, prefix+m.Name+".", true, list)
		}
	}
	return list
}

func templateOf(name string) string {
	template, _, _ := strings.Cut(name, "<")
	return template
}

// shift is a run of members that move by the same amount.
type shift struct {
	first, last *leaf
	count       int
	by          model.Bits
}

func (c *comparison) flush(s *shift) {
	way, by := "up", s.by
	if by < 0 {
		way, by = "down", -by
	}
	switch s.count {
	case 0:
	case 1:
		c.detail(fmt.Sprintf("%s moves from %s to %s", s.first.path, position(s.first.Offset-s.by), position(s.first.Offset)))
	default:
		c.detail(fmt.Sprintf("%s to %s (%d members) move %s by %s", s.first.path, s.last.path, s.count, way, prose.Bits(by)))
	}
	*s = shift{}
}

func (c *comparison) compareMembers() {
	older, newer := leaves(c.Old.Flattener, c.Old.Record, 0, "", false, nil), leaves(c.New.Flattener, c.New.Record, 0, "", false, nil)
	partners := c.pairMembers(older, newer)
	kept := make([]bool, len(older))
	var run shift
	reordered, previous := false, -1
	for i := range newer {
		b := &newer[i]
		if partners[i] < 0 {
			c.flush(&run)
			c.blame(CauseMembers, fmt.Sprintf("%s is new, at %s", declared(b), position(b.Offset)))
			continue
		}
		a := &older[partners[i]]
		kept[partners[i]], reordered, previous = true, reordered || partners[i] < previous && a.Offset != b.Offset, partners[i]
		c.holders = appendHolder(c.holders, Pair{a.holder, b.holder})
		if by := b.Offset - a.Offset; by != run.by {
			c.flush(&run)
		}
		if text := c.compareTypes(a, b); text != "" {
			c.flush(&run)
			c.detail(text)
		}
		if by := b.Offset - a.Offset; by != 0 {
			if c.moved = true; run.count == 0 {
				run = shift{first: b, by: by}
			}
			run.last, run.count = b, run.count+1
		}
	}
	c.flush(&run)
	for i := range older {
		if !kept[i] {
			c.blame(CauseMembers, fmt.Sprintf("%s is gone, from %s", declared(&older[i]), position(older[i].Offset)))
		}
	}
	if reordered {
		c.own = append(c.own, CauseMembers)
		c.Reasons = append(c.Reasons, "the members are in another order")
	}
}

func appendHolder(holders []Pair, pair Pair) []Pair {
	const most = 64
	if len(holders) < most && holders[len(holders)-1] != pair {
		return appendOnce(holders, pair)
	}
	return holders
}

func declared(l *leaf) string {
	if l.BitField {
		return fmt.Sprintf("%s : %d", l.Type.Declare(l.path), l.Width)
	}
	return l.Type.Declare(l.path)
}

// pairMembers returns, for each new member, its old self or -1: the one with
// its name or, failing that, the one that had its place.
func (c *comparison) pairMembers(older, newer []leaf) []int {
	byPath := make(map[string][]int, len(older))
	for i := range older {
		byPath[older[i].path] = append(byPath[older[i].path], i)
	}
	partners, taken := make([]int, len(newer)), make([]bool, len(older))
	for i := range newer {
		partners[i] = -1
		if same := byPath[newer[i].path]; len(same) > 0 {
			partners[i], taken[same[0]], byPath[newer[i].path] = same[0], true, same[1:]
		}
	}
	byPlace := map[model.Span][]int{}
	for i := range older {
		if !taken[i] {
			byPlace[older[i].Span] = append(byPlace[older[i].Span], i)
		}
	}
	for i := range newer {
		if there := byPlace[newer[i].Span]; partners[i] < 0 && len(there) > 0 && storageOf(older[there[0]].Type) == storageOf(newer[i].Type) {
			partners[i], byPlace[newer[i].Span], c.renamed = there[0], there[1:], true
			c.detail(fmt.Sprintf("%s is now named %s", older[there[0]].path, newer[i].path))
		}
	}
	return partners
}

// storage is what a member's bytes mean, whatever its type is called.
type storage uint8

const (
	asInteger storage = iota
	asFloat
	asPointer
	asRecord
)

func storageOf(t *model.Type) storage {
	elem, _ := t.Element()
	for elem.Kind == model.KindVector || elem.Kind == model.KindComplex {
		elem, _ = elem.Elem.Element()
	}
	switch {
	case elem.Kind == model.KindScalar && elem.Scalar.IsFloat():
		return asFloat
	case elem.Kind == model.KindScalar || elem.Kind == model.KindEnum:
		return asInteger
	case elem.Kind == model.KindRecord || elem.Kind == model.KindOpaque:
		return asRecord
	default:
		return asPointer
	}
}

// compareTypes returns what to say about a member's type and size, if anything.
func (c *comparison) compareTypes(a, b *leaf) string {
	older, olderCount := a.Type.Element()
	newer, newerCount := b.Type.Element()
	if (older.Kind == model.KindOpaque) != (newer.Kind == model.KindOpaque) && min(a.Size, b.Size) == model.Unknown {
		c.unseen = appendOnce(c.unseen, "the type of "+b.path)
		return ""
	}
	resized := a.Size != b.Size && min(a.Size, b.Size) != model.Unknown
	kind := storageOf(a.Type)
	// A record under another name is another type, unless its layout is the same too.
	replaced := kind == asRecord && kind == storageOf(b.Type) && !a.opened && !b.opened && !c.sameName(older, newer) &&
		(older.Record == nil || newer.Record == nil || c.Records(older.Record, newer.Record) != nil && c.Records(older.Record, newer.Record).Kind == Changed)
	sameText := c.key(a.Type.String()) == c.key(b.Type.String())
	switch {
	case kind != storageOf(b.Type) && !sameText, replaced && (resized || older.Record != nil && newer.Record != nil),
		resized && (olderCount != newerCount || a.BitField && b.BitField || a.BitField != b.BitField),
		resized && kind != asRecord && !sameText && (older.Kind != newer.Kind || older.Scalar != newer.Scalar || older.Name != newer.Name):
		c.own = append(c.own, CauseMembers)
		if sameText && !a.BitField && !b.BitField {
			return fmt.Sprintf("%s goes from %s to %s", declared(b), prose.Bits(a.Size), prose.Bits(b.Size))
		}
		return fmt.Sprintf("%s is now %s", declared(a), declared(b))
	case a.opened && b.opened:
		c.moved = c.moved || resized
		return ""
	case kind == asRecord && storageOf(b.Type) == asRecord:
		if !c.comparePart(older, newer) && !resized {
			return ""
		}
	case !resized:
		return ""
	case older.Kind == model.KindEnum && newer.Kind == model.KindEnum:
		c.enums = appendOnce(c.enums, b.Type.Underlying().String())
		c.enumsByRule = !c.sameOptions() && older.Count != 0 && older.Count == newer.Count && model.Bytes(older.Count) == min(older.Size, newer.Size)
	case c.Old.Target == c.New.Target && older.Name != newer.Name:
		c.CausedBy = appendOnce(c.CausedBy, b.Type.String()) // a typedef for another type
	default:
		c.resizedBy = appendOnce(c.resizedBy, fmt.Sprintf("%s goes from %s to %s",
			builtInName(b.Type), prose.Bits((a.Size/model.Bits(max(olderCount, 1)))), prose.Bits((b.Size/model.Bits(max(newerCount, 1))))))
	}
	if c.moved = c.moved || resized; !resized {
		return ""
	}
	return fmt.Sprintf("%s goes from %s to %s", declared(b), prose.Bits(a.Size), prose.Bits(b.Size))
}

func (c *comparison) sameName(a, b *model.Type) bool {
	name := func(t *model.Type) string {
		if t.Record != nil {
			return t.Record.Name
		}
		return t.Name
	}
	// C has no scopes, and a template's arguments may be spelled in many ways.
	return templateOf(model.Unqualified(name(a))) == templateOf(model.Unqualified(name(b))) &&
		(c.key(name(a)) == c.key(name(b)) || c.Old.Decl.Producer.Compiler != c.New.Decl.Producer.Compiler || c.Old.Target != c.New.Target ||
			c.Old.Decl.Language != c.New.Decl.Language)
}

func builtInName(t *model.Type) string {
	for t.Kind == model.KindArray || t.Kind == model.KindQualified {
		t = t.Elem
	}
	if elem, _ := t.Element(); slices.Contains([]model.Kind{model.KindPointer, model.KindReference, model.KindRValueReference}, elem.Kind) {
		return "a pointer"
	}
	return t.String()
}
