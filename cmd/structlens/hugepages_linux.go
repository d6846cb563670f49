package main

import (
	"math"
	"runtime"
	"runtime/debug"
	"syscall"
)

// preferHugePages asks for large pages under the first gigabyte of the heap. Judging
// types chases pointers, and on small pages much of that is spent in the TLB.
// The runtime has no such option, so this marks blocks and hands them back.
func preferHugePages() {
	var space syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &space) != nil || space.Cur != math.MaxUint64 {
		return // a limited address space is better spent on mapping the input
	}
	percent := debug.SetGCPercent(-1)
	// The runtime clears all of a block that starts in used memory, so none is large.
	for range 64 {
		_ = syscall.Madvise(make([]byte, 16<<20), syscall.MADV_HUGEPAGE) // only a hint
	}
	runtime.GC()
	debug.SetGCPercent(percent)
}
