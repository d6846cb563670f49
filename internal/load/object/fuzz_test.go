package object

import (
	"encoding/binary"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/prose"
)

func fixture(f *testing.F, name string) []byte { return oracle.Read(f, oracle.Fixture("bin/"+name)) }

// fuzzParser requires an error, or a file of which every part can be asked for.
// The parser sees only what recognises lets through, as it does in package load.
func fuzzParser(f *testing.F, recognises func([]byte) bool, parse func([]byte) (*File, error)) {
	f.Fuzz(func(t *testing.T, data []byte) {
		if !recognises(data) {
			return
		}
		file, err := parse(data)
		if err != nil {
			return
		}
		if file.Target == nil || file.Format == "" {
			t.Fatalf("no target or format in %+v", file)
		}
		for _, sections := range []Sections{file.Sections, file.Split} {
			for name, section := range sections {
				if contents, err := section.Bytes(); err == nil && int64(len(contents)) != section.Len() {
					t.Fatalf("%s has %d bytes, and claims %d", name, len(contents), section.Len())
				}
			}
		}
		readTables(t, file)
		for _, symbol := range file.Exports("") {
			if prose.Printable(symbol.Name) != symbol.Name || symbol.Size < 0 {
				t.Fatalf("an export is %+v", symbol)
			}
		}
	})
}

func readTables(t *testing.T, file *File) {
	if file.Image.Symbols == nil || file.Image.Memory == nil {
		return
	}
	memory := file.Image.Memory()
	for _, symbol := range file.Image.Symbols("_ZT") {
		address := memory.Pointer(symbol.Address)
		if _, ok := memory.Int(address, 4); ok != (len(memory.Bytes(address)) >= 4) {
			t.Fatalf("Int and Bytes disagree at %#x", address)
		}
	}
}

func FuzzParseELF(f *testing.F) {
	for _, name := range []string{"demo", "demo-types.o", "textbook-i386-linux.o"} {
		f.Add(fixture(f, name))
	}
	fuzzParser(f, func([]byte) bool { return true }, ParseELF)
}

func FuzzParseCOFF(f *testing.F) {
	for _, name := range []string{"demo-mingw.o", "demo-msvc.dll", "textbook-i386-mingw.o"} {
		f.Add(fixture(f, name))
	}
	fuzzParser(f, IsCOFF, ParseCOFF)
}

func FuzzParseMachO(f *testing.F) {
	members, err := ArchiveMembers(fixture(f, "demo-apple.a"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(members[0].Data)
	fuzzParser(f, IsMachO, ParseMachO)
}

func FuzzParseWasm(f *testing.F) {
	const exportOfF, emptyUnit = "\x07\x05\x01\x01f\x00\x00", "\x00\x17\x0b.debug_info\x07\x00\x00\x00\x04\x00\x00\x00\x00\x00\x04"
	f.Add([]byte(wasmModuleHead + exportOfF + emptyUnit))
	fuzzParser(f, IsWasm, ParseWasm)
}

func FuzzArchiveMembers(f *testing.F) {
	archive := fixture(f, "demo-apple.a")
	f.Add(archive)
	f.Add(append([]byte(thinArchiveMagic), archive[len(archiveMagic):]...))
	f.Fuzz(func(t *testing.T, data []byte) {
		if !IsArchive(data) {
			return
		}
		members, _ := ArchiveMembers(data)
		total := 0
		for _, m := range members {
			total += memberHeaderSize + len(m.Data)
		}
		if total > len(data) {
			t.Fatalf("%d bytes hold members of %d", len(data), total)
		}
	})
}

func FuzzFatSlices(f *testing.F) {
	const magic, arm64, headerSize = 0xcafebabe, 0x0100000c, 28
	archive := fixture(f, "demo-apple.a")
	header, err := binary.Append(nil, binary.BigEndian, []uint32{magic, 1, arm64, 0, headerSize, uint32(len(archive)), 0})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(append(header, archive...))
	f.Fuzz(func(t *testing.T, data []byte) {
		if !IsFat(data) {
			return
		}
		if members, err := FatSlices(data); err == nil && len(members) != int(binary.BigEndian.Uint32(data[4:])) {
			t.Fatalf("%d slices, which is not the number in the header", len(members))
		}
	})
}
