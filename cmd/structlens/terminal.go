package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// terminalWidth returns the width of a terminal, and zero for anything else.
func terminalWidth(w io.Writer) int {
	const usual = 80
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return usual
}

const (
	progressDelay    = 300 * time.Millisecond
	progressInterval = 100 * time.Millisecond
)

// progress keeps one line of a terminal up to date during a long read.
type progress struct {
	out   io.Writer
	mutex sync.Mutex
	next  time.Time
	width int // of what is on the line
}

func (p *progress) update(done, total int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if now := time.Now(); now.After(p.next) {
		p.next = now.Add(progressInterval)
		p.width, _ = fmt.Fprintf(p.out, "\rreading debug info: %d of %d MB", done>>20, total>>20)
	}
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(p.out, "\r%*s\r", p.width, "")
	}
}
