package dwarfread

import (
	"context"
	"crypto/md5" //nolint:gosec // DWARF 5 names this checksum
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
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
	codeEnum
	codeMethod
	codeParameter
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
	codeEnum, byte(dwarf.TagEnumerationType), 1, byte(dwarf.AttrName), formString, byte(dwarf.AttrByteSize), formData1, 0, 0,
	codeMethod, byte(dwarf.TagSubprogram), 1, byte(dwarf.AttrName), formString, 0, 0,
	codeParameter, byte(dwarf.TagFormalParameter), 0, byte(dwarf.AttrType), formRef4, 0, 0,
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

// The entries are in the form that rustc gives to "impl e { fn f(self) {} }".
func TestAnEnumMayHaveMethodsThatTakeIt(t *testing.T) {
	records, err := scanInfo(handMade(
		codeEnum, 'e', 0, 1, codeMethod, 'f', 0, codeParameter, bodyAt, 0, 0, 0, 0, 0,
		codeStruct, 's', 0, 1, codeMember, 'm', 0, bodyAt, 0, 0, 0, 0, 0))
	if err != nil || len(records) != 1 || records[0].Decl.Members[0].Type.Kind != model.KindEnum {
		t.Error(records, err)
	}
}

func TestACStructIsLocalAtAnyDepthInAFunction(t *testing.T) {
	nest := []byte{codeStruct, 'a', 0, 1, codeStruct, 'b', 0, 1, 0, 0}
	records, err := scanInfo(handMade(slices.Concat(nest, []byte{codeMethod, 'f', 0}, nest, []byte{0})...))
	var local []bool
	for _, r := range records {
		local = append(local, r.Local)
	}
	if err != nil || !slices.Equal(local, []bool{false, false, true, true}) {
		t.Error(local, err)
	}
}

// Workers come to units in any order. Here one comes to the later unit first.
func TestTypesLeadToTheRecordOfTheFirstUnit(t *testing.T) {
	earlier, later := sectionsOf(t, oracle.Fixture("bin/demo")), sectionsOf(t, oracle.Fixture("bin/demo"))
	earlier.Path, later.Path = "a", "b"
	alone, _ := scanAll(earlier)
	both, _ := scanAll(later, earlier)
	if len(alone.Records) == 0 || len(both.Records) != len(alone.Records) {
		t.Fatalf("%d records of one file, and %d with its copy", len(alone.Records), len(both.Records))
	}
	for _, r := range both.Records {
		if r.Units.First().Input != earlier.Path {
			t.Errorf("%s is credited to %s", r.Name, r.Units.First().Input)
		}
		for part := range r.Decl.Parts() {
			if !slices.Contains(both.Records, part) {
				t.Errorf("%s holds a copy of %s that was dropped", r.Name, part.Name)
			}
		}
	}
}

func TestEachUnitKeepsItsChecksumOfAHeader(t *testing.T) {
	dir, sums := t.TempDir(), map[model.Bytes]string{}
	for size, name := range map[model.Bytes]string{1: "old", 2: "new"} {
		header := fmt.Sprintf("struct s { char text[%d]; };", size)
		sum := md5.Sum([]byte(header)) //nolint:gosec // see the import
		sums[size] = string(sum[:])
		oracle.Write(t, dir, "s.h", header)
		oracle.Write(t, dir, name+".c", "#include \"s.h\"\nstruct s "+name+";")
		oracle.Run(t, dir, "clang-19", "-gdwarf-5", "-fPIC", "-c", name+".c")
	}
	oracle.Run(t, dir, "clang-19", "-shared", "-o", "both.so", "old.o", "new.o")
	records, err := scan(sectionsOf(t, dir+"/both.so"))
	if err != nil || len(records) != 2 {
		t.Fatal(records, err)
	}
	for _, r := range records {
		if got, want := r.Site().MD5, sums[r.Layout.Size]; got != want {
			t.Errorf("the record of %d bytes has the checksum %x; want %x", r.Layout.Size, got, want)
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
