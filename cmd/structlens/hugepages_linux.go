package main

import (
	"math"
	"runtime"
	"syscall"
)

// preferHugePages asks for large pages under the first part of the heap. Judging
// types chases pointers, and on small pages much of that is spent in the TLB.
// The runtime has no such option, so this marks a block and hands it back.
func preferHugePages() {
	const size = 1 << 30
	var space syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &space) != nil || space.Cur != math.MaxUint64 {
		return // a limited address space is better spent on mapping the input
	}
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // only a hint
	runtime.GC()
}
