package explorer

import (
	"io"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// builder gathers the data of one page. All types are added before any is
// drawn, so that rows can link to them.
type builder struct {
	data
	view      report.View
	texts     *textTable
	subjects  []subject // one for each of Types
	byRecord  map[*model.Record]entryID
	byName    map[string][]entryID
	auditors  map[*model.Record]*compare.Auditor
	comparers map[*compare.Auditor]*diff.Comparer
	nameABI   bool
	types     map[*model.Type]typeCells
	enums     map[uint64]entryID // by their hash, as each unit may have a copy
	slotTexts map[slotKey]text
	identity  model.Identity
	rowsLeft  int
}

// subject is what an entry draws. It has no Type if the entry is complete as it is added.
type subject struct {
	*compare.Type
	older     *compare.Type // in a diff, if both builds have the type
	change    *diff.Change  // in a diff, unless it is the same in both
	conflicts []conflict    // in a check
	advice    advice        // if it has a Saving to show
}

func (s subject) isEnum() bool { return s.change != nil && s.change.IsEnum }

func newBuilder(command string, view report.View, auditors []*compare.Auditor) *builder {
	b := &builder{
		data: data{Command: command, CacheLine: view.CacheLine, Kinds: kindNames[:], Marks: markNames[:]}, view: view, texts: newTextTable(),
		byRecord: map[*model.Record]entryID{}, byName: map[string][]entryID{},
		auditors: map[*model.Record]*compare.Auditor{}, comparers: map[*compare.Auditor]*diff.Comparer{},
		types: map[*model.Type]typeCells{}, enums: map[uint64]entryID{}, slotTexts: map[slotKey]text{}, rowsLeft: maxPageRows,
	}
	for _, a := range auditors {
		b.nameABI = b.nameABI || a.Program.Target.Name != auditors[0].Program.Target.Name
		for _, r := range a.Program.Records {
			b.auditors[r] = a
		}
	}
	return b
}

func (b *builder) add(s subject, tag string, amounts ...model.Bits) *entry {
	id := entryID(len(b.Types))
	e := &entry{
		Name: b.texts.add(s.Name), Keyword: b.texts.add(s.Decl.Kind.String()), Tag: b.texts.add(tag), Amounts: amounts, System: s.System,
		Label: b.texts.add(labelOf(s.Type)), File: b.texts.add(s.Site().File), Aliases: b.texts.add(strings.Join(s.Aliases, "\n")),
	}
	b.Types = append(b.Types, e)
	b.subjects = append(b.subjects, s)
	b.byRecord[s.Record] = id
	b.byName[s.Name] = append(b.byName[s.Name], id)
	if s.older != nil {
		b.byRecord[s.older.Record] = id
	}
	if s.isEnum() {
		b.adoptEnum(id, s.change)
	}
	return e
}

// addComplete adds an entry for something other than a record.
func (b *builder) addComplete(e *entry) entryID {
	b.Types = append(b.Types, e)
	b.subjects = append(b.subjects, subject{})
	return entryID(len(b.Types) - 1)
}

// reach returns the entry of a record, and adds one that is not listed if it has none.
func (b *builder) reach(r *model.Record) entryID {
	if _, known := b.byRecord[r]; !known {
		t := b.auditors[r].Type(r)
		b.add(subject{Type: t}, t.Verdict.String()).Unlisted = true
	}
	return b.byRecord[r]
}

func labelOf(t *compare.Type) string {
	return strings.TrimSpace(strings.TrimPrefix(t.VariantName, t.Name))
}

// addParts adds the types that others hold by value, where they are not listed.
func (b *builder) addParts() {
	for i := 0; i < len(b.subjects); i++ { // the list grows
		if b.subjects[i].Type == nil {
			continue
		}
		for part := range b.subjects[i].Decl.Parts() {
			if b.auditors[part] != nil {
				b.reach(part)
			}
		}
	}
}

func (b *builder) fact(label, phrase string) fact {
	return fact{b.texts.add(label), b.texts.add(phrase)}
}

func (b *builder) appendFacts(list []fact, facts []report.Fact) []fact {
	for _, f := range facts {
		list = append(list, b.fact(f.Label, f.Text))
	}
	return list
}

func (b *builder) write(w io.Writer) error {
	b.addParts()
	var pending []advice
	for i, s := range b.subjects {
		if s.Type != nil && s.older == nil && !s.isEnum() && s.Saving > 0 {
			b.subjects[i].advice = b.adviceFor(s)
			pending = append(pending, b.subjects[i].advice)
		}
	}
	// Types are described in order, as they share one table of texts. Other cores work ahead.
	parallel.Do(b.describeAll, func() { parallel.For(len(pending), parallel.Neighbours, func(i int) { pending[i]() }) })
	b.Texts = b.texts.list
	return writeDocument(w, &b.data)
}
