package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/model"
)

// fileView is what one reading, or the file by itself, shows of one file.
type fileView struct {
	reading *reading // nil if no unit was seen to include the file
	file    *source.File
	// spans are those of the reading, and asked those of the file by itself.
	spans, asked spanIndex
	attributes   map[source.Place]source.Truth
}

// viewer makes each view once.
type viewer struct {
	*tracer
	readers map[*source.File][]*reading
	spans   map[*reading]map[*source.File][]source.Span
	views   map[viewKey]*fileView
}

type viewKey struct {
	*reading
	*source.File
}

// checkOwnFiles holds each type against what its own file asks for.
func (t *tracer) checkOwnFiles(readings []*reading) {
	v := viewer{t, map[*source.File][]*reading{}, map[*reading]map[*source.File][]source.Span{}, map[viewKey]*fileView{}}
	for _, r := range readings {
		for _, file := range r.Files {
			v.readers[file] = append(v.readers[file], r)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.declarations)) {
		for _, d := range t.declarations[name] {
			subject := d.auditor.Type(d.Record)
			if d.site != d.Site() || d.Decl.Language == model.OtherLanguage || subject.System && !evidenceOf(d.auditor, d.Record).packed {
				continue
			}
			switch file := t.tree.File(name); {
			case file == nil || file.Match != source.Matches:
				// A file that no unit includes may be a grammar or the like, named by #line.
				if file != nil && evidenceOf(d.auditor, d.Record).packed {
					t.files[file] = true
				}
				t.checkUnread(d)
			default:
				t.checkOwnFile(d, v.viewOf(d, file))
			}
		}
	}
}

// readerOf returns a unit that includes a file and has a record of it, or nil.
func (v *viewer) readerOf(d declaration, file *source.File) *reading {
	if first := v.readings[d.Units.First()]; first != nil && slices.Contains(v.readers[file], first) {
		return first
	}
	for _, r := range v.readers[file] {
		if r.auditor == d.auditor && v.mayDefine(r.Unit, d.Record) {
			return r
		}
	}
	return nil
}

func (v *viewer) viewOf(d declaration, file *source.File) *fileView {
	key := viewKey{v.readerOf(d, file), file}
	if known := v.views[key]; known != nil {
		return known
	}
	view := &fileView{reading: key.reading, file: file}
	unit := &source.Unit{Main: file}
	if r := cmp.Or(key.reading, v.readings[d.Units.First()]); r != nil {
		unit = r.source
	}
	alone := v.tree.Alone(unit, file)
	view.asked = indexSpans(slices.DeleteFunc(alone.Spans, func(s source.Span) bool { return s.File != file || !s.IsOwn(file) }))
	view.spans, view.attributes = view.asked, alone.Attributes
	if key.reading != nil {
		view.spans, view.attributes = indexSpans(v.spansOf(key.reading)[file]), key.Attributes
	}
	v.views[key], v.files[file] = view, true
	return view
}

func (v *viewer) spansOf(r *reading) map[*source.File][]source.Span {
	if v.spans[r] == nil {
		v.spans[r] = map[*source.File][]source.Span{}
		for _, span := range r.Spans {
			v.spans[r][span.File] = append(v.spans[r][span.File], span)
		}
	}
	return v.spans[r]
}

// spanIndex has, for each class of a file, the first span that holds all of it.
type spanIndex map[*source.Class]*source.Span

func indexSpans(spans []source.Span) spanIndex {
	index := spanIndex{}
	for i := range spans {
		span := &spans[i]
		for _, class := range model.EqualRange(span.File.Classes, func(c *source.Class) int { return span.Compare(c.Line) }) {
			if index[class] == nil && class.Close <= span.To {
				index[class] = span
			}
		}
	}
	return index
}

func (t *tracer) checkOwnFile(d declaration, view *fileView) {
	t.judged[d.Record] = true
	class := view.file.ClassAt(d.site.Line, model.BareName(d.Name))
	if isInstantiation(d.Record, class) {
		return
	}
	e := evidenceOf(d.auditor, d.Record)
	if attributed := view.attributes[source.Place{File: view.file, Line: d.site.Line}]; attributed != source.No {
		if attributed == source.Yes && e.fits(1) {
			t.DeclaredPack[d.Record] = 1
		}
		return
	}
	if class == nil {
		t.checkGenerated(d, view, e)
		return
	}
	span, asked := view.spans[class], view.asked[class]
	isOwn := span != nil && (span.IsOwn(view.file) || !span.Blame().LeftOpen)
	switch {
	case t.victims[d.Record]:
	case view.isOverruled(asked, span, class, e):
		t.reportNotApplied(d, asked)
	case isOwn && e.fits(span.Value):
		if isSure(span) || e.packed && span.Value != 0 {
			t.DeclaredPack[d.Record] = model.Bytes(span.Value)
		}
	case isOwn && isSure(span) && view.reading != nil && view.reading.packing.Flag == "" && isRefuted(span, class, e):
		t.refuted[view.file] = true
	case t.explained[d.Record] || asked != nil && e.fits(asked.Value):
	case e.packed:
		t.reportUnasked(d, view, e, span != nil)
	case span == nil && asked == nil && view.isWhole(class):
		t.DeclaredPack[d.Record] = 0
	}
}

// checkGenerated is for a type that a macro declares, and may pack. Only preprocessed text shows that.
func (t *tracer) checkGenerated(d declaration, view *fileView, e evidence) {
	if view.reading != nil && view.reading.exact && e.packed && !t.explained[d.Record] {
		t.reportUnasked(d, view, e, false)
	}
}

// isSure reports whether a span's value is known, and rests on nothing that was not seen.
func isSure(s *source.Span) bool {
	return s != nil && s.Doubt == source.Sure && s.Value != 0 && !s.Unread
}

// isRefuted reports whether a class lies wholly inside a span, and has another layout than its value gives.
func isRefuted(s *source.Span, class *source.Class, e evidence) bool {
	return s.From < class.Line && class.Close < s.To && e.refutes(s.Value) && len(e.values) > 0
}

// isOverruled reports whether a file asks for a value that the unit and the binary agree
// was not in force. By itself, a file does not show what the macros of others do in it.
func (view *fileView) isOverruled(asked, span *source.Span, class *source.Class, e evidence) bool {
	if view.reading == nil || view.reading.ByMacro[view.file] || !isSure(asked) || !isRefuted(asked, class, e) {
		return false
	}
	return span == nil && !e.packed || span != nil && e.fits(span.Value)
}

// isWhole reports whether nothing that was not read could pack a class.
func (view *fileView) isWhole(class *source.Class) bool {
	r := view.reading
	if r == nil {
		return false
	}
	isBefore := func(m source.Missing) bool { return m.File == view.file && m.Line < class.Line && !m.Conditional }
	return !slices.ContainsFunc(r.Missing, isBefore) && (r.isComplete() || !class.HasMacros())
}

func (t *tracer) reportNotApplied(d declaration, asked *source.Span) {
	if d.auditor.Type(d.Record).System {
		return
	}
	directive, cause := t.directive(asked.Setting, asked.Blame(), cmp.Or(d.Units.First(), &model.Unit{}))
	ignoredByGCC := asked.Action == source.Pop && d.Decl.Producer.Compiler == model.GCC
	f := t.report(compare.Error, NotApplied{t.locator.shown(d.site), directive, ignoredByGCC}, d.Record)
	f.Cause = cause
}
