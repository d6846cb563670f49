package model

import "testing"

func TestSystemHeadersAreToldFromAProjectsOwn(t *testing.T) {
	for file, want := range map[string]bool{
		"/usr/include/stdio.h":                                                    true,
		"minkernel/crts/ucrt/inc/corecrt_internal.h":                              true,
		"d:/os/src/onecore/internal/base/inc/a.h":                                 true,
		"/usr/aarch64-linux-gnu/include/stdio.h":                                  true,
		"/nix/store/0a1b-glibc-2.40-dev/include/bits/stat.h":                      true,
		"/opt/poky/sysroots/core2-64-poky-linux/usr/include/time.h":               true,
		"/w/tmp/work/core2/app/1.0/recipe-sysroot/usr/include/time.h":             true,
		"C:/msys64/ucrt64/include/winnt.h":                                        true,
		"/opt/arm-gnu-toolchain-13.2/arm-none-eabi/include/sys/reent.h":           true,
		"/opt/arm/aarch64-none-linux-gnu/libc/usr/include/stdio.h":                true,
		"/Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr/include/stdio.h": true,
		"../../externalapis/windows/10/sdk/inc/winnt.h":                           true,
		"d:/th.public.fre/internal/sdk/inc/ntxcapi_x.h":                           true,
		"D:/a/s/src/ExternalAPIs/WindowsSDKInc/c/Include/10.0.22621.0/um/winnt.h": true,
		"/home/ci/.xwin/splat/sdk/include/um/winnt.h":                             true,

		"/src/dronecore/api.h":                  false,
		"/src/adminkernel/api.h":                false,
		"/home/maxwin/acme/sdk/include/api.h":   false,
		"/src/acme_internal/sdk/inc/api.h":      false,
		"/home/me/acme.sdk/include/api.h":       false,
		"/home/me/acme/sdk/inc/api.h":           false,
		"/home/me/internal/acme/sdk/inc/api.h":  false,
		"/usr/src/my-app/include/api.h":         false,
		"/home/me/linuxwindow/sdk/api.h":        false,
		"/w/tmp/work/core2/app/1.0/git/inc/a.h": false,
	} {
		if IsSystemPath(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

func TestTheToolchainsUnitsAreToldFromAProjectsOwn(t *testing.T) {
	for _, c := range []struct {
		dir, name string
		want      bool
	}{
		{"./csu", "../sysdeps/x86_64/start.S", true},
		{"/usr/src/debug/glibc-2.38/csu", "abi-note.c", true},
		{"/usr/obj/amd64/lib/csu/amd64", "/usr/src/lib/csu/amd64/crt1_c.c", true},
		{"/build/arm-none-eabi/thumb/newlib", "../../src/newlib/libc/stdlib/exit.c", true},
		{"/build/runtimes", "/llvm/libcxx/src/string.cpp", true},

		{"/home/csu/app", "main.c", false},
		{"/home/csu", "main.c", false},
		{"/home/me/newlib", "api.c", false},
		{"/home/me/bindings/libcxx", "api.cpp", false},
	} {
		if u := (Unit{Dir: c.dir, Name: c.name}); u.IsRuntime() != c.want {
			t.Errorf("%s in %s: want %v", c.name, c.dir, c.want)
		}
	}
}
