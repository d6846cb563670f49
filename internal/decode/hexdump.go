package decode

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// HexDump returns the bytes that a dump lists: bare digits, or lines that start with an
// address, as xxd, hexdump -C, od -t x1, tcpdump, Wireshark and GDB write them.
func HexDump(text io.Reader) io.Reader {
	d := &dump{lines: bufio.NewScanner(transform.NewReader(text, unicode.BOMOverride(transform.Nop))), nextNumber: 1}
	d.lines.Split(d.split)
	return d
}

type dump struct {
	lines              *bufio.Scanner
	number, nextNumber int  // of the line
	begun, addressed   bool // as the first line with data tells

	last    []byte // the bytes of the last line
	repeats uint64 // how often those are still to be given
	starred bool   // a "*" stands for the lines up to the next address
	address string // of the last line
	radixes []int  // in which the addresses so far add up

	next, pending []byte
	err           error
}

// split cuts lines at any ending, and a very long one between two bytes.
func (d *dump) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	const longest = 4096
	d.number = d.nextNumber
	switch end := bytes.IndexAny(data, "\r\n"); {
	case end >= 0:
		if data[end] == '\n' {
			d.nextNumber++
		}
		return end + 1, data[:end], nil
	case atEOF && len(data) > 0:
		return len(data), data, nil
	case len(data) < longest:
		return 0, nil, nil
	}
	end := cmp.Or(bytes.LastIndexAny(data, separators)+1, len(data)&^1)
	return end, data[:end], nil
}

func (d *dump) Read(into []byte) (int, error) {
	for len(d.pending) == 0 {
		switch {
		case d.repeats > 0:
			d.pending = d.last
			d.repeats--
		case d.next != nil:
			d.pending, d.last, d.next = d.next, d.next, nil
		case d.err != nil:
			return 0, d.err
		default:
			d.err = d.scan()
		}
	}
	n := copy(into, d.pending)
	d.pending = d.pending[n:]
	return n, nil
}

func (d *dump) scan() error {
	if !d.lines.Scan() {
		if d.starred && d.lines.Err() == nil {
			return errors.New("the hex dump ends in a *, and does not say how many lines that stands for")
		}
		return cmp.Or(d.lines.Err(), io.EOF)
	}
	// Web pages keep their columns with spaces that do not break.
	line := strings.TrimSpace(strings.ReplaceAll(d.lines.Text(), "\u00a0", " "))
	if err := d.parse(line); err != nil {
		d.next, d.repeats = nil, 0
		return fmt.Errorf("line %d of the hex dump: %w", d.number, err)
	}
	return nil
}

func (d *dump) parse(line string) (err error) {
	if line == "" || line[0] == '#' || strings.HasPrefix(line, "unsigned ") { // as xxd -i writes
		return nil
	}
	if !d.begun {
		d.begun = true
		if d.addressed, err = startsWithAddress(line); err != nil {
			return err
		}
	}
	switch {
	case !d.addressed:
		d.next, err = bareBytes(line)
		return err
	case line == "*":
		d.starred = true
		return nil
	}
	address, rest := cutAddress(line)
	if err := d.moveTo(address); err != nil {
		return err
	}
	d.next, err = bytesBeforeText(rest)
	return err
}

// moveTo holds an address against the last one, so that no missing line goes unnoticed.
// od writes seven digits, in octal or decimal.
func (d *dump) moveTo(address string) error {
	previous, starred, length := d.address, d.starred, uint64(len(d.last))
	d.address, d.starred = address, false
	if previous == "" {
		d.radixes = []int{16}
		if len(address) == 7 {
			d.radixes = []int{8, 10, 16}
		}
		return nil
	}
	linesTo := func(radix int) uint64 {
		from, err := strconv.ParseUint(previous, radix, 64)
		to, otherErr := strconv.ParseUint(address, radix, 64)
		if err != nil || otherErr != nil || to <= from || length == 0 || (to-from)%length != 0 {
			return 0
		}
		return (to - from) / length
	}
	d.radixes = slices.DeleteFunc(d.radixes, func(radix int) bool { return linesTo(radix) == 0 || !starred && linesTo(radix) > 1 })
	if starred && len(d.radixes) > 1 {
		d.radixes = slices.DeleteFunc(d.radixes, func(radix int) bool { return radix == 16 })
	}
	switch {
	case len(d.radixes) == 0:
		return fmt.Errorf("the address %.20q does not follow the %d bytes at %s", address, length, previous)
	case starred && len(d.radixes) > 1:
		return errors.New("the addresses may be octal or decimal; run od with -v or -A x")
	}
	d.repeats = linesTo(d.radixes[0]) - 1
	return nil
}
