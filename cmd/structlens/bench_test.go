package main

import (
	"io"
	"os"
	"strings"
	"testing"
)

// BenchmarkCommand runs the command line in STRUCTLENS_BENCH, for profiling:
//
//	STRUCTLENS_BENCH='audit /path/to/vmlinux' go test ./cmd/structlens -run - -bench . -cpuprofile cpu.prof
func BenchmarkCommand(b *testing.B) {
	arguments := strings.Fields(os.Getenv("STRUCTLENS_BENCH"))
	if len(arguments) == 0 {
		arguments = []string{"audit", "../../fixtures/bin/demo"}
	}
	collectLess()
	for b.Loop() {
		if status := run(arguments, io.Discard, os.Stderr); status == statusFailure {
			b.Fatal("the command failed")
		}
	}
}
