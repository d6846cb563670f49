package check

import (
	"maps"
	"path"
	"slices"

	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/model"
)

// tracer holds the packing of the binaries against their sources.
type tracer struct {
	*checker
	commands     map[string]Command // by main file
	tree         *source.Tree
	declarations map[string][]declaration // by path, each by line
	// followed holds the units whose sources were all found and fresh.
	followed map[*model.Unit]bool
	found    int // units whose main file was found
	// judged holds the records whose packing the sources account for, rightly or not.
	judged map[*model.Record]bool
	stubs  map[string]*model.Record // for the classes that no input defines
	// contradicted holds the files that leak a value which the binary lacks.
	contradicted map[*source.File]bool
	firstMissing string // of the headers that were not found
}

func newTracer(c *checker) *tracer {
	t := &tracer{
		checker: c, declarations: map[string][]declaration{}, followed: map[*model.Unit]bool{},
		judged: map[*model.Record]bool{}, stubs: map[string]*model.Record{}, contradicted: map[*source.File]bool{},
	}
	if c.Sources == nil {
		return t
	}
	t.locator = &locator{Sources: c.Sources, prefixes: slices.Clone(c.Sources.PrefixMap)}
	anyFound := false
	for _, a := range c.auditors {
		for _, u := range a.Program.Units {
			if u.Language != model.OtherLanguage && u.Name != "" {
				t.locator.learn(mainFile(u))
				anyFound = anyFound || t.locator.exists(t.locator.path(mainFile(u)))
			}
		}
	}
	if !anyFound {
		return t
	}
	t.commands = t.locator.commands()
	paths := map[model.Site]string{}
	for _, a := range c.auditors {
		for _, r := range a.Program.Records {
			for _, site := range r.Sites {
				file := model.Site{File: site.File, Dir: site.Dir}
				if paths[file] == "" {
					paths[file] = t.locator.path(file.Path())
				}
				t.declarations[paths[file]] = append(t.declarations[paths[file]], declaration{r, site})
			}
		}
	}
	t.tree = source.NewTree(c.Sources.FS, func(f *source.File, contents []byte) bool { return isStale(f, contents, t.declarations[f.Path]) })
	return t
}

func mainFile(u *model.Unit) string { return model.Site{File: u.Name, Dir: u.Dir}.Path() }

// sourceUnit returns nil if the unit's main file is not at hand.
func (t *tracer) sourceUnit(u *model.Unit, target *model.Target) *source.Unit {
	if u.Language == model.OtherLanguage || u.Name == "" {
		return nil
	}
	main := t.tree.File(t.locator.path(mainFile(u)))
	if main == nil {
		return nil
	}
	command := t.commands[main.Path]
	gcc, microsoft := u.Producer.Compiler == model.GCC, target.Microsoft()
	unit := &source.Unit{
		Main: main, IncludePath: slices.Concat(command.IncludePath, t.Sources.IncludePath), GCC: gcc,
		Macros: map[string]bool{
			"__cplusplus": u.Language == model.CPlusPlus, "_MSC_VER": microsoft, "__GNUC__": !microsoft,
			"__clang__": u.Producer.Compiler == model.Clang, "_WIN32": target.Windows(), "__MINGW32__": target.System == "mingw",
			"__APPLE__": target.System == "apple",
		},
	}
	if u.Producer.Compiler == model.OtherCompiler {
		unit.Macros = map[string]bool{}
	}
	maps.Copy(unit.Macros, command.Macros)
	for _, folder := range slices.Concat(u.Folders, []string{u.Dir, path.Dir(mainFile(u))}) {
		unit.Folders = append(unit.Folders, t.locator.path(model.Site{File: folder, Dir: u.Dir}.Path()))
	}
	if len(u.Folders) == 0 { // a PDB or a snapshot: take those that declare anything
		for file := range t.declarations {
			unit.Folders = append(unit.Folders, path.Dir(file))
		}
		slices.Sort(unit.Folders)
		unit.Folders = slices.Compact(unit.Folders)
	}
	for _, forced := range command.Forced {
		if f := t.tree.File(forced); f != nil {
			unit.Forced = append(unit.Forced, f)
		}
	}
	return unit
}
