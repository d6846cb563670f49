package snapshot

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// inputName keeps the place of the build out of a snapshot.
func inputName(input string) string { return word(path.Base(model.WithSlashes(input))) }

// inputPath returns what stands for a binary that the snapshot was taken from.
func (r *reader) inputPath(name string) string { return fmt.Sprintf("%s(%s)", r.path, name) }

func (w *writer) exports() {
	symbols := slices.Clone(w.program.Exports)
	slices.SortStableFunc(symbols, func(a, b model.Symbol) int { return strings.Compare(a.Library.Path, b.Library.Path) })
	for i, s := range symbols {
		if library := s.Library; i == 0 || library != symbols[i-1].Library {
			w.heading("library", inputName(library.Path), word(library.SOName), when(!library.Linked, "object"), when(library.Relocated, "relocated"))
			w.endBlock()
		}
		words := []string{
			"export", word(s.Name), word(s.Version), when(s.Code, "code"), when(s.ThreadLocal, "thread-local"), setting("size", s.Size),
			setting("ordinal", s.Ordinal), when(s.Superseded, "superseded"), when(s.Weak, "weak"), when(s.Unused, "unused"),
			when(s.Renamed, "renamed"),
		}
		for _, index := range s.PureWords {
			words = append(words, "pure="+strconv.Itoa(index))
		}
		for _, alias := range s.Aliases {
			words = append(words, quote(alias))
		}
		w.heading(words...)
		w.endBlock()
	}
}

func (r *reader) readLibrary(l *line) {
	r.block = block{}
	r.library = &model.Library{Path: r.inputPath(l.name()), SOName: l.name(), Linked: !l.flag("object"), Relocated: l.flag("relocated")}
}

func (r *reader) readExport(l *line) {
	if r.library == nil {
		l.fail("no library comes before it")
	}
	s := model.Symbol{
		Name: l.name(), Version: l.name(), Library: r.library, Code: l.flag("code"), ThreadLocal: l.flag("thread-local"), Size: l.bytes("size"),
		Ordinal: int(l.bytes("ordinal")), Superseded: l.flag("superseded"), Weak: l.flag("weak"), Unused: l.flag("unused"),
		Renamed: l.flag("renamed"),
	}
	for index, more := l.count("pure"); more; index, more = l.count("pure") {
		s.PureWords = append(s.PureWords, int(index))
	}
	for len(l.words) > 0 && l.words[0].quoted {
		s.Aliases = append(s.Aliases, l.name())
	}
	r.block = block{}
	r.Exports = append(r.Exports, s)
}
