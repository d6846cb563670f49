package pdbread

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// scatter stores data in blocks of 16 bytes, some in a row and some not.
func scatter(random *rand.Rand, data []byte) stream {
	const shift = 4
	count := len(data)>>shift + 1
	s := stream{file: make([]byte, 2*count<<shift), size: len(data), blockShift: shift}
	for i := range count {
		place := i + count*random.IntN(2)
		s.blocks = le.AppendUint32(s.blocks, uint32(place))
		copy(s.file[place<<shift:][:1<<shift], data[i<<shift:])
	}
	return s
}

func TestRecordsThatStraddleScatteredBlocksAreReadWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var data []byte
	var written [][]byte
	for kind := range uint16(500) {
		contents := make([]byte, random.IntN(70))
		for i := range contents {
			contents[i] = byte(random.Uint32())
		}
		data = append(le.AppendUint16(le.AppendUint16(data, uint16(len(contents)+2)), kind), contents...)
		written = append(written, contents)
	}
	table, ok := indexRecords(scatter(random, data), 0, 0)
	if !ok || len(table.starts) != len(written) {
		t.Fatalf("%d records, whole: %v", len(table.starts), ok)
	}
	for i, want := range written {
		if kind, c := table.record(firstIndex + typeIndex(i)); int(kind) != i || c.bad || !bytes.Equal(c.rest, want) {
			t.Fatalf("record %d is of kind %d and holds %x, not %x", i, kind, c.rest, want)
		}
	}
	if _, ok := indexRecords(scatter(random, data[:len(data)-1]), 0, 0); ok {
		t.Error("a record that is cut short passes")
	}
}
