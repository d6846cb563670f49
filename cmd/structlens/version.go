package main

import (
	"cmp"
	"runtime/debug"
)

// commit is set by the Makefile.
var commit string

// version tells the commit, from the Makefile or from what go install recorded.
func version() string {
	var recorded string
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		recorded = info.Main.Version
	}
	return cmp.Or(commit, recorded, "unknown")
}
