package pdbread

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/structlens/structlens/model"
)

// object builds a .debug$T section from records, each a kind and its contents.
func object(records ...string) *Object {
	section := []byte{4, 0, 0, 0}
	for _, record := range records {
		section = append(le.AppendUint16(section, uint16(len(record))), record...)
	}
	return &Object{Types: section}
}

func intMember(offset byte, name string) string {
	return "\x0d\x15\x03\x00\x74\x00\x00\x00" + string([]byte{offset, 0}) + name + "\x00"
}

// Clang writes neither the records of Visual Studio 2019 nor, in a small class,
// a continued field list.
var newerStruct = object(
	"\x03\x12"+intMember(4, "b"),
	"\x03\x12"+intMember(0, "a")+"\x04\x14\x00\x00\x00\x10\x00\x00",
	"\x09\x16\x01\x00\x00\x00\x01\x10\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x08\x00Pair\x00",
)

func TestNewerRecordWithContinuedFieldList(t *testing.T) {
	result, err := newerStruct.Read(t.Context(), Options{Pointer: 8})
	if err != nil || len(result.Records) != 1 {
		t.Fatal(result, err)
	}
	r := result.Records[0]
	if r.Name != "Pair" || r.Layout.Size != 8 || !r.Layout.Packed || len(r.Decl.Members) != 2 || r.Layout.Members[1].Offset != 32 {
		t.Errorf("%+v", r)
	}
}

func TestAFieldListThatContinuesItselfIsRefused(t *testing.T) {
	looped := object(
		"\x03\x12\x04\x14\x00\x00\x00\x10\x00\x00",
		"\x05\x15\x01\x00\x00\x00\x00\x10\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x08\x00Loop\x00",
	)
	if result, err := looped.Read(t.Context(), Options{Pointer: 8}); err == nil || len(result.Records) != 0 {
		t.Error(result, err)
	}
}

func demoPDB(f *testing.F) []byte {
	data, err := os.ReadFile("../../fixtures/bin/demo-msvc.pdb")
	if err != nil {
		f.Fatal(err)
	}
	return data
}

func checkConsistent(t *testing.T, result *Result) {
	inconsistent := func(r *model.Record) bool {
		return len(r.Decl.Members) != len(r.Layout.Members) || len(r.Decl.Bases) != len(r.Layout.Bases) || r.Layout.Size < 0
	}
	if result != nil && slices.ContainsFunc(result.Records, inconsistent) {
		t.Error("a record is inconsistent")
	}
}

func FuzzPDB(f *testing.F) {
	f.Add(demoPDB(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		if pdb, err := Open(data); err == nil {
			result, _ := pdb.Read(t.Context(), Options{Pointer: 8})
			checkConsistent(t, result)
		}
	})
}

func FuzzTypeRecords(f *testing.F) {
	pdb, err := Open(demoPDB(f))
	if err != nil {
		f.Fatal(err)
	}
	types, err := pdb.container.stream(streamTypes)
	if err != nil {
		f.Fatal(err)
	}
	const headerSize = 56
	f.Add(append([]byte{4, 0, 0, 0}, types.slice(headerSize, math.MaxInt)...), []byte{})
	f.Add(newerStruct.Types, []byte{4, 0, 0, 0, 0xf1, 0, 0, 0, 0, 0, 0, 0})
	f.Fuzz(func(t *testing.T, types, symbols []byte) {
		result, _ := (&Object{Types: types, Symbols: [][]byte{symbols}}).Read(t.Context(), Options{Pointer: 8})
		checkConsistent(t, result)
	})
}
