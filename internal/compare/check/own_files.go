package check

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/model"
)

// checkOwnFiles holds each type against what its own file asks for.
func (t *tracer) checkOwnFiles(a *compare.Auditor, unit *source.Unit) {
	for _, r := range a.Program.Records {
		subject := a.Type(r)
		if !subject.Verdict.IsExplained() || subject.System || len(r.Sites) == 0 {
			continue
		}
		file := t.tree.File(t.locator.path(r.Site().Path()))
		if file == nil || file.Stale {
			continue
		}
		class := file.ClassAt(r.Site().Line, bareName(r))
		asked := t.tree.Asked(unit, file, r.Site().Line)
		explained := t.judged[r]
		t.judged[r] = true
		if class == nil || isInstantiation(r, class) {
			continue
		}
		if t.tree.IsAttributed(class) {
			if slices.Contains(subject.Pack, 1) {
				t.DeclaredPack[r] = 1
			}
			continue
		}
		surelyAsked := asked != nil && asked.Doubt == source.Sure && asked.From < class.Line && class.Close < asked.To
		switch {
		case surelyAsked && !slices.Contains(subject.Pack, model.Bytes(asked.Value)):
			t.reportNotApplied(subject, asked)
		case asked == nil && !explained && isPackedItself(subject) && !t.isInsideAttributed(file, class):
			t.reportUnasked(subject)
		case surelyAsked:
			t.DeclaredPack[r] = model.Bytes(asked.Value)
		case asked == nil && subject.Verdict != fit.Packed && !t.isInsideAttributed(file, class):
			t.DeclaredPack[r] = 0
		}
	}
}

// isPackedItself reports whether a type is packed, and no part's packing could explain it.
func isPackedItself(t *compare.Type) bool {
	return t.Verdict == fit.Packed && len(t.Caveats().Suspects) == 0
}

// isInsideAttributed reports whether a class lies in one that a macro may pack.
func (t *tracer) isInsideAttributed(file *source.File, class *source.Class) bool {
	return slices.ContainsFunc(file.Classes, func(outer source.Class) bool {
		return outer.Line <= class.Line && class.Close <= outer.Close && t.tree.IsAttributed(&outer)
	})
}

func (t *tracer) reportNotApplied(subject *compare.Type, asked *source.Span) {
	directive, cause := t.directive(asked.Setting, subject.Units.First())
	ignoredByGCC := asked.Action == source.Pop && subject.Decl.Producer.Compiler == model.GCC
	f := t.report(compare.Error, NotApplied{t.locator.shown(subject.Site()), directive, ignoredByGCC}, subject.Record)
	f.Cause = cause
}

func (t *tracer) reportUnasked(subject *compare.Type) {
	problem := Unasked{Place: t.locator.shown(subject.Site())}
	flags := subject.Decl.Producer.Flags
	if i := slices.IndexFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "-fpack-struct") }); i >= 0 {
		problem.Flag = flags[i]
	}
	t.report(compare.Warning, problem, subject.Record)
}
