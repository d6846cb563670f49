package check

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Coverage tells how much of the build could be checked.
type Coverage struct {
	Types, Units int
	// UnitsWithSources had their main file at hand, which led to SourceFiles.
	UnitsWithSources, SourceFiles int
	Gaps                          []Gap
}

// Gap is a part of the build in which a fault could hide.
type Gap struct {
	Kind     GapKind
	Count    int
	Examples []string
	// MissingHeader, for DeclaredOnly, is the first header that was not found.
	MissingHeader string
}

// GapKind is the stable name of a kind of gap.
type GapKind string

// The kinds of gap.
const (
	ObjectsWithoutDebugInfo GapKind = "no-debug-info"
	UnitsWithoutTypes       GapKind = "no-types"
	DeclaredOnly            GapKind = "declared-only"
	MergedUnits             GapKind = "merged"
	NoSources               GapKind = "no-sources"
	StaleSources            GapKind = "stale-sources"
)

// addGap completes a gap with the names of what lies in it, if anything does.
func (c *checker) addGap(gap Gap, names []string) {
	const examples = 3
	if len(names) == 0 {
		return
	}
	gap.Count = len(names)
	names = distinctBy(names, func(name string) string { return name })
	gap.Examples = names[:min(len(names), examples)]
	c.Coverage.Gaps = append(c.Coverage.Gaps, gap)
	if c.Strict {
		c.reportOn(string(gap.Kind), model.Site{}, compare.Error, gap)
	}
}

func (c *checker) measureCoverage(t *tracer) {
	var stripped, bare, merged, declared, untraced, stale []string
	for _, a := range c.auditors {
		c.Coverage.Types += len(a.Program.Records)
		for _, u := range a.Program.Units {
			// GCC puts the code of link-time optimisation in a unit of its own, and
			// leaves the types with the real ones.
			if u.Language == model.OtherLanguage || u.Name == "<artificial>" {
				continue
			}
			c.Coverage.Units++
			if !u.HasTypes && !isRuntime(u) {
				bare = append(bare, c.unitName(u))
			} else if u.Merged {
				merged = append(merged, c.unitName(u))
			}
		}
		for _, r := range a.Program.Records {
			subject := a.Type(r)
			if subject.System || isRuntimeOnly(r) {
				continue
			}
			if t.mayHideALayout(subject) {
				declared = append(declared, r.Name)
			}
			if subject.Verdict == fit.Packed && !t.judged[r] {
				untraced = append(untraced, r.Name)
			}
		}
	}
	if t.tree != nil {
		files := t.tree.Files()
		c.Coverage.UnitsWithSources, c.Coverage.SourceFiles = t.found, len(files)
		for _, f := range files {
			if (f.Stale || t.contradicted[f]) && !model.IsSystemPath(f.Path) {
				stale = append(stale, c.locator.shown(model.Site{File: prose.Printable(f.Path)}))
			}
		}
		slices.Sort(stale)
	}
	for _, object := range c.bareObjects() {
		stripped = append(stripped, object.Path)
	}
	c.addGap(Gap{Kind: ObjectsWithoutDebugInfo}, stripped)
	c.addGap(Gap{Kind: UnitsWithoutTypes}, bare)
	c.addGap(Gap{Kind: DeclaredOnly, MissingHeader: prose.Printable(t.firstMissing)}, declared)
	c.addGap(Gap{Kind: MergedUnits}, merged)
	c.addGap(Gap{Kind: NoSources}, untraced)
	c.addGap(Gap{Kind: StaleSources}, stale)
}

// mayHideALayout reports whether some unit could lay a class out otherwise without
// that showing. Compilers leave out the definitions of classes with a vptr or a constructor.
func (t *tracer) mayHideALayout(subject *compare.Type) bool {
	if subject.Verdict == fit.Incomplete {
		return subject.Decl.Language == model.CPlusPlus && (!subject.Anonymous || subject.Decl.HoldsDeclared())
	}
	if !subject.SometimesDeclared || len(subject.Object.VPtrs) == 0 && subject.Decl.Special == 0 {
		return false
	}
	return subject.DeclaredIn.First() == nil || subject.DeclaredIn.Any(func(u *model.Unit) bool {
		emitsAll := func(flag string) bool { return flag == "-femit-class-debug-always" || flag == "-fstandalone-debug" }
		return !t.followed[u] && !slices.ContainsFunc(u.Producer.Flags, emitsAll)
	})
}

// IsCompilerProbe reports whether a binary is one with which CMake or Meson has
// tried out the compiler.
func IsCompilerProbe(path string) bool {
	path = strings.ReplaceAll(path, `\`, "/")
	return strings.Contains(path, "CMakeFiles/") || strings.Contains(path, "meson-private/")
}

// reportMissingDebugInfo fails each binary and static library of which nothing
// could be checked. A lone object may well be assembly, and is only a gap.
func (c *checker) reportMissingDebugInfo() {
	report := func(path string) { c.reportOn(path, model.Site{File: path}, compare.Error, NoDebugInfo{}) }
	for _, binary := range c.StrippedBinaries {
		if !IsCompilerProbe(binary.Path) {
			report(binary.Path)
		}
	}
	settled := map[string]bool{} // the archives that were read in part, or are reported
	for _, a := range c.auditors {
		for _, file := range a.Program.Files {
			settled[file.Archive] = true
		}
	}
	for _, object := range c.bareObjects() {
		if object.Archive != "" && !settled[object.Archive] {
			settled[object.Archive] = true
			report(object.Archive)
		}
	}
}

// bareObjects returns the objects without debug info, less the stubs in the
// import libraries of Windows, which never have any.
func (c *checker) bareObjects() []model.File {
	return slices.DeleteFunc(slices.Clone(c.StrippedObjects), func(object model.File) bool {
		archive, member := strings.ToLower(object.Archive), strings.ToLower(object.Member)
		return strings.HasSuffix(archive, ".dll.a") || strings.HasSuffix(member, ".dll") || strings.HasSuffix(member, ".exe")
	})
}
