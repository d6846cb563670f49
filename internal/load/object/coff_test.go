package object

import "testing"

func TestALongSectionNameIsInDecimalOrBase64(t *testing.T) {
	for name, want := range map[string]uint64{"/4": 4, "/9999999": 9999999, "//AAmJaA": 10000000, "////////": 1<<36 - 1} {
		if got, ok := longNameOffset(name); !ok || got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
	for _, name := range []string{".text", "12", "/", "//", "//A!AAAA", "/x"} {
		if _, ok := longNameOffset(name); ok {
			t.Errorf("%s is taken for an offset", name)
		}
	}
}
