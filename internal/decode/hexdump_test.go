package decode

import (
	"bytes"
	"encoding/hex"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

func undump(text string) ([]byte, error) { return io.ReadAll(HexDump(strings.NewReader(text))) }

func TestDumpsAreRead(t *testing.T) {
	const want = "cafe 12\x00\xff"
	for name, text := range map[string]string{
		"bare":            "63616665203132\n00FF",
		"spaced":          "  63 61 66 65\t20 31\r\n\r\n32\u00a000 ff # the end\r",
		"C":               "unsigned char a[] = {\n  0x63, 0x61, 0x66, 0x65, 0x20, // text\n  0x31, 0x32, 0x0, 0xff\n};\nunsigned int a_len = 9;\n",
		"escapes":         `"\x63\x61\x66\x65\x20\x31\x32\x00\xff"`,
		"colons":          "63:61:66:65:20:31:32:00:ff",
		"byte order mark": "\ufeff636166652031 3200ff",
		"UTF-16":          "\xff\xfe" + inUTF16("00000000: 6361 6665 2031 3200 ff  cafe 12..\r\n"),
		"xxd":             "00000000: 6361 6665  cafe\n00000004: 2031 3200   12.\n00000008: ff         .\n",
		"pasted":          "00000000\u00a0\u00a063 61 66 65 20 31 32 00 ff\u00a0\u00a0|cafe 12..|",
		"tcpdump":         "\t0x0000:  6361 6665 2031 3200 ff  cafe.12..\n",
		"Wireshark":       "0000   63 61 66 65 20 31 32 00  ff   cafe 12. .\n",
		"GDB":             "0x4010 <a>:\t0x63\t0x61\t0x66\t0x65\t0x20\t0x31\t0x32\t0x00\n0x4018 <std::b<int>+8>:\t0xff\n",
		"GDB, template":   "0x4010 <Pool<int>::slot>:\t0x63\t0x61\t0x66\t0x65\t0x20\t0x31\t0x32\t0x00\n0x4018 <Pool<int>::slot+8>:\t0xff\n",
	} {
		if got, err := undump(text); string(got) != want || err != nil {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func inUTF16(text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

func TestWhatToolsDumpComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var data []byte
	for range 40 {
		for _, alphabet := range []string{"\x00", "abcdef0123456789  |", "\x00\x01\x7f\x80\xff.*<>:Az"} {
			for range random.IntN(70) {
				data = append(data, alphabet[random.IntN(len(alphabet))])
			}
		}
	}
	dir := t.TempDir()
	oracle.Write(t, dir, "data", string(data))
	for _, command := range []string{"xxd", "xxd -a", "xxd -g1 -u", "xxd -c7", "xxd -p", "xxd -i", "hexdump -C", "od -tx1", "od -Ax -tx1z", "od -Ad -tx1", "od -An -v -tx1"} {
		if got, err := undump(string(oracle.Run(t, dir, append(strings.Fields(command), "data")...))); !bytes.Equal(got, data) || err != nil {
			t.Errorf("%s: %d of %d bytes, %v", command, len(got), len(data), err)
		}
	}
}

func TestALineMayHaveAnyLength(t *testing.T) {
	data := bytes.Repeat([]byte{1, 2, 0xab}, 100_000)
	for _, text := range []string{hex.EncodeToString(data), strings.Repeat("0x1, 0x02,0xab, ", 100_000)} {
		if got, err := undump(text); !bytes.Equal(got, data) || err != nil {
			t.Errorf("%.20s: %d bytes, %v", text, len(got), err)
		}
	}
}

func TestADoubtfulDumpIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"00 11\n2 33":                        `line 2 of the hex dump: "2" has an odd number`,
		"00 zz":                              `"zz" is not hexadecimal`,
		"0000000 6163 6566\n0000004":         "it lists words",
		"0000000 060543 062546\n0000004":     "it lists words",
		"0x4010:\t0x65666163":                "it lists words",
		"00000000: 7a797877  wxyz":           "is not the text of the bytes",
		"0000: 01 02\n0004: 03 04":           `the address "0004" does not follow the 2 bytes at 0000`,
		"00000000  00 00  |..|\n*":           "ends in a *",
		"0000000 00 00\n*\n0000010\n":        "octal or decimal",
		"0000: 01 02\n*\n0001: 00\n0002: 00": "does not follow",
	} {
		if _, err := undump(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v; want %s", text, err, want)
		}
	}
}

// FuzzHexDump takes any text as a dump, and any bytes through one.
func FuzzHexDump(f *testing.F) {
	f.Add([]byte("00000000  00 00  |..|\n*\n00000008  61 |a|\n"))
	f.Add([]byte(`0x1, \x02 # 3`))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = io.CopyN(io.Discard, HexDump(bytes.NewReader(data)), 1<<16) // it may be refused, but must end
		if got, err := undump(hex.Dump(data)); !bytes.Equal(got, data) || err != nil {
			t.Fatalf("%q, %v", got, err)
		}
	})
}
