package explorer

import (
	"cmp"
	"strconv"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

const enumKeyword = "enum"

func (b *builder) hashEnum(enum *model.Type) uint64 {
	return b.identity.HashEntity(&model.Entity{Type: enum})
}

// enumEntry returns the entry of the enum that a type stores, and adds it if it is new.
func (b *builder) enumEntry(t *model.Type) entryID {
	enum, _ := t.Element()
	hash := b.hashEnum(enum)
	if id, known := b.enums[hash]; known {
		return id
	}
	enumerators := b.newListing("Enumerators", 1, "value", "name")
	for _, e := range enum.Enum.Enumerators {
		b.addRow(enumerators, valueText(enum, e), e.Name)
	}
	e := &entry{Name: b.texts.add(enumName(t, enum)), Keyword: b.texts.add(enumKeyword), Unlisted: true, Views: []view{enumerators.view("")}}
	if size := enum.RecordedSize(); size != model.Unknown {
		e.Facts = []fact{b.fact("size", prose.Bytes(size))}
	}
	b.enums[hash] = b.addComplete(e)
	return b.enums[hash]
}

// enumName calls an anonymous enum by the typedef through which t leads to it.
func enumName(t, enum *model.Type) string {
	var typedef string
	for ; t != enum; t = t.Elem {
		if t.Kind == model.KindTypedef {
			typedef = t.Name
		}
	}
	return cmp.Or(enum.Name, typedef, "{...}")
}

func valueText(enum *model.Type, e model.Enumerator) string {
	if enum.Sign == model.Unsigned {
		return strconv.FormatUint(uint64(e.Value), 10)
	}
	return strconv.FormatInt(e.Value, 10)
}

// enumIn returns the enum of one side of a change, which holds it as its only member.
func enumIn(side *compare.Type) *model.Type { return side.Decl.Members[0].Type }

// adoptEnum makes the entry of a changed enum the one that members link to.
func (b *builder) adoptEnum(id entryID, c *diff.Change) {
	b.Types[id].Keyword = b.texts.add(enumKeyword)
	for _, side := range []*compare.Type{c.Old, c.New} {
		if side != nil {
			b.enums[b.hashEnum(enumIn(side))] = id
		}
	}
}

// describeChangedEnum lists the old and new value of each enumerator.
func (b *builder) describeChangedEnum(e *entry, s subject) {
	e.Facts = append(e.Facts, b.fact("size", prose.Bytes(s.Layout.Size)))
	e.Facts = b.appendFacts(e.Facts, report.Origins(s.Type))
	oldValues, oldNames := valuesOf(s.change.Old)
	newValues, newNames := valuesOf(s.change.New)
	marks := enumeratorMarks(s.change)
	l := b.newListing("Enumerators", 2, "old", "new", "name")
	for _, name := range oldNames {
		if _, isKept := newValues[name]; !isKept {
			newNames = append(newNames, name)
		}
	}
	for _, name := range newNames {
		b.addRow(l, oldValues[name], newValues[name], name)
		l.Marks = append(l.Marks, marks[name])
	}
	e.Views = []view{l.view("")}
}

// valuesOf returns the enumerators of one side of a change, which may be nil.
func valuesOf(side *compare.Type) (values map[string]string, names []string) {
	if side == nil {
		return nil, nil
	}
	enum := enumIn(side)
	values = map[string]string{}
	for _, e := range enum.Enum.Enumerators {
		values[e.Name] = valueText(enum, e)
		names = append(names, e.Name)
	}
	return values, names
}

func enumeratorMarks(c *diff.Change) map[string]mark {
	marks := map[string]mark{}
	for _, detail := range c.Details {
		switch d := detail.(type) {
		case diff.EnumeratorAdded:
			marks[d.Name] = markNew
		case diff.EnumeratorRemoved:
			marks[d.Name] = markGone
		case diff.EnumeratorRenumbered:
			marks[d.Name] = markChanged
		case diff.MemberRenamed:
			marks[d.Old], marks[d.New] = markRenamed, markRenamed
		}
	}
	return marks
}
