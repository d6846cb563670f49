package main

import (
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory; but it counts as live, and so
// puts off the first collections.
var ballast []byte

const ballastSize = 56 << 20

// collectLess suits the collector to a run in which most of what is allocated
// stays in use to the end.
func collectLess() {
	ballast = make([]byte, ballastSize)
	debug.SetGCPercent(200)
}

// collectAfterReading frees the readers' tables and inflated sections, so that the
// command works in their place. A small input leaves too little to be worth the time.
func collectAfterReading() {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if ballast != nil && stats.HeapAlloc > 4*ballastSize {
		go runtime.GC() // linking leaves a core free
	}
}

// collectAsUsual suits the collector to a stream, whose garbage must not pile up.
func collectAsUsual() {
	if ballast != nil {
		ballast = nil
		debug.SetGCPercent(100)
		runtime.GC()
	}
}
