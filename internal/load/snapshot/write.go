package snapshot

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// Selection is the part of a program to write.
type Selection struct {
	Program *model.Program
	// Records are written with all that they hold by value. With all of the program's
	// records come the rest of its entities, its units and its exports.
	Records []*model.Record
	// Declarations are typedefs and enums to write though no record needs them.
	Declarations []*model.Entity
}

// records returns those that are chosen, and those that the declarations cannot do without.
func (s Selection) records() []*model.Record {
	records := slices.Clone(s.Records)
	for _, e := range s.Declarations {
		if final := e.Type.FinalRecord(); final != nil && final.Record != nil && (e.Type.Stored() != nil || final.Record.Anonymous) {
			records = append(records, final.Record)
		}
	}
	return records
}

// Write writes a snapshot. The same layouts always give the same bytes.
func Write(out io.Writer, selections []Selection) error {
	buffered := bufio.NewWriterSize(out, 64<<10)
	fmt.Fprintln(buffered, signature, newestVersion)
	for _, s := range selections {
		w := &writer{
			out: buffered, program: s.Program, labels: map[*model.Record]string{}, taken: map[string]bool{},
			unitLabels: map[*model.Unit]string{}, byType: map[*model.Type]*definition{}, byLabel: map[string]*definition{},
			undefined: map[string]*definition{}, usedUnits: map[*model.Unit]bool{},
		}
		w.write(s)
	}
	fmt.Fprintln(buffered, "\nend")
	return buffered.Flush()
}

type writer struct {
	out     *bufio.Writer // keeps the first error for Flush
	sum     checksum      // holds the block that is not yet written
	program *model.Program
	whole   bool

	records    []*model.Record
	labels     map[*model.Record]string
	taken      map[string]bool // those labels
	unitLabels map[*model.Unit]string
	usedUnits  map[*model.Unit]bool

	byType    map[*model.Type]*definition
	byLabel   map[string]*definition
	undefined map[string]*definition // by name
	mentioned []*definition          // by the block that is being put together
}

// appendWords puts a space between words, and leaves out the empty ones.
func appendWords(text []byte, words []string) []byte {
	start := len(text)
	for _, word := range words {
		if word == "" {
			continue
		}
		if len(text) > start {
			text = append(text, ' ')
		}
		text = append(text, word...)
	}
	return text
}

func joinWords(words ...string) string { return string(appendWords(make([]byte, 0, 256), words)) }

// add puts words in the open block.
func (w *writer) add(before string, words []string, after string) {
	w.sum.add(before)
	w.sum.block = appendWords(w.sum.block, words)
	w.sum.add(after)
}

func (w *writer) heading(words ...string) { w.add("\n", words, "\n") }

func (w *writer) line(words ...string) { w.add("  ", words, "\n") }

// seal writes the open block, and its checksum after a gap.
func (w *writer) seal(gap string) {
	_, _ = w.out.Write(w.sum.block)
	_, _ = w.out.WriteString(gap + w.sum.seal() + "\n")
}

// endBlock seals a block, and writes the definitions that it is the first to mention.
func (w *writer) endBlock() {
	w.seal("  ")
	mentioned := w.mentioned
	w.mentioned = nil
	for _, d := range mentioned {
		w.writeDefinition(d)
	}
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// setting writes key=value, unless the value is zero.
func setting[T ~int | ~int64](key string, value T) string {
	if value == 0 {
		return ""
	}
	return key + "=" + strconv.FormatInt(int64(value), 10)
}

func (w *writer) write(chosen Selection) {
	p, t := w.program, w.program.Target
	w.choose(chosen)
	w.labelUnits()
	for _, d := range p.Undefined {
		w.undefined[d.Name] = &definition{heading: "undefined " + word(d.Name)}
	}
	aliases := w.defineEntities()
	w.heading("abi", word(t.Name), when(t.NoRules, setting("pointer", t.Pointer)), when(t.NoRules && t.BigEndian, "big-endian"))
	w.endBlock()
	for _, r := range w.records {
		w.record(r)
		w.mentioned = append(w.mentioned, aliases[r]...)
		w.endBlock()
	}
	if w.whole {
		w.rest()
	}
	for _, e := range chosen.Declarations {
		w.writeDefinition(w.define(e.Type))
	}
	w.files()
	w.units()
}

// choose adds to some records those that they hold, and the anonymous ones that they
// point to, which no name could stand for.
func (w *writer) choose(chosen Selection) {
	w.records = w.program.Records
	w.whole = len(chosen.Records) == len(w.records)
	if !w.whole {
		wanted := map[*model.Record]bool{}
		for r := range model.PostOrder(needs, chosen.records()...) {
			wanted[r] = true
		}
		w.records = slices.DeleteFunc(slices.Clone(w.records), func(r *model.Record) bool { return !wanted[r] })
	}
	for _, r := range w.records {
		trait := r.Site().File
		if len(r.Decl.Members) > 0 {
			trait += r.Decl.Members[0].Name
		}
		w.labels[r] = freeLabel(r.Name, trait, func(label string) bool { return w.taken[label] })
		w.taken[w.labels[r]] = true
	}
}

func needs(r *model.Record) iter.Seq[*model.Record] {
	needed := slices.Collect(r.Decl.Parts())
	for t := range model.PostOrder((*model.Type).ChildrenUpToRecords, slices.Collect(r.Types())...) {
		if t.Record != nil && t.Record.Anonymous {
			needed = append(needed, t.Record)
		}
	}
	return slices.Values(needed)
}

// rest writes what no record has mentioned.
func (w *writer) rest() {
	for _, e := range w.program.Entities {
		if e.Kind == model.Typedef || e.Kind == model.Enumeration {
			w.writeDefinition(w.define(e.Type))
			continue
		}
		w.heading(e.Kind.String(), word(e.Name), when(!e.Defined, "elsewhere"), when(!e.External, "static"), when(e.Method, "method"),
			when(e.ThreadLocal, "thread-local"), access(e.Access), setting("alignas", e.Align), ":", w.spell(e.Type, false))
		if e.Symbol != "" {
			w.line("symbol", word(e.Symbol))
		}
		w.line("in", word(e.Site.File))
		w.from(e.Units, !e.External)
		w.endBlock()
	}
	for _, d := range w.program.Undefined {
		w.writeDefinition(w.undefined[d.Name])
	}
	w.exports()
}

// files lists, for each source file, its records by line. A change to one record moves
// those below it, which is why lines are not in the records' own blocks.
func (w *writer) files() {
	type entry struct {
		line, rank int
		label      string
	}
	byFile := map[string][]entry{}
	for _, r := range w.records {
		for rank, site := range r.Sites {
			byFile[site.File] = append(byFile[site.File], entry{site.Line, rank, w.labels[r]})
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		w.heading("file", word(file))
		slices.SortStableFunc(byFile[file], func(a, b entry) int { return cmp.Compare(a.line, b.line) })
		line := 0
		for _, e := range byFile[file] {
			// Git merges changes to two lines only if another lies between them.
			w.add("\n  ", []string{"down", word(e.label), "lines=" + strconv.Itoa(e.line-line), setting("rank", e.rank)}, "")
			w.seal(" ")
			line = e.line
		}
	}
}

// labelUnits also labels the unit that stands in where a PDB names none.
func (w *writer) labelUnits() {
	units := slices.Clone(w.program.Units)
	for _, r := range w.program.Records {
		units = append(units, r.Units.First())
		if w.program.Namesakes(r) > 1 {
			units = append(units, r.Units.Sorted()...)
		}
	}
	for _, e := range w.program.Entities {
		units = append(units, e.Units.First())
	}
	units = slices.DeleteFunc(units, func(u *model.Unit) bool { return u == nil })
	slices.SortStableFunc(units, model.CompareUnits)
	copies := map[string]int{}
	for _, u := range units {
		if _, known := w.unitLabels[u]; !known {
			copies[u.Name]++
			w.unitLabels[u] = label(u.Name, copies[u.Name])
		}
	}
}

// from names the first unit that has something, or all where it matters who has which.
func (w *writer) from(set model.UnitSet, all bool) {
	units := []*model.Unit{set.First()}
	if all {
		units = set.Sorted()
	}
	for _, u := range units {
		if label, known := w.unitLabels[u]; known {
			w.usedUnits[u] = true
			w.line("from", word(label))
		}
	}
}

func (w *writer) units() {
	listed := map[*model.Unit]bool{}
	for _, u := range w.program.Units {
		listed[u] = true
		if w.whole {
			w.usedUnits[u] = true
		}
	}
	units := slices.SortedFunc(maps.Keys(w.usedUnits), func(a, b *model.Unit) int {
		return cmp.Or(model.CompareUnits(a, b), strings.Compare(w.unitLabels[a], w.unitLabels[b]))
	})
	several := slices.ContainsFunc(units, func(u *model.Unit) bool { return u.Input != units[0].Input })
	for i, u := range units {
		if several && (i == 0 || u.Input != units[i-1].Input) {
			w.heading("input", inputName(u.Input))
		}
		w.heading("unit", word(w.unitLabels[u]), word(u.Producer.Brief()), u.Language.String(),
			when(!u.HasTypes, "no-types"), when(u.Merged, "merged"), when(!listed[u], "unlisted"))
		w.endBlock()
	}
}
