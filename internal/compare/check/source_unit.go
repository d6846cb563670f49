package check

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/compdb"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// build is one way in which a unit may have been compiled.
type build struct {
	*model.Unit
	auditor *compare.Auditor
	source  *source.Unit
	command *compdb.Command // nil if the database has none
	packing compdb.Packing
	// fault tells why the command could not be read, and unprocessed why it could not be run.
	fault, unprocessed error
}

// key is equal for two builds that preprocess alike.
func (b *build) key() string {
	if b.command == nil {
		return ""
	}
	return strings.Join(append(b.command.PreprocessArguments(), b.command.Compiler, b.command.Dir), "\x00")
}

var errNoCommand = errors.New("the compilation database has no entry for it")

// buildsOf returns none if the unit's main file is not at hand, and several if the
// database has entries for that file which the debug info cannot tell apart.
func (t *tracer) buildsOf(a *compare.Auditor, u *model.Unit) (builds []*build) {
	if u.Language == model.OtherLanguage || u.Name == "" {
		return nil
	}
	main := t.tree.File(t.locator.path(u.MainFile().Path()))
	if main == nil {
		return nil
	}
	var setups []compdb.Setup
	for _, entry := range t.entries[main.Path] {
		command, err := entry.Expand(compdb.Host{Locate: t.locator.moved, Read: t.tree.Text})
		builds = append(builds, &build{Unit: u, auditor: a, command: command, fault: err})
		setups = append(setups, command.Setup())
	}
	if builds == nil {
		builds, setups = []*build{{Unit: u, auditor: a}}, []compdb.Setup{{}}
	}
	closeness := map[*build]int{}
	best := 0
	for i, b := range builds {
		t.prepare(b, main, &setups[i])
		closeness[b] = t.closeness(b, setups[i].Output)
		best = max(best, closeness[b])
	}
	builds = slices.DeleteFunc(builds, func(b *build) bool { return closeness[b] < best })
	return lists.DistinctBy(builds, (*build).key)
}

// closeness tells how well a command agrees with what is known of a unit: the folder in
// which it was compiled, and the object that holds it.
func (t *tracer) closeness(b *build, output string) (points int) {
	if b.command == nil {
		return 0
	}
	if t.tree.Real(b.command.Dir) == t.locator.real(b.Dir) {
		points++
	}
	if output == compdb.Resolve(t.Sources.WorkingDir, b.Input) {
		points += 4
	} else if strings.HasSuffix(b.Input, "("+path.Base(output)+")") {
		points += 2
	}
	return points
}

func (t *tracer) prepare(b *build, main *source.File, setup *compdb.Setup) {
	target := b.auditor.Program.Target
	b.packing = cmp.Or(recordedPacking(b.Producer), setup.Packing)
	b.source = &source.Unit{
		Main: main, MainDir: path.Dir(t.locator.path(b.Unit.MainFile().Path())),
		Prelude: source.Prelude(append(compilerMacros(b.Unit, target), setup.Macros...)), Forced: setup.Forced,
		Commanded: b.command != nil, GCC: b.Producer.Compiler == model.GCC, Apple: target.System == "apple",
		Search: source.Search{
			Dir: t.locator.path(b.Dir), Quoted: setup.Quoted, Angled: slices.Concat(setup.Angled, t.Sources.IncludePath),
			Guesses: t.guessFolders(b.Unit, target), Includers: target.Microsoft(),
		},
	}
	if b.command != nil {
		b.source.Dir = b.command.Dir
	}
}

// guessFolders puts the project's folders first. The system's follow from the top down,
// as <time.h> is not bits/time.h.
func (t *tracer) guessFolders(u *model.Unit, target *model.Target) []string {
	var folders, own, system []string
	for _, folder := range slices.Concat(u.Folders, []string{".", path.Dir(u.Name)}) {
		folders = append(folders, t.locator.path(model.Site{File: folder, Dir: u.Dir}.Path()))
	}
	if len(u.Folders) == 0 { // a PDB or a snapshot
		folders = append(folders, t.declaringFolders...)
	}
	for _, folder := range folders {
		if !model.IsSystemPath(folder + "/") {
			own = append(own, folder)
		}
		for ; model.IsSystemPath(folder+"/") && strings.Contains(strings.ToLower(folder), "/include"); folder = path.Dir(folder) {
			system = append(system, folder)
		}
	}
	slices.SortStableFunc(system, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	if target.System == "linux" {
		system = append(system, "/usr/local/include", "/usr/include")
	}
	return lists.Distinct(append(own, system...))
}

// recordedPacking returns the option that the debug info records, as GCC's does.
func recordedPacking(p *model.Producer) (packing compdb.Packing) {
	if p == nil {
		return packing
	}
	for _, flag := range p.Flags {
		if value, ok := strings.CutPrefix(flag, "-fpack-struct"); ok {
			n, _ := strconv.Atoi(strings.TrimPrefix(value, "=")) // without a number it packs to 1
			packing = compdb.Packing{Flag: flag, Value: model.Bytes(max(n, 1))}
		} else if flag == "-fno-pack-struct" {
			packing = compdb.Packing{}
		}
	}
	return packing
}
