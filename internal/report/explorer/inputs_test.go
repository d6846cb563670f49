package explorer_test

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/internal/report/explorer"
	"github.com/structlens/structlens/model"
)

const listed = "#items .name"

var view = report.View{CacheLine: 64}

// input is what was loaded. A test may change its records until they are judged.
type input struct {
	report.Inputs
	auditors []*compare.Auditor
	sources  *check.Sources // for a check; may be nil
}

func read(t testing.TB, paths ...string) input {
	t.Helper()
	return readWith(t, load.Options{}, paths...)
}

func readWith(t testing.TB, options load.Options, paths ...string) input {
	t.Helper()
	result, err := load.Paths(t.Context(), paths, options)
	if err != nil {
		t.Fatal(err)
	}
	in := input{Inputs: report.Inputs{Paths: paths, Programs: result.Programs}}
	for _, program := range result.Programs {
		in.auditors = append(in.auditors, compare.NewAuditor(program))
	}
	return in
}

func demo(t testing.TB) input { return read(t, oracle.Fixture("bin/demo")) }

// compile reads an x86-64 object made of each C source. They are named a.c, b.c and so on.
func compile(t testing.TB, sources ...string) input {
	t.Helper()
	return read(t, build(t, ".c", sources...)...)
}

func build(t testing.TB, extension string, sources ...string) (objects []string) {
	t.Helper()
	dir := t.TempDir()
	for i, source := range sources {
		name := string(rune('a' + i))
		oracle.Write(t, dir, name+extension, source)
		oracle.Run(t, dir, "clang-19", "--target=x86_64-linux-gnu", "-g", "-fstandalone-debug", "-c", name+extension)
		objects = append(objects, filepath.Join(dir, name+".o"))
	}
	return objects
}

// large has a type of many cache lines, with the long names of a kernel, which a few
// moves make smaller.
func large(t testing.TB) input {
	t.Helper()
	var members strings.Builder
	for i := range 60 {
		fmt.Fprintf(&members, "struct inode *watched_inode_%d; int recently_used_cpu_%[1]d, wakeup_flip_count_%[1]d;\n", i)
	}
	return compile(t, `struct inode_operations { char a; long b; char c; } operations;
		struct inode { struct inode_operations *operations; long number; };
		typedef struct wrapper { char a; long b; char c; } inode_t;
		inode_t wrapper;
		struct task {
			long state;
			char exit_signal_is_pending;
			`+members.String()+`
			unsigned sched_contributes_to_load : 1, in_memory_stall : 1, migration_depth : 6;
			struct inode last_inode;
		} task;`)
}

func (in input) record(name string) *model.Record { return in.Programs[0].Named(name)[0] }

func (in input) audit(filter compare.Filter) *report.Audit {
	audit := &report.Audit{Inputs: in.Inputs, Types: in.auditors[0].Types(&filter), Filtered: filter.IsSet()}
	compare.Sort(audit.Types, compare.BySaving)
	return audit
}

func (in input) writeAudit(w io.Writer) error {
	return explorer.Audit(w, in.audit(compare.Filter{}), in.auditors, view)
}

func (in input) writeCheck(w io.Writer) error {
	return explorer.Check(w, &report.Check{Inputs: in.Inputs, Result: check.Run(in.auditors, check.Options{Sources: in.sources})}, in.auditors, view)
}

func writeDiff(older, newer input) func(io.Writer) error {
	return func(w io.Writer) error {
		result, err := diff.Builds(older.auditors, newer.auditors, &compare.Filter{})
		if err != nil {
			return err
		}
		return explorer.Diff(w, &report.Diff{Result: result}, older.auditors, newer.auditors, view)
	}
}
