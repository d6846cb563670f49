package load

import (
	encoding "encoding/binary"
	"errors"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

const emptyModule = "\x00asm\x01\x00\x00\x00"

// wasmSection encodes one as the binary format's specification does.
func wasmSection(kind byte, contents string) string {
	return string(encoding.AppendUvarint([]byte{kind}, uint64(len(contents)))) + contents
}

func TestAComponentIsReadByItsModules(t *testing.T) {
	const emptyComponent, innerModule = "\x00asm\x0d\x00\x01\x00", 1
	dir := t.TempDir()
	oracle.Write(t, dir, "a.c", "struct S { char c; long l; } s;")
	module := oracle.Run(t, dir, "clang-19", "--target=wasm32", "-g", "-c", "a.c", "-o", "-")
	adapters := emptyComponent + wasmSection(innerModule, emptyModule)
	result, err := Bytes(t.Context(), "c.wasm", []byte(adapters+wasmSection(innerModule, string(module))), Options{})
	if err != nil || len(result.Losses)+len(result.Stripped) > 0 || result.Programs[0].Named("S")[0].Layout.Size != 8 {
		t.Errorf("%+v, %v", result, err)
	}
	if _, err := Bytes(t.Context(), "c.wasm", []byte(adapters), Options{}); !errors.Is(err, ErrNoDebugInfo) {
		t.Errorf("with no debug info: %v", err)
	}
}

func TestAModuleNamesItsDebugFile(t *testing.T) {
	module := emptyModule + wasmSection(0, "\x13external_debug_info\x0ca.debug.wasm")
	if _, err := Bytes(t.Context(), "a.wasm", []byte(module), Options{}); !errors.Is(err, ErrNoDebugInfo) || !strings.Contains(err.Error(), "a.debug.wasm") {
		t.Error(err)
	}
}
