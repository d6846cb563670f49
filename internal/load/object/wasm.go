package object

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/structlens/structlens/internal/dwarfread"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

const (
	wasmMagic                         = "\x00asm"
	wasmModuleHead, wasmComponentHead = wasmMagic + "\x01\x00\x00\x00", wasmMagic + "\x0d\x00\x01\x00"

	// The kinds of section: of a module, and of a component.
	wasmCustom, wasmExports             = 0, 7
	wasmInnerModule, wasmInnerComponent = 1, 4
)

// IsWasm reports whether data starts like a WebAssembly module or object.
func IsWasm(data []byte) bool { return bytes.HasPrefix(data, []byte(wasmModuleHead)) }

// IsWasmComponent reports whether data starts like a component, which holds modules.
func IsWasmComponent(data []byte) bool { return bytes.HasPrefix(data, []byte(wasmComponentHead)) }

type wasmSection struct {
	kind byte
	data []byte
}

func wasmSections(data []byte) (sections []wasmSection, err error) {
	for rest := data[len(wasmModuleHead):]; len(rest) > 0; {
		section := wasmSection{kind: rest[0]}
		section.data, rest, err = cutWasmBytes(rest[1:])
		if err != nil {
			return nil, err
		}
		// Zeros, which follow a copy that was cut off, read as nameless custom sections.
		if section.kind == wasmCustom && len(section.data) == 0 {
			return nil, errTruncated
		}
		sections = append(sections, section)
	}
	return sections, nil
}

// cutWasmBytes splits off the bytes that follow their length.
func cutWasmBytes(data []byte) (cut, rest []byte, err error) {
	length, n := binary.Uvarint(data)
	if n <= 0 {
		return nil, nil, errTruncated
	}
	cut, err = slice(data, uint64(n), length)
	return cut, data[n+len(cut):], err
}

// ParseWasm reads a WebAssembly module or object. The debug sections of an object need
// no relocating: they hold the values that would be right if it were linked alone.
func ParseWasm(data []byte) (*File, error) {
	sections, err := wasmSections(data)
	if err != nil {
		return nil, err
	}
	f := &File{Format: "WebAssembly", Linked: true, Map: wasmMap}
	ordinary, split := newJoiner(len(data)), newJoiner(len(data))
	var exports []byte
	for number, s := range sections {
		if s.kind == wasmExports {
			exports = s.data
		}
		if s.kind != wasmCustom {
			continue
		}
		label, contents, err := cutWasmBytes(s.data)
		switch name := string(label); {
		case err != nil:
		case name == "linking":
			f.Linked = false
		case name == "external_debug_info":
			var path []byte
			path, _, err = cutWasmBytes(contents)
			f.DebugElsewhere = prose.Printable(string(path))
		case dwarfName(name) != "" && isSplit(name):
			err = split.add(number, dwarfName(name), dwarfread.Section{Data: contents})
		case dwarfName(name) != "":
			err = ordinary.add(number, dwarfName(name), dwarfread.Section{Data: contents})
		}
		if err != nil {
			return nil, err
		}
	}
	f.Sections, f.Split = ordinary.sections, split.sections
	f.Target = findTarget("wasm32", "none", 4, false)
	// Its long double is aligned otherwise, and it has each module export its stack's functions.
	if bytes.Contains(exports, []byte("emscripten_")) {
		f.Target = findTarget("wasm32", "emscripten", 4, false)
	}
	if hasWideAddresses(f.Sections["info"].Data) || hasWideAddresses(f.Split["info"].Data) {
		f.Target = findTarget("wasm64", "none", 8, false)
	}
	f.exporter = wasmExportSection(exports)
	return f, nil
}

// hasWideAddresses asks the first unit of little-endian DWARF. No header of a module
// tells wasm64 from wasm32.
func hasWideAddresses(info []byte) bool {
	const versionAt, sizeAt5, sizeAt4 = 4, 7, 10
	switch {
	case len(info) <= sizeAt4:
		return false
	case info[versionAt] >= 5:
		return info[sizeAt5] == 8
	default:
		return info[sizeAt4] == 8
	}
}

// wasmExportSection is the export section of a module.
type wasmExportSection []byte

func (wasmExportSection) library() model.Library { return model.Library{} }

// exports lists the exported functions, and the globals, which hold the addresses
// of exported variables.
func (exports wasmExportSection) exports() (found []model.Symbol) {
	const function, global = 0, 3
	_, n := binary.Uvarint(exports) // their number
	for rest := []byte(exports); n > 0; {
		name, after, err := cutWasmBytes(rest[n:])
		if err != nil || len(after) == 0 {
			break
		}
		if kind := after[0]; kind == function || kind == global {
			found = append(found, model.Symbol{Name: prose.Printable(string(name)), Code: kind == function})
		}
		rest = after[1:]
		_, n = binary.Uvarint(rest) // its index
	}
	return found
}

// WasmParts returns the modules and components in a component.
func WasmParts(data []byte) (members []Member, err error) {
	sections, err := wasmSections(data)
	for _, s := range sections {
		if s.kind == wasmInnerModule || s.kind == wasmInnerComponent {
			members = append(members, Member{Name: fmt.Sprintf("module %d", len(members)+1), Data: s.data})
		}
	}
	return members, err
}
