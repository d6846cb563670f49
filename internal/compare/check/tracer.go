package check

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/compdb"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// tracer holds the packing of the binaries against their sources.
type tracer struct {
	*checker
	tree             *source.Tree
	entries          map[string][]*compdb.Entry // by main file
	declarations     map[string][]declaration   // by path, each by line
	declaringFolders []string
	// packedIn lists for each unit the project's records that need packing of their own.
	packedIn map[*model.Unit][]declaration
	unitSets map[*model.Record]map[*model.Unit]bool
	// readings has the best for each unit whose main file was found.
	readings map[*model.Unit]*reading
	settler
	leakFinder
	sourceGaps
}

// reading is one account of how a unit was compiled.
type reading struct {
	*build
	*source.Trace
	// exact is set if the trace comes from the compiler's preprocessor.
	exact bool
	// notUndone holds the directives whose undoing, by the binary's word, was passed over.
	notUndone map[source.Place]bool
	// rivalled is set if another account, with other packing, fits the binary as well.
	rivalled bool
	// flagValues are those that an unrecorded flag could have, once hidesFlag has looked.
	flagValues []int
}

// isComplete reports whether every header that the unit surely includes was read.
func (r *reading) isComplete() bool {
	return !r.Unfinished && r.fault == nil && !slices.ContainsFunc(r.Missing, func(m source.Missing) bool { return !m.Conditional })
}

func newTracer(c *checker) *tracer {
	t := &tracer{
		checker: c, entries: map[string][]*compdb.Entry{}, declarations: map[string][]declaration{},
		packedIn: map[*model.Unit][]declaration{}, unitSets: map[*model.Record]map[*model.Unit]bool{}, readings: map[*model.Unit]*reading{},
		settler: settler{hopeless: map[*model.Record]bool{}}, leakFinder: newLeakFinder(), sourceGaps: newSourceGaps(),
	}
	if c.Sources == nil {
		return t
	}
	tree := source.NewTree(c.Sources.FS, func(f *source.File, raw, text []byte) source.Match {
		return matchFile(f, raw, text, t.declarations[f.Path])
	})
	t.locator = &locator{Sources: c.Sources, tree: tree, prefixes: slices.Clone(c.Sources.PrefixMap)}
	for _, a := range c.auditors {
		for _, u := range a.Program.Units {
			if u.Language == model.OtherLanguage || u.Name == "" {
				continue
			}
			t.locator.learn(u.MainFile().Path())
			// The system's headers can convict a flag without the project's sources.
			if t.locator.exists(t.locator.moved(u.MainFile().Path())) || recordedPacking(u.Producer).Flag != "" {
				t.tree = tree
			}
		}
	}
	return t
}

// trace reports what the sources and the binaries show together.
func (t *tracer) trace() {
	if t.tree == nil {
		return
	}
	t.index()
	rivals := t.followAll()
	if t.Sources.Preprocess != nil {
		t.preprocessSuspects(slices.Concat(rivals...))
	}
	var best []*reading
	for _, readings := range rivals {
		r := t.settle(readings)
		t.readings[r.Unit] = r
		best = append(best, r)
	}
	for _, r := range best {
		t.findLeaks(r)
		t.noteGaps(r)
	}
	t.reportLeaks()
	t.checkOwnFiles(best)
}

func (t *tracer) index() {
	for i, entry := range t.Sources.Commands {
		file := t.locator.real(entry.File)
		t.entries[file] = append(t.entries[file], &t.Sources.Commands[i])
	}
	paths := map[model.Site]string{}
	for _, a := range t.auditors {
		for _, r := range a.Program.Records {
			for _, site := range r.Sites {
				file := model.Site{File: site.File, Dir: site.Dir}
				if paths[file] == "" {
					paths[file] = t.locator.real(file.Path())
				}
				t.declarations[paths[file]] = append(t.declarations[paths[file]], declaration{r, a, site})
			}
			t.indexIfPacked(a, r)
		}
	}
	folders := map[string]bool{}
	for file, declarations := range t.declarations {
		slices.SortStableFunc(declarations, func(a, b declaration) int { return cmp.Compare(a.site.Line, b.site.Line) })
		folders[path.Dir(file)] = true
	}
	t.declaringFolders = slices.Sorted(maps.Keys(folders))
}

func (t *tracer) indexIfPacked(a *compare.Auditor, r *model.Record) {
	if len(r.Sites) == 0 || !evidenceOf(a, r).itself || a.Type(r).System {
		return
	}
	for _, u := range r.Units.Sorted() {
		t.packedIn[u] = append(t.packedIn[u], declaration{r, a, r.Site()})
	}
}

// followAll returns the readings of each unit that has any.
func (t *tracer) followAll() [][]*reading {
	var units []build
	for _, a := range t.auditors {
		for _, u := range a.Program.Units {
			units = append(units, build{Unit: u, auditor: a})
		}
	}
	rivals := make([][]*reading, len(units))
	parallel.For(len(units), 1, func(i int) {
		for _, b := range t.buildsOf(units[i].auditor, units[i].Unit) {
			rivals[i] = append(rivals[i], &reading{build: b, Trace: t.tree.Follow(b.source, nil)})
		}
	})
	return slices.DeleteFunc(rivals, func(readings []*reading) bool { return readings == nil })
}

// isSuspect reports whether the compiler's preprocessor could show more than the follower.
func (t *tracer) isSuspect(r *reading) bool {
	return r.HasPacks || len(r.Openings) > 0 || !r.isComplete() || len(t.packedIn[r.Unit]) > 0 || r.packing.Flag != ""
}

// preprocessSuspects runs each command once, though a build folder has its unit in
// an object, a library and a program.
func (t *tracer) preprocessSuspects(readings []*reading) {
	var groups [][]*reading
	index := map[string]int{}
	for _, r := range readings {
		switch i, known := index[r.key()]; {
		case !t.isSuspect(r):
		case r.command == nil:
			r.unprocessed = errNoCommand
		case r.fault != nil:
		case known:
			groups[i] = append(groups[i], r)
		default:
			index[r.key()] = len(groups)
			groups = append(groups, []*reading{r})
		}
	}
	parallel.For(len(groups), 1, func(i int) {
		trace, err := t.preprocess(groups[i][0].build)
		for _, r := range groups[i] {
			r.unprocessed = err
			if err == nil {
				r.Trace, r.exact = trace, true
			}
		}
	})
}

func (t *tracer) preprocess(b *build) (*source.Trace, error) {
	text, err := t.Sources.Preprocess(b.command)
	if err != nil {
		return nil, err
	}
	trace := t.tree.FollowPreprocessed(b.source, text, func(name string) string { return compdb.Resolve(b.command.Dir, name) })
	if trace == nil {
		return nil, errors.New("its compiler prints no line markers with -E")
	}
	return trace, nil
}

// defines reports whether a unit is known to have a record's definition.
func (t *tracer) defines(u *model.Unit, r *model.Record) bool {
	set := t.unitSets[r]
	if set == nil {
		set = map[*model.Unit]bool{}
		for _, unit := range r.Units.Sorted() {
			set[unit] = true
		}
		t.unitSets[r] = set
	}
	return set[u]
}

// declaredIn returns the records of a reading's program that a span covers.
func (t *tracer) declaredIn(r *reading, span *source.Span) (covered []declaration) {
	if span.File.Match != source.Matches {
		return nil
	}
	inSpan := model.EqualRange(t.declarations[span.File.Path], func(d declaration) int { return span.Compare(d.site.Line) })
	for _, d := range inSpan {
		isAttributed := r.Attributes[source.Place{File: span.File, Line: d.site.Line}] != source.No
		if d.auditor == r.auditor && !isAttributed && !isInstantiation(d.Record, span.File.ClassAt(d.site.Line, model.BareName(d.Name))) {
			covered = append(covered, d)
		}
	}
	return covered
}
