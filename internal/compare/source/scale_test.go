package source

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"
)

// stepsFor follows a unit with some headers, each of which includes five earlier ones.
func stepsFor(guard string, headers int) int {
	random, files := rand.New(rand.NewPCG(1, 2)), fstest.MapFS{}
	var main strings.Builder
	for i := range headers {
		body := "#pragma pack(push, 1)\nstruct s { char c; };\n#pragma pack(pop)\n"
		for range min(i, 5) {
			body += fmt.Sprintf("#include \"h%d.h\"\n", random.IntN(i))
		}
		files[fmt.Sprintf("h%d.h", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, guard, i, body)}
		fmt.Fprintf(&main, "#include \"h%d.h\"\n", i)
	}
	files["main.c"] = &fstest.MapFile{Data: []byte(main.String())}
	tree := NewTree(files, neverStale)
	f := tree.newFollower(&Unit{Main: tree.File("/main.c")})
	f.finish(f.Main.events)
	return f.steps
}

func TestTenTimesTheHeadersTakeTenTimesTheSteps(t *testing.T) {
	for _, guard := range []string{
		"#ifndef H%d\n#define H%[1]d\n%s#endif\n",
		"#if !defined(H%d) && !defined(NO_H%[1]d)\n#define H%[1]d\n%s#endif\n",
		"#if !defined(H%d) || defined(AGAIN)\n#define H%[1]d\n%s#endif\n",
		"#if H%d + 0 == 0\n#define H%[1]d 1\n%s#endif\n",
	} {
		if few, many := stepsFor(guard, 100), stepsFor(guard, 1000); few < 100 || many > 11*few {
			t.Errorf("%q: %d steps, and then %d", guard, few, many)
		}
	}
}
