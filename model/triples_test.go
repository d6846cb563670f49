package model_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/model"
)

// probe has a record for each point on which targets differ.
const probe = `
template<class T> struct After { char c; T t; };
typedef char Vector __attribute__((vector_size(64)));
template<int N> struct Bytes { char c[N]; };
enum Enum { One };
struct Scalars {
	After<bool> a; After<short> b; After<int> c; After<long> d; After<long long> e; After<float> f; After<double> g;
	After<long double> h; After<void *> i; After<Enum> j; After<Vector> k; After<void (Bytes<1>::*)()> l;
	After<_Atomic(Bytes<3>)> m; After<_Atomic(Bytes<7>)> n; After<_Atomic(Bytes<15>)> o;
};
struct Zero { char a; int : 0; char b; };
struct Unnamed { char a; int : 3; };
struct Mixed { char a : 3; int b : 3; };
struct Hidden { private: int a; char b; };
struct Defaulted { Defaulted() = default; int a; char b; };
struct Provided { Provided(int); Provided() = default; int a; char b; };
template<class T> struct Tail : T { char c; };
struct Tails { Tail<Hidden> a; Tail<Defaulted> b; Tail<Provided> c; };
struct __attribute__((packed)) Packed { char c; Provided p; };
int sizes = sizeof(Scalars) + sizeof(Zero) + sizeof(Unnamed) + sizeof(Mixed) + sizeof(Tails) + sizeof(Packed);
`

// factsOf asserts what a row says that no generated record shows.
func factsOf(t *model.Target) string {
	digits := map[model.FloatFormat]int{model.X87: 64, model.DoubleDouble: 106}[t.LongDoubleFormat]
	if digits == 0 {
		digits = map[model.Bytes]int{4: 24, 8: 53, 16: 113}[t.LongDouble]
	}
	return fmt.Sprintf(`
static_assert(sizeof(wchar_t) == %d && __LDBL_MANT_DIG__ == %d && (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) == %t, "");
#if defined __SIZEOF_INT128__ != %t
#error __int128
#endif
`, t.WChar, digits, t.BigEndian, t.Int128)
}

func layoutsUnder(t *testing.T, triple string, target *model.Target) string {
	dir := t.TempDir()
	oracle.Write(t, dir, "probe.cpp", probe+factsOf(target))
	command := []string{"clang-19", "--target=" + triple, "-w", "-fsyntax-only", "-Xclang", "-fdump-record-layouts", "probe.cpp"}
	if arch, _, _ := strings.Cut(triple, "-"); target.System == "none" && slices.Contains([]string{"arm", "armeb", "thumb", "thumbeb"}, arch) {
		command = append(command, "-mcpu=cortex-m3")
	}
	return string(oracle.Run(t, dir, command...))
}

// TestWideRecords holds each row against its usual triple. Here each other spelling
// must give the same layouts as that. They take a minute, so only CI=true tries them all.
func TestEveryTripleHasItsRowsRules(t *testing.T) {
	var usual sync.Map
	for i, triple := range model.SpelledTriples() {
		const sampled = 11
		if i%sampled != 0 && os.Getenv("CI") != "true" {
			continue
		}
		target := model.FindTarget(triple)
		if target == nil || target.Arch == "xtensa" { // clang 19 does not have it
			continue
		}
		t.Run(triple, func(t *testing.T) {
			t.Parallel()
			want, known := usual.Load(target.Rules())
			if !known {
				want = layoutsUnder(t, target.Rules().Triple, target)
				usual.Store(target.Rules(), want)
			}
			if got := layoutsUnder(t, triple, target); got != want || !strings.Contains(got, "struct Packed") {
				t.Errorf("it is taken for %s, which lays records out otherwise", target.Name)
			}
		})
	}
}

func TestEveryTargetIsFoundByItsNameAndItsTriple(t *testing.T) {
	for _, target := range model.AllTargets() {
		if model.FindTarget(target.Name) != target || model.FindTarget(target.Triple) != target {
			t.Errorf("%s has the triple %q", target.Name, target.Triple)
		}
	}
}

func TestTriplesAsToolchainsWriteThem(t *testing.T) {
	for triple, want := range map[string]string{
		"x86_64-pc-linux-gnu": "x86_64-linux", "x86_64-redhat-linux": "x86_64-linux", "AMD64-Linux": "x86_64-linux",
		"x86_64-alpine-linux-musl": "x86_64-musl", "x86_64-unknown-freebsd14.1": "x86_64-freebsd",
		"aarch64-none-linux-gnu": "aarch64-linux", "aarch64-linux-android21": "aarch64-android", "armv7a-linux-androideabi24": "arm-android",
		"arm-poky-linux-gnueabi": "arm-linux", "armv7-linux": "arm-linux", "arm-none-eabi": "arm-none", "arm-zephyr-eabi": "arm-none",
		"thumbv8m.main-none-eabihf": "arm-none", "thumbv8m.base-none-eabi": "armv6m-none", "armv7r-none-eabihf": "armv7-none",
		"riscv32imac-unknown-none-elf": "riscv32-none", "riscv32-esp-elf": "riscv32-none", "riscv64gc-unknown-linux-gnu": "riscv64-linux",
		"xtensa-esp32s3-elf": "xtensa-none", "xtensa-esp32-espidf": "xtensa-none", "mipsel-openwrt-linux-musl": "mipsel-musl",
		"arm64-apple-macosx14.0.0": "aarch64-apple", "arm64-apple-ios17.0-simulator": "aarch64-apple", "arm64-macos": "aarch64-apple",
		"x86_64-w64-mingw32": "x86_64-mingw", "x86_64-pc-windows-msvc19.33.0": "x86_64-msvc", "x64-windows": "x86_64-msvc",
		"x86_64-pc-cygwin": "x86_64-cygwin", "wasm32-unknown-emscripten": "wasm32-emscripten", "avr-unknown-unknown": "avr-none",
	} {
		if got := model.FindTarget(triple); got == nil || got.Name != want {
			t.Errorf("%s: got %v, want %s", triple, got, want)
		}
	}
}

func TestATripleNearARowIsRefused(t *testing.T) {
	for _, triple := range []string{
		"", "x86_64", "aarch64-linux-gnu_ilp32", "arm64_32-apple-watchos", "armv7-apple-ios", "arm64ec-pc-windows-msvc", "thumbv7-pc-windows-msvc",
		"x86_64-pc-windows-itanium", "x86_64-windows-elf", "x86_64-unknown-uefi", "i386-pc-elfiamcu", "x86_64-scei-ps4", "arm-linux-gnu",
		"thumbv7m-linux-gnueabi", "thumbv7m-apple-none-eabi", "powerpc-linux-gnuspe", "powerpc64-ibm-aix", "mips64-unknown-freebsd",
		"riscv32be-unknown-elf", "s390x-ibm-zos", "wasm64-unknown-unknown", "x86_64-haiku-elf",
	} {
		if got := model.FindTarget(triple); got != nil {
			t.Errorf("%q is taken for %s", triple, got.Name)
		}
	}
}
