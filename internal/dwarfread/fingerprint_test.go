package dwarfread

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/model"
)

const everyKindOfType = `
typedef int Lowered __attribute__((aligned(2)));
typedef float Lanes __attribute__((vector_size(16)));
enum class Mode : unsigned char { off, on = 200 };
struct Base { virtual int f(long) const; virtual void g(int, ...) = 0; virtual ~Base(); };
struct Shared { short s; Shared(); Shared(const Shared &); };
namespace n { template <class T, int N> struct Box { T held[N][2]; }; }
class alignas(32) All : Base, protected virtual Shared {
	unsigned low : 3; int high : 7;
	alignas(16) char text[5];
	Lowered lowered; Lanes lanes; Mode mode, *modes;
	enum { minus = -1, plus } unnamed;
	union { bool flag; long double wide; };
	struct { float x; } *point;
	const All *next; int &reference; int Shared::*member; int (Base::*method)(long) const;
	void (__attribute__((ms_abi)) *call)(char *, Mode);
	_Complex double complex;
	n::Box<wchar_t, 3> box;
	void g(int, ...);
};
int Base::f(long) const { return 0; }
Shared::Shared() {}
void All::g(int, ...) {}
thread_local Mode variable;
`

func scanAll(files ...*File) (model.Harvest, bool) { return scanAllFor("x86_64-linux", files...) }

// scanAllFor scans files with one scanner, and reports whether all were sound.
func scanAllFor(target string, files ...*File) (model.Harvest, bool) {
	s := NewScanner(context.Background(), Options{Target: model.FindTarget(target), Symbols: true})
	for _, file := range files {
		if _, err := s.Scan(file); err != nil {
			return model.Harvest{}, false
		}
	}
	return s.Finish(), true
}

// swallowed names something that a scan of the changed file finds alone, but not
// after a scan of the original.
func swallowed(original, changed *File) (name string, isSound bool) {
	alone, isSound := scanAll(changed)
	if !isSound {
		return "", false
	}
	together, _ := scanAll(original, changed)
	var identity model.Identity
	for _, r := range alone.Records {
		if !slices.ContainsFunc(together.Records, func(kept *model.Record) bool { return identity.Equal(r, kept) }) {
			return "record " + r.Name, true
		}
	}
	for _, e := range alone.Entities {
		if !slices.ContainsFunc(together.Entities, func(kept *model.Entity) bool { return identity.EqualEntities(e, kept) }) {
			return e.Kind.String() + " " + e.Name, true
		}
	}
	return "", true
}

// checkFingerprints changes each byte of a binary's debug info in turn.
func checkFingerprints(t *testing.T, path string) {
	original, changed := sectionsOf(t, path), sectionsOf(t, path)
	sound := 0
	for name, data := range map[string][]byte{"info": changed.Info.Data, "abbrev": changed.Abbrev.Data, "str": changed.Str.Data} {
		for i := range data {
			for _, flip := range []byte{1, 8} {
				data[i] ^= flip
				lost, isSound := swallowed(original, changed)
				data[i] ^= flip
				if lost != "" {
					t.Errorf("with bit %#x of byte %#x of .debug_%s changed, the %s is taken for a copy", flip, i, name, lost)
				}
				if isSound {
					sound++
				}
			}
		}
	}
	if sound < len(changed.Info.Data)/2 {
		t.Errorf("only %d changes could be read", sound)
	}
}

// A copy with a known fingerprint is never built, so nothing later can tell that it differed.
func TestTheFingerprintCoversAllThatIdentityDoes(t *testing.T) {
	t.Run("demo", func(t *testing.T) { checkFingerprints(t, oracle.Fixture("bin/demo")) })
	for _, compiler := range []string{"g++", "clang++-19 -fstandalone-debug", "g++ -gdwarf-2"} {
		t.Run(compiler, func(t *testing.T) {
			dir := t.TempDir()
			source := oracle.Write(t, dir, "all.cpp", everyKindOfType)
			oracle.Run(t, dir, append(strings.Fields(compiler), "-w", "-g", "-fPIC", "-shared", "-o", "all.so", source)...)
			checkFingerprints(t, dir+"/all.so")
		})
	}
}

// linkRivals builds a library from two units, in which one line of source reads differently.
func linkRivals(t *testing.T, compiler, source, one, other string) *File {
	dir := t.TempDir()
	command := append(strings.Fields(compiler), "-g", "-fPIC", "-shared", "-nostdlib", "-o", "rivals.so")
	oracle.Write(t, dir, "shared.h", source)
	for name, rival := range map[string]string{"one": one, "other": other} {
		unit := "#define UNIT " + name + "\n#define RIVAL " + rival + "\n#include \"shared.h\"\n"
		command = append(command, oracle.Write(t, dir, name+".cpp", unit))
	}
	oracle.Run(t, dir, command...)
	return sectionsOf(t, dir+"/rivals.so")
}

// On ARM, GCC gives constructors and destructors a result.
func TestClassesThatArePassedDifferentlyStayApart(t *testing.T) {
	for target, compiler := range map[string]string{"x86_64-linux": "g++", "arm-none": "arm-none-eabi-g++"} {
		for _, member := range []string{"~S();", "S(const S &);"} {
			t.Run(target+" "+member, func(t *testing.T) {
				file := linkRivals(t, compiler, "struct S { int i; RIVAL };\nint UNIT(S *s) { return s->i; }", "S(int);", member)
				found, _ := scanAllFor(target, file)
				var identity model.Identity
				if len(found.Records) != 2 || identity.Equal(found.Records[0], found.Records[1]) {
					t.Errorf("%d records; want two that differ", len(found.Records))
				}
			})
		}
	}
}

func TestAFunctionIsNoCopyOfAVariable(t *testing.T) {
	source := "extern \"C\" int RIVAL;\nint UNIT() { return RIVAL + 1; }"
	found, _ := scanAll(linkRivals(t, "g++ -O2", source, "rival", "rival()"))
	for _, kind := range []model.EntityKind{model.Function, model.Variable} {
		if !slices.ContainsFunc(found.Entities, func(e *model.Entity) bool { return e.Name == "rival" && e.Kind == kind }) {
			t.Errorf("the %s is lost", kind)
		}
	}
}

// What GCC describes at link time may lack bases, so it cannot stand for a full description.
func TestAClassDescribedAtLinkTimeSwallowsNoOther(t *testing.T) {
	const source = "struct S { RIVAL }; S UNIT;"
	const members = "virtual void f() {} int i;"
	full, atLinkTime := linkRivals(t, "g++", source, members, members), new(File)
	*atLinkTime = *full
	atLinkTime.Str.Data = bytes.Clone(full.Str.Data)
	_, producer, _ := bytes.Cut(atLinkTime.Str.Data, []byte("GNU "))
	copy(producer, "GIMPLE 12.2 ")
	if lost, isSound := swallowed(atLinkTime, full); lost != "" || !isSound {
		t.Errorf("the %s is taken for a copy", lost)
	}
}
