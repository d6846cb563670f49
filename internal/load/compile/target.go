package compile

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// way is a compiler, and the flags that may bring it to a target.
type way struct {
	compiler
	flags []string
	// freestanding is set if it sees no library's headers, only the compiler's own.
	freestanding bool
}

// biarchFlags let GCC for x86_64-linux reach other ABIs, which its headers serve too.
var biarchFlags = map[string]string{"i386-linux": "-m32", "x32-linux": "-mx32"}

// ways lists how the job may be done, the most faithful first. It looks beyond the
// usual compiler only if the user has named none.
func (j job) ways(ctx context.Context) (ways []way, err error) {
	usual, err := usualCompiler(ctx, j.language)
	if err != nil || j.Target == nil || j.Target == usual.target {
		return []way{{compiler: usual}}, err
	}
	if flag := biarchFlags[j.Target.Name]; flag != "" && usual.target == model.FindTarget("x86_64-linux") {
		ways = gccWays(usual, flag)
	}
	if usual.clang {
		return append(ways, j.clangWays(usual)...), nil
	}
	if usual.variable == "" {
		if name := crossGCC(j.Target); name != "" {
			ways = append(ways, gccWays(identify(ctx, name))...)
		}
		if name := firstInstalled(clangNames()); name != "" {
			ways = append(ways, j.clangWays(identify(ctx, name))...)
		}
	}
	if ways == nil {
		return nil, fmt.Errorf("%s does not compile for %s; name clang or a cross compiler in $%s", usual.command[0], j.Target.Name, cmp.Or(usual.variable, variables[j.language][0]))
	}
	return ways, nil
}

// gccWays allows for a target whose library is not installed.
func gccWays(gcc compiler, flags ...string) []way {
	return []way{{gcc, flags, false}, {gcc, append(slices.Clip(flags), "-ffreestanding"), true}}
}

// crossGCC returns a GCC that is installed under a triple of the target, or "".
func crossGCC(target *model.Target) string {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir) // a folder that cannot be read holds none
		for _, entry := range entries {
			triple, isGCC := strings.CutSuffix(strings.TrimSuffix(entry.Name(), ".exe"), "-gcc")
			if isGCC && model.FindTarget(triple) == target {
				return firstInstalled([]string{entry.Name()})
			}
		}
	}
	return ""
}

// clangWays keeps clang from this machine's headers, to which it would turn for most
// targets. They may well compile, and give int64_t or size_t another size.
func (j job) clangWays(clang compiler) (ways []way) {
	flags := []string{"--target=" + j.Target.Triple}
	if j.Target.ShortEnums && clang.variable == "" {
		flags = append(flags, "-fshort-enums") // as the target's usual compiler has them
	}
	hasSysroot := slices.ContainsFunc(slices.Concat(clang.command, j.Flags), func(flag string) bool {
		return strings.HasPrefix(flag, "--sysroot") || strings.HasPrefix(flag, "-isysroot")
	})
	sharesSDK := j.Target.System == "apple" && clang.target != nil && clang.target.System == "apple"
	if hasSysroot || sharesSDK || j.Target.Windows() {
		ways = append(ways, way{compiler: clang, flags: flags})
	}
	return append(ways, way{clang, slices.Concat(flags, []string{"-ffreestanding", "-nostdlibinc"}), true})
}

// standardHeaders are C++'s forms of the C headers that a compiler brings along, with the
// names that they put in std.
var standardHeaders = map[string][]string{
	"stddef": {"size_t", "ptrdiff_t", "max_align_t"},
	"limits": nil,
	"stdint": {
		"int8_t", "int16_t", "int32_t", "int64_t", "intptr_t", "intmax_t",
		"uint8_t", "uint16_t", "uint32_t", "uint64_t", "uintptr_t", "uintmax_t",
	},
}

func writeStandardHeaders(dir string) error {
	for header, names := range standardHeaders {
		text := "#pragma once\n#include <" + header + ".h>\n"
		for _, name := range names {
			text += "namespace std { using ::" + name + "; }\n"
		}
		if err := os.WriteFile(filepath.Join(dir, "c"+header), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}
