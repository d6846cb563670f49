package model

import (
	"path"
	"slices"
	"strings"
)

// systemPaths are where systems and toolchains keep their headers, and where their
// runtimes were built. A star stands for any text, and any text may follow.
var systemPaths = splitAtStars(
	"/usr/include/", "/usr/lib/", "/usr/lib64/", "*/include/c++/", "*/lib/gcc/", "*/lib/gcc-cross/", "*/lib/clang/", "*<built-in>",
	// Cross compilers, Arm's toolchain, Keil and IAR.
	"/usr/*-linux-*/include/", "/usr/*-elf/include/", "*-none-eabi/include/", "*-none-elf/include/", "*-unknown-elf/include/",
	"*/libc/usr/include/", "*/arm/armcc/include/", "*/arm/armclang/include/", "*/iar systems/",
	// Yocto, Buildroot, conda and Android; Nix and Guix.
	"*sysroot*/usr/include/", "/nix/store/*/include/", "/gnu/store/*/include/",
	// Apple.
	"*.sdk/usr/include/", "*.sdk/system/", "*.xctoolchain/",
	// MinGW and MSYS2.
	"/usr/share/mingw", "*/mingw-w64-crt/", "*/mingw-w64-headers/", "*mingw32/include/", "*mingw64/include/",
	"*/ucrt64/include/", "*/clang32/include/", "*/clang64/include/", "*/clangarm64/include/", "*/msys64/usr/include/", "*/cygwin64/usr/include/",
	// Microsoft's SDK and compiler, as its installer and xwin lay them out.
	"*/windows kits/", "*/microsoft visual studio", "*/microsoft sdks/", "*/vc/tools/msvc/", "*/include/10.0.*/um/", "*/include/10.0.*/shared/",
	"*/include/10.0.*/ucrt/", "*xwin*/crt/include/", "*xwin*/sdk/include/um/", "*xwin*/sdk/include/shared/", "*xwin*/sdk/include/ucrt/",
	"*xwin*/sdk/include/winrt/", "*xwin*/sdk/include/cppwinrt/", "*(compiler internal)",
	// The machines on which Microsoft builds its runtimes.
	"*/vctools/", "*.public.*/sdk/inc/", "*/priv_sdk/inc/", "*/os/public/*fre/", "*/intermediate/crt/",
	// These folders of theirs may also start a relative path.
	"minkernel/", "onecore/", "externalapis/windows", "internal/sdk/inc/",
	"*/minkernel/", "*/onecore/", "*/externalapis/windows", "*/internal/sdk/inc/",
)

func splitAtStars(patterns ...string) (pieces [][]string) {
	for _, pattern := range patterns {
		pieces = append(pieces, strings.Split(pattern, "*"))
	}
	return pieces
}

// IsSystemPath reports whether a file belongs to the system, its SDK, or the
// compiler and its runtime.
func IsSystemPath(file string) bool {
	file = strings.ToLower(file)
	return slices.ContainsFunc(systemPaths, func(pieces []string) bool {
		rest, found := strings.CutPrefix(file, pieces[0])
		for i := 1; found && i < len(pieces); i++ {
			_, rest, found = strings.Cut(rest, pieces[i])
		}
		return found
	})
}

// runtimeSources mark the source files of the compilers' own libraries, and of the C
// libraries' startup code. A mark is long where a user's folder may have the short name.
var runtimeSources = []string{
	"/libstdc++-v3/", "/libgcc/", "/libcxx/src/", "/libcxxabi/src/", "/compiler-rt/", "/mingw-w64-libraries/", "/winpthreads/",
	"/newlib/libc/", "/newlib/libm/", "/libgloss/", "/lib/csu/", "/crt/crt1.c", "/crt/Scrt1.c", "/crt/rcrt1.c",
}

// glibcStartup are the units that glibc builds in its folder csu, and adds to every program.
var glibcStartup = []string{"start.S", "crti.S", "crtn.S", "init.c", "abi-note.c", "abi-note.S", "elf-init.c", "static-reloc.c", "gmon-start.c"}

// IsRuntime reports whether a unit is the toolchain's own, which the linker has added.
func (u *Unit) IsRuntime() bool {
	anywhere := "/" + u.Dir + "/" + u.Name // glibc builds "../sysdeps/start.S" in csu
	has := func(mark string) bool { return strings.Contains(anywhere, mark) }
	isStartup := has("/csu/") && slices.Contains(glibcStartup, path.Base(u.Name))
	return isStartup || IsSystemPath(u.MainFile().Path()) || slices.ContainsFunc(runtimeSources, has)
}
