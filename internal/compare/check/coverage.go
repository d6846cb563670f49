package check

import (
	"fmt"
	"regexp"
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
	Kind     string
	Count    int
	Text     string
	Examples []string
	Remedy   string
}

func (g *Gap) String() string { return fmt.Sprintf("%s (%s); %s", g.Text, g.listed(), g.Remedy) }

func (g *Gap) listed() string {
	if g.Count > len(g.Examples) {
		return prose.Join(append(slices.Clone(g.Examples), fmt.Sprintf("%d more", g.Count-len(g.Examples))), "and")
	}
	return prose.Join(g.Examples, "and")
}

func (c *checker) addGap(kind string, names []string, noun, text, remedy string) {
	const examples = 3
	if len(names) == 0 {
		return
	}
	shown := distinct(slices.Clone(names))
	gap := Gap{kind, len(names), prose.Count(len(names), noun) + " " + text, shown[:min(len(shown), examples)], remedy}
	if c.Coverage.Gaps = append(c.Coverage.Gaps, gap); c.Strict {
		c.Findings = append(c.Findings, compare.Finding{Rule: CoverageGap, Type: kind, Message: gap.String()})
	}
}

func (c *checker) measureCoverage(t *tracer) {
	var bare, merged, declared, untraced, stale []string
	for _, a := range c.auditors {
		c.Coverage.Types += len(a.Program.Records)
		for _, u := range a.Program.Units {
			// GCC puts the code of link-time optimisation in a unit of its own, and
			// leaves the types with the real ones.
			if u.Language == model.OtherLanguage || u.Name == "<artificial>" {
				continue
			}
			if c.Coverage.Units++; !u.HasTypes && !isRuntime(u) {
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
	c.addGap("no-debug-info", c.bareObjects(), "object", "without debug info", "build with -g")
	c.addGap("no-types", bare, "unit", "with no types", "build with -g, not -g1 or -gline-tables-only")
	c.addGap("declared-only", declared, "type", "not verified in every unit, because some only declare it or one of its parts",
		defineAllClasses+", or "+t.sourceRemedy())
	c.addGap("merged", merged, "unit", "whose types were merged by type units, LTO or dsymutil, which can hide a conflict",
		"check objects that are built without -fdebug-types-section and -flto")
	c.addGap("no-sources", untraced, "packed type", "whose source was not at hand, so that a leak cannot be ruled out", "give --source-root or --prefix-map")
	c.addGap("stale-sources", stale, "source file", "changed since the build, and not used", "build again")
}

// mayHideALayout reports whether some unit could have its own idea of a class,
// unseen. Compilers leave out the definitions of classes with a vptr or a constructor.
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

const defineAllClasses = "build with -femit-class-debug-always (GCC) or -fstandalone-debug (clang)"

func (t *tracer) sourceRemedy() string {
	if t.firstMissing != "" {
		return "give -I for the headers that were not found, such as " + prose.Printable(t.firstMissing)
	}
	return "give the sources"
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
	paths := slices.DeleteFunc(slices.Clone(c.StrippedBinaries), IsCompilerProbe)
	read := map[string]bool{}
	for _, a := range c.auditors {
		for _, file := range a.Program.Files {
			archive, _ := splitMember(file.Path)
			read[archive] = true
		}
	}
	for _, object := range c.bareObjects() {
		if archive, _ := splitMember(object); archive != "" && !read[archive] {
			paths, read[archive] = append(paths, archive), true
		}
	}
	for _, path := range paths {
		c.Findings = append(c.Findings, compare.Finding{
			Rule: MissingDebugInfo, Type: path, Site: model.Site{File: path},
			Message: "it has no debug info, so nothing in it was checked; build it with -g, or give --debug-dir",
		})
	}
}

// bareObjects returns the objects without debug info, less the stubs in the
// import libraries of Windows, which never have any.
func (c *checker) bareObjects() []string {
	return slices.DeleteFunc(slices.Clone(c.StrippedObjects), func(object string) bool {
		archive, member := splitMember(strings.ToLower(object))
		return strings.HasSuffix(archive, ".dll.a") || strings.HasSuffix(member, ".dll") || strings.HasSuffix(member, ".exe")
	})
}

// memberName matches "libfoo.a(bar.o)", and "libfoo.a(bar.o)#2" for a second of that name.
var memberName = regexp.MustCompile(`^(.+)\(([^()]*)\)(#\d+)?$`)

// splitMember returns two empty strings for a file that is in no archive.
func splitMember(input string) (archive, member string) {
	if parts := memberName.FindStringSubmatch(input); parts != nil {
		return parts[1], parts[2]
	}
	return "", ""
}
