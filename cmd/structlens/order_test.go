package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

// rivalUnit defines, on the same lines as its siblings, types that are equal, types that
// differ in what moves no byte, and types that only some units complete.
const rivalUnit = `#line 1 "shared.h"
struct Hidden; struct Same { char c; long l; Hidden *hidden; } same%[1]d;
struct Own%[1]d { enum { value = %[2]d } e; } own%[1]d;
struct Signed { %[3]s int i; } sign%[1]d;
struct Holder { Signed held; Signed *linked; virtual void f%[2]d() {} } holder%[1]d;
typedef struct { Same same; } Alias%[2]d; Alias%[2]d alias%[1]d;
template <int N> struct Wrap { typedef long type; }; template <int N> using Unwrap = typename Wrap<N>::type;
Unwrap<1> a%[1]d; Unwrap<2> b%[1]d; Unwrap<3> c%[1]d; Unwrap<4> d%[1]d;
#if %[1]d %% 3 == 0
struct Hidden { char text[%[2]d]; } hidden%[1]d;
#endif
`

// expectSameBytes runs each command on shuffled inputs and various numbers of cores.
func expectSameBytes(t *testing.T, inputs []string) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random := rand.New(rand.NewPCG(1, 2))
	for _, command := range []string{"snapshot", "audit --format csv", "check --format sarif"} {
		var first []byte
		for round := range 12 {
			runtime.GOMAXPROCS(1 + round%6)
			random.Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
			var out, errors bytes.Buffer
			if run(slices.Concat(strings.Fields(command), inputs), &out, &errors) == statusFailure {
				t.Fatalf("%s: %s", command, &errors)
			}
			if round == 0 {
				first = out.Bytes()
			} else if !bytes.Equal(first, out.Bytes()) {
				t.Fatalf("%s %v on %d cores gives\n%s\nand not\n%s", command, inputs, 1+round%6, &out, first)
			}
		}
	}
}

func TestInputOrderAndCoresChangeNoByte(t *testing.T) {
	t.Run("fixtures", func(t *testing.T) {
		inputs, err := filepath.Glob(oracle.Fixture("bin/*"))
		if err != nil {
			t.Fatal(err)
		}
		expectSameBytes(t, inputs)
	})
	for _, compiler := range []string{"g++", "clang++-19 --target=x86_64-pc-windows-msvc -gcodeview"} {
		t.Run(compiler, func(t *testing.T) {
			dir := t.TempDir()
			command, objects := append(strings.Fields(compiler), "-g", "-c"), []string{}
			for i := range 12 {
				source := fmt.Sprintf(rivalUnit, i, []int{1, 70000}[i%2], []string{"signed", "unsigned"}[i/7])
				command = append(command, oracle.Write(t, dir, fmt.Sprintf("u%d.cpp", i), source))
				objects = append(objects, fmt.Sprintf("%s/u%d.o", dir, i))
			}
			oracle.Run(t, dir, command...)
			expectSameBytes(t, objects)
			expectSameBytes(t, []string{dir})
		})
	}
}
