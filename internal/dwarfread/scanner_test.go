package dwarfread

import (
	"context"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/structlens/structlens/model"
)

const (
	formString, formData1, formData8, formRef4, formIndirect = 0x08, 0x0b, 0x07, 0x13, 0x16
)

// The abbreviations of the hand-made units.
const (
	codeUnit = iota + 1
	codeInt
	codeStruct
	codeMember
	codeTypedef
	codeArray
	codeRange
	codeIndirectMember
)

var handMadeAbbrevs = []byte{
	codeUnit, byte(dwarf.TagCompileUnit), 1, byte(dwarf.AttrLanguage), formData1, 0, 0,
	codeInt, byte(dwarf.TagBaseType), 0, byte(dwarf.AttrName), formString, byte(dwarf.AttrByteSize), formData1, 0, 0,
	codeStruct, byte(dwarf.TagStructType), 1, byte(dwarf.AttrName), formString, byte(dwarf.AttrByteSize), formData1, 0, 0,
	codeMember, byte(dwarf.TagMember), 0, byte(dwarf.AttrName), formString, byte(dwarf.AttrType), formRef4, byte(dwarf.AttrDataMemberLoc), formData1, 0, 0,
	codeTypedef, byte(dwarf.TagTypedef), 0, byte(dwarf.AttrName), formString, byte(dwarf.AttrType), formRef4, 0, 0,
	codeArray, byte(dwarf.TagArrayType), 1, byte(dwarf.AttrType), formRef4, 0, 0,
	codeRange, byte(dwarf.TagSubrangeType), 0, byte(dwarf.AttrCount), formData8, 0, 0,
	codeIndirectMember, byte(dwarf.TagMember), 0, byte(dwarf.AttrName), formIndirect, byte(dwarf.AttrType), formIndirect, byte(dwarf.AttrDataMemberLoc), formIndirect, 0, 0,
	0,
}

// In a hand-made unit, "int" lies at intAt and the given entries start at bodyAt.
const intAt, bodyAt = 13, 19

func handMade(entries ...byte) []byte {
	unit := append([]byte{0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 8, codeUnit, 0x0c, codeInt, 'i', 'n', 't', 0, 4}, append(entries, 0)...)
	binary.LittleEndian.PutUint32(unit, uint32(len(unit)-4))
	return unit
}

func scan(file *File) ([]*model.Record, error) {
	s := NewScanner(context.Background(), Options{Target: model.FindTarget("x86_64-linux"), Symbols: true})
	_, err := s.Scan(file)
	return s.Finish().Records, err
}

func scanInfo(info []byte) ([]*model.Record, error) {
	return scan(&File{Info: Section{Data: info}, Abbrev: Section{Data: handMadeAbbrevs}})
}

var goodUnit = handMade(codeStruct, 's', 0, 8, codeIndirectMember, formString, 0x1b, 0, formRef4, intAt, 0, 0, 0, formData1, 4, 0)

func TestIndirectFormsAndControlCharacters(t *testing.T) {
	records, err := scanInfo(goodUnit)
	if err != nil || len(records) != 1 {
		t.Fatal(records, err)
	}
	if m, at := records[0].Decl.Members[0], records[0].Layout.Members[0].Offset; m.Name != `\x1b` || m.Type.Name != "int" || at != 32 {
		t.Errorf("%s %q at bit %d", m.Type, m.Name, at)
	}
}

func TestADamagedUnitIsNamedAndTheOthersAreKept(t *testing.T) {
	for want, unit := range map[string][]byte{
		"holds itself":            handMade(codeStruct, 'x', 0, 4, codeMember, 'm', 0, bodyAt, 0, 0, 0, 0, 0),
		"does not lead to a type": handMade(codeStruct, 'x', 0, 4, codeMember, 'm', 0, 2, 0, 0, 0, 0, 0),
		"or types nest deeper":    handMade(codeTypedef, 't', 0, bodyAt, 0, 0, 0, codeStruct, 'x', 0, 4, codeMember, 'm', 0, bodyAt, 0, 0, 0, 0, 0),
		"array is larger": handMade(codeArray, intAt, 0, 0, 0, codeRange, 0, 0, 0, 0, 0, 0, 0, 0x70, 0,
			codeStruct, 'x', 0, 4, codeMember, 'm', 0, bodyAt, 0, 0, 0, 0, 0),
		"unknown abbreviation 99": handMade(99),
		"entries nest deeper":     handMade([]byte(strings.Repeat(string([]byte{codeStruct, 0, 1}), model.MaxNesting+1))...),
	} {
		records, err := scanInfo(append(unit, goodUnit...))
		if err == nil || !strings.Contains(err.Error(), want) || len(records) != 1 || records[0].Name != "s" {
			t.Errorf("want %q and one record; got %v and %d", want, err, len(records))
		}
	}
}

// sectionsOf reads a linked ELF file.
func sectionsOf(t testing.TB, path string) *File {
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	section := func(name string) (s Section) {
		if found := file.Section(".debug_" + name); found != nil {
			s.Data, _ = found.Data()
		}
		return s
	}
	return &File{
		Info: section("info"), Abbrev: section("abbrev"), Str: section("str"), StrOffsets: section("str_offsets"),
		Line: section("line"), LineStr: section("line_str"),
	}
}

func FuzzScan(f *testing.F) {
	f.Add(goodUnit, handMadeAbbrevs, []byte{}, []byte{}, []byte{})
	for _, name := range []string{"demo", "demo-next"} {
		file := sectionsOf(f, "../../fixtures/bin/"+name)
		f.Add(file.Info.Data, file.Abbrev.Data, file.Str.Data, file.StrOffsets.Data, file.Line.Data)
	}
	f.Fuzz(func(t *testing.T, info, abbrev, str, offsets, line []byte) {
		records, _ := scan(&File{
			Info: Section{Data: info}, Abbrev: Section{Data: abbrev}, Str: Section{Data: str},
			StrOffsets: Section{Data: offsets}, Line: Section{Data: line}, LineStr: Section{Data: str},
		})
		for _, r := range records {
			if len(r.Decl.Members) != len(r.Layout.Members) || len(r.Decl.Bases) != len(r.Layout.Bases) || r.Layout.Size < 0 {
				t.Errorf("%s is inconsistent", r.Name)
			}
		}
	})
}
