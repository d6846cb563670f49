package main

import (
	"runtime"
)

// ballast is never touched, so it takes no memory; but it counts as live, and so
// puts off the first collections.
var ballast []byte

const ballastSize = 112 << 20

// collectLess suits the collector to a run in which most of what is allocated
// stays in use to the end.
func collectLess() {
	ballast = make([]byte, ballastSize)
}

// collectAfterReading frees the readers' tables and inflated sections, so that the
// command works in their place. A small input leaves too little to be worth the time.
func collectAfterReading() {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if ballast != nil && stats.HeapAlloc > 5*ballastSize/2 {
		runtime.GC()
	}
}

// collectAsUsual suits the collector to a stream, whose garbage must not pile up.
func collectAsUsual() {
	if ballast != nil {
		ballast = nil
		runtime.GC()
	}
}
