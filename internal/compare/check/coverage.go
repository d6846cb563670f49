package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// Coverage tells how much of the build could be checked.
type Coverage struct {
	Types, Units int
	// UnitsWithSources had their main file at hand, which led to SourceFiles.
	UnitsWithSources, SourceFiles int
	// PreprocessedUnits went through their own compiler's preprocessor.
	PreprocessedUnits int
	// CodeBytes is the machine code in the linked inputs, less the toolchain's. Debug info
	// covers DescribedBytes of it.
	CodeBytes, DescribedBytes model.Bytes
	Gaps                      []Gap
}

// Gap is a part of the build in which a fault could hide.
type Gap struct {
	Kind     GapKind
	Count    int
	Examples []string
	// Changed, for StaleSources, is set if checksums show that every such file has changed.
	Changed bool
	// Reason, for UnusedCommands, is what went wrong with the first.
	Reason string
}

// GapKind is the stable name of a kind of gap.
type GapKind string

// The kinds of gap.
const (
	ObjectsWithoutDebugInfo GapKind = "no-debug-info"
	UnreadObjects           GapKind = "unread-objects"
	UndescribedCode         GapKind = "undescribed-code"
	UnseenCalls             GapKind = "unseen-calls"
	UnitsWithoutTypes       GapKind = "no-types"
	MergedUnits             GapKind = "merged"
	PredictedOffsets        GapKind = "predicted-offsets"
)

// linkTimeUnit is where GCC puts the code of link-time optimisation. It leaves the types
// with the real units, except on Windows.
const linkTimeUnit = "<artificial>"

// addGap completes a gap with the names of what lies in it, if anything does.
func (c *checker) addGap(gap Gap, names []string) {
	const examples = 3
	if len(names) == 0 {
		return
	}
	gap.Count = len(names)
	names = lists.Distinct(names)
	gap.Examples = names[:min(len(names), examples)]
	c.Coverage.Gaps = append(c.Coverage.Gaps, gap)
	if c.Strict {
		c.reportOn(string(gap.Kind), model.Site{}, compare.Error, gap)
	}
}

func (c *checker) measureCoverage(t *tracer) {
	var stripped, unread, bare, merged []string
	for _, a := range c.auditors {
		c.Coverage.Types += len(a.Program.Records)
		for _, u := range a.Program.Units {
			isLinkTime := u.Name == linkTimeUnit
			if u.Language == model.OtherLanguage || isLinkTime && !a.Program.Target.Windows() {
				continue
			}
			c.Coverage.Units++
			if !u.HasTypes && !u.IsRuntime() {
				bare = append(bare, c.unitName(u))
			} else if u.Merged || isLinkTime {
				merged = append(merged, cmp.Or(c.unitName(u), u.Input))
			}
		}
	}
	for _, object := range c.bareObjects() {
		if object.Format == "" {
			stripped = append(stripped, object.Path)
		} else {
			unread = append(unread, object.Path+" is "+object.Format)
		}
	}
	c.addGap(Gap{Kind: ObjectsWithoutDebugInfo}, stripped)
	c.addGap(Gap{Kind: UnreadObjects}, unread)
	c.measureCode()
	c.addGap(Gap{Kind: UnitsWithoutTypes}, bare)
	c.addGap(Gap{Kind: MergedUnits}, merged)
	c.addGap(Gap{Kind: UnseenCalls}, c.mayConflict)
	t.addSourceGaps()
}

// measureCode fails a binary in which only the toolchain's runtime has debug info. Where
// the project has some too, the rest is a gap.
func (c *checker) measureCode() {
	var missing []string
	for _, a := range c.auditors {
		hasOwnUnits := map[string]bool{}
		for _, u := range a.Program.Units {
			hasOwnUnits[u.Input] = hasOwnUnits[u.Input] || !u.IsRuntime()
		}
		for _, file := range a.Program.Files {
			if IsCompilerProbe(file.Path) {
				continue
			}
			c.Coverage.CodeBytes += file.Code.Described + file.Code.Undescribed
			c.Coverage.DescribedBytes += file.Code.Described
			if file.Code.Undescribed > 0 && !hasOwnUnits[file.Path] {
				c.reportOn(file.Path, model.Site{File: file.Path}, compare.Error, NoDebugInfo{OnlyRuntime: true})
			} else {
				missing = append(missing, file.Code.Missing...)
			}
		}
	}
	c.addGap(Gap{Kind: UndescribedCode}, missing)
}

// IsCompilerProbe reports whether a binary is one with which CMake or Meson has
// tried out the compiler.
func IsCompilerProbe(path string) bool {
	path = model.WithSlashes(path)
	return strings.Contains(path, "CMakeFiles/") || strings.Contains(path, "meson-private/")
}

// reportMissingDebugInfo fails each binary and static library of which nothing
// could be checked. A lone object may well be assembly, and is only a gap.
func (c *checker) reportMissingDebugInfo() {
	report := func(path, form string) {
		c.reportOn(path, model.Site{File: path}, compare.Error, NoDebugInfo{Form: form})
	}
	for _, binary := range c.StrippedBinaries {
		if !IsCompilerProbe(binary.Path) {
			report(binary.Path, "")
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
			report(object.Archive, object.Format)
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
