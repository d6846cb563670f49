package dwarfread

import (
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

// scanAll scans files with one scanner, and reports whether all were sound.
func scanAll(files ...*File) (model.Harvest, bool) {
	s := NewScanner(context.Background(), Options{Target: model.FindTarget("x86_64-linux"), Symbols: true})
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
