package snapshot

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// Selection is the part of a program to write.
type Selection struct {
	Program *model.Program
	// Records are written with all that they hold by value.
	Records []*model.Record
}

// Write writes a snapshot. The same layouts always give the same bytes.
func Write(out io.Writer, selections []Selection) error {
	var sum checksum
	buffered := bufio.NewWriter(io.MultiWriter(out, &sum))
	fmt.Fprintln(buffered, signature, Version)
	for _, s := range selections {
		w := &writer{out: buffered, program: s.Program, labels: map[*model.Record]string{}, named: map[*model.Type]string{}, definitions: map[string][]string{}}
		w.write(s.Records)
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintln(out, "\nend", &sum)
	return err
}

type writer struct {
	out     *bufio.Writer // keeps the first error for Flush
	program *model.Program
	records []*model.Record
	labels  map[*model.Record]string

	named       map[*model.Type]string // labels of typedefs, scalars and enums
	definitions map[string][]string    // of those, by name
}

func (w *writer) line(indent string, words ...string) {
	fmt.Fprintln(w.out, indent+strings.Join(slices.DeleteFunc(words, func(s string) bool { return s == "" }), " "))
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// setting writes key=value, unless the value is zero.
func setting[T ~int | ~int64](key string, value T) string {
	return when(value != 0, key+"="+strconv.FormatInt(int64(value), 10))
}

func distance(key string, bits model.Bits) string {
	if bits%8 != 0 {
		return key + "=" + strconv.FormatInt(int64(bits), 10) + "b"
	}
	return key + "=" + strconv.FormatInt(int64(bits/8), 10)
}

func label(name string, number int) string {
	if number > 1 || unlabel(name) != name {
		return name + copyMark + strconv.Itoa(number)
	}
	return name
}

func (w *writer) write(chosen []*model.Record) {
	w.choose(chosen)
	if len(w.records) == 0 {
		return
	}
	t := w.program.Target
	w.line("\n", "abi", word(t.Name), when(t.NoRules, setting("pointer", t.Pointer)), when(t.NoRules && t.BigEndian, "big-endian"))
	for _, r := range w.records {
		w.record(r)
	}
	w.line("")
	for _, name := range slices.Sorted(maps.Keys(w.definitions)) {
		for i, definition := range w.definitions[name] {
			w.line("", "type", word(label(name, i+1)), definition)
		}
	}
	for i := 0; i < len(w.program.Undefined) && len(w.records) == len(w.program.Records); i++ {
		w.line("", "undefined", word(w.program.Undefined[i].Name))
	}
	w.files()
	w.units()
}

func (w *writer) choose(chosen []*model.Record) {
	var add func(*model.Record)
	add = func(r *model.Record) {
		if _, known := w.labels[r]; !known {
			w.labels[r] = ""
			for part := range r.Decl.Parts() {
				add(part)
			}
		}
	}
	for _, r := range chosen {
		add(r)
	}
	copies := map[string]int{}
	for _, r := range w.program.Records {
		if _, wanted := w.labels[r]; wanted {
			copies[r.Name]++
			w.records, w.labels[r] = append(w.records, r), word(label(r.Name, copies[r.Name]))
		}
	}
}

func alignment(requested, observed model.Bytes) string {
	if observed != 0 {
		return setting("aligned", observed)
	}
	return setting("alignas", requested)
}

func access(a model.Access) string { return when(a != model.Public, a.String()) }

// record writes only what a reader found, not what compare has added to it.
func (w *writer) record(r *model.Record) {
	d, layout := &r.Decl, &r.Layout
	w.line("\n", d.Kind.String(), w.labels[r], distance("size", layout.Size.Bits()), d.Language.String(), alignment(d.Align, layout.Align),
		when(layout.Packed, "packed"), when(r.Anonymous, "anonymous"), when(r.NamedByTypedef, "typedef-named"), when(r.Local, "local"),
		when(layout.NoVirtualBases, "no-virtual-bases"), when(r.SometimesDeclared, "sometimes-declared"))
	const indent = "  "
	for _, p := range layout.Pointers {
		if !p.Borrowed {
			w.line(indent, p.Kind.String(), distance("at", p.Offset.Bits()))
		}
	}
	for i, base := range d.Bases {
		w.line(indent, "base", when(base.Virtual, "virtual"), when(!base.Virtual, distance("at", layout.Bases[i].Bits())), access(base.Access), ":", w.byValue(base.Type))
	}
	var free model.Bits
	for i := range d.Members {
		m, place := &d.Members[i], layout.Members[i]
		position := when(place.Offset != free, distance("gap", place.Offset-free))
		if free == model.Unknown || place.Offset < free || i == 0 && place.Offset != 0 {
			position = distance("at", place.Offset)
		}
		w.line(indent, "member", word(m.Name), position, when(m.BitField, "bits="+strconv.Itoa(int(m.Width))),
			alignment(m.Align, place.Align), access(m.Access), ":", w.byValue(m.Type))
		free = nextFree(d.Kind, m, place.Offset)
	}
	var read []string
	for _, base := range layout.VirtualBases {
		if base.FromTable {
			read = append(read, ": "+w.byValue(base.Type)+"\x00"+distance("at", base.Offset.Bits()))
		}
	}
	slices.Sort(read)
	for _, entry := range read {
		class, at, _ := strings.Cut(entry, "\x00")
		w.line(indent, "virtual-base", at, class)
	}
	w.functions(r, indent)
	for _, e := range r.Enumerators {
		w.line(indent, "enumerator", word(e.Name), "value="+strconv.FormatInt(e.Value, 10))
	}
	for _, alias := range r.Aliases {
		w.line(indent, "alias", word(alias))
	}
}

func (w *writer) functions(r *model.Record, indent string) {
	for _, v := range r.Decl.Virtuals {
		signature := ""
		if v.Type != nil {
			signature = ": " + w.spell(v.Type, false)
		}
		w.line(indent, "virtual", word(v.Name), when(v.Slot != model.Unknown, "slot="+strconv.Itoa(v.Slot)), when(v.Pure, "pure"), signature)
	}
	words := []string{"declares"}
	for bit, name := range specialWords {
		words = append(words, when(r.Decl.Special&(1<<bit) != 0, name))
	}
	if r.Decl.Special != 0 {
		w.line(indent, words...)
	}
}

// files lists, for each source file, its records by line.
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
		w.line("\n", "file", word(file))
		slices.SortStableFunc(byFile[file], func(a, b entry) int { return cmp.Compare(a.line, b.line) })
		line := 0
		for _, e := range byFile[file] {
			w.line("  ", "down", e.label, "lines="+strconv.Itoa(e.line-line), setting("rank", e.rank))
			line = e.line
		}
	}
}

// units lists each unit with the records that it is the first to define, and
// with all that have variants: for those it matters who uses which.
func (w *writer) units() {
	defined := map[*model.Unit][]string{}
	for _, r := range w.records {
		users := []*model.Unit{r.Units.First()}
		if len(w.program.Named(r.Name)) > 1 && !r.Anonymous {
			users = r.Units.Sorted()
		}
		for _, u := range users {
			defined[u] = append(defined[u], w.labels[r])
		}
	}
	delete(defined, nil)
	units, listed := slices.Collect(maps.Keys(defined)), map[*model.Unit]bool{}
	for _, u := range w.program.Units {
		if listed[u] = true; defined[u] == nil && len(w.records) == len(w.program.Records) {
			units = append(units, u)
		}
	}
	slices.SortFunc(units, model.CompareUnits)
	several := slices.ContainsFunc(units, func(u *model.Unit) bool { return u.Input != units[0].Input })
	for i, u := range units {
		if several && (i == 0 || u.Input != units[i-1].Input) {
			w.line("\n", "input", word(path.Base(strings.ReplaceAll(u.Input, `\`, "/"))))
		}
		w.line("\n", "unit", word(u.Name), word(u.Producer.Brief()), u.Language.String(),
			when(!u.HasTypes, "no-types"), when(u.Merged, "merged"), when(!listed[u], "unlisted"))
		for _, label := range defined[u] {
			w.line("  ", "defines", label)
		}
	}
}
