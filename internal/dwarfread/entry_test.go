package dwarfread

import (
	"context"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/model"
)

// compareReadings reads each entry of a unit both ways, and counts those that were read in place.
func compareReadings(t *testing.T, u *unit) (inPlace int) {
	var e entry
	for pos := u.root; pos < len(u.data); pos = e.next {
		if !u.decode(pos, &e) || e.bytes == nil {
			continue
		}
		inPlace++
		_, end := u.abbrevAt(pos)
		decoded := e
		u.decodeValues(&decoded, end)
		if e.next != decoded.next {
			t.Fatalf("the entry at %#x ends at %#x; want %#x", pos, e.next, decoded.next)
		}
		for s := range slotCount {
			if e.value(s) != decoded.value(s) || e.class(s) != decoded.class(s) {
				t.Errorf("slot %d of the entry at %#x holds %#x; want %#x", s, pos, e.value(s), decoded.value(s))
			}
		}
	}
	return inPlace
}

func TestValuesReadInPlaceAreThoseDecoded(t *testing.T) {
	scanner := NewScanner(context.Background(), Options{Target: model.FindTarget("x86_64-linux"), Symbols: true})
	w, s := scanner.workers[0], newSource(sectionsOf(t, oracle.Fixture("bin/demo")), 1)
	if err := s.loadTables(); err != nil {
		t.Fatal(err)
	}
	inPlace := 0
	w.eachCompileUnit(s, new(abbrevTable), func(u *unit, _ *entry) { inPlace += compareReadings(t, u) })
	if w.err != nil || inPlace < 50 {
		t.Errorf("%d entries were read in place; error %v", inPlace, w.err)
	}
}
