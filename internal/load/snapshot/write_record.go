package snapshot

import (
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

func distance(key string, bits model.Bits) string {
	if bits%8 != 0 {
		return key + "=" + strconv.FormatInt(int64(bits), 10) + "b"
	}
	return key + "=" + strconv.FormatInt(int64(bits/8), 10)
}

func alignment(requested, observed model.Bytes) string {
	if observed != 0 {
		return setting("aligned", observed)
	}
	return setting("alignas", requested)
}

func access(a model.Access) string { return when(a != model.Public, a.String()) }

func (w *writer) record(r *model.Record) {
	d, layout := &r.Decl, &r.Layout
	w.heading(d.Kind.String(), word(w.labels[r]), distance("size", layout.Size.Bits()), d.Language.String(), alignment(d.Align, layout.Align),
		when(layout.Packed, "packed"), when(r.Anonymous, "anonymous"), when(r.NamedByTypedef, "typedef-named"), when(r.Local, "local"),
		when(layout.NoVirtualBases, "no-virtual-bases"), when(r.SometimesDeclared, "sometimes-declared"),
		when(d.Passing == model.ByValue, "by-value"), when(d.Passing == model.ByAddress, "by-address"))
	for _, p := range layout.Pointers {
		w.line(p.Kind.String(), distance("at", p.Offset.Bits()))
	}
	for i, base := range d.Bases {
		position := "virtual"
		if !base.Virtual {
			position = distance("at", layout.Bases[i].Bits())
		}
		w.line("base", position, access(base.Access), ":", w.spell(base.Type, true))
	}
	w.members(r)
	read := slices.DeleteFunc(slices.Clone(layout.VirtualBases), func(base model.VirtualBase) bool { return !base.FromTable })
	slices.SortStableFunc(read, func(a, b model.VirtualBase) int { return strings.Compare(a.Type.Name, b.Type.Name) })
	for _, base := range read {
		w.line("virtual-base", distance("at", base.Offset.Bits()), ":", w.spell(base.Type, true))
	}
	w.functions(d)
	for _, e := range r.Enumerators {
		w.line("enumerator", word(e.Name), "value="+strconv.FormatInt(e.Value, 10))
	}
	for _, site := range r.Sites {
		w.line("in", word(site.File))
	}
	w.from(r.Units, !r.Anonymous && w.program.Namesakes(r) > 1)
}

func (w *writer) members(r *model.Record) {
	var free model.Bits
	for i := range r.Decl.Members {
		m, place := &r.Decl.Members[i], r.Layout.Members[i]
		position := when(place.Offset != free, distance("gap", place.Offset-free))
		if free == model.Unknown || place.Offset < free || i == 0 && place.Offset != 0 {
			position = distance("at", place.Offset)
		}
		w.line("member", word(m.Name), position, when(m.BitField, "bits="+strconv.FormatInt(int64(m.Width), 10)),
			alignment(m.Align, place.Align), access(m.Access), ":", w.spell(m.Type, true))
		free = nextFree(r.Decl.Kind, m, place.Offset)
	}
}

func (w *writer) functions(d *model.Declaration) {
	for _, v := range d.Virtuals {
		signature := ""
		if v.Type != nil {
			signature = ": " + w.spell(v.Type, false)
		}
		w.line("virtual", word(v.Name), when(v.Slot != model.Unknown, "slot="+strconv.Itoa(v.Slot)), when(v.Pure, "pure"), signature)
	}
	words := []string{"declares"}
	for bit, name := range specialWords {
		words = append(words, when(d.Special&(1<<bit) != 0, name))
	}
	if d.Special != 0 {
		w.line(words...)
	}
}
