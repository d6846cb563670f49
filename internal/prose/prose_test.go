package prose

import "testing"

func TestPrintableEscapesWhatATerminalWouldObey(t *testing.T) {
	for text, want := range map[string]string{
		"größe": "größe", "a\x1b[2Jb\n": `a\x1b[2Jb\n`, "\u009b\u202e": `\u009b\u202e`, "\xff": `\xff`,
	} {
		if got := Printable(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
