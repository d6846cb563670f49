package compat

import (
	"testing"

	"github.com/structlens/structlens/model"
)

func TestStemOutlastsVersions(t *testing.T) {
	for file, want := range map[string]string{
		"/usr/lib/libz.so.1.2.13": "libz",
		"libz.so":                 "libz",
		"libz.1.3.dylib":          "libz",
		`C:\bin\LibZ-1.DLL`:       "libz",
		"out/libz.a(deflate.o)":   "deflate.o",
		"libz2.so":                "libz2",
	} {
		if got := Stem(file); got != want {
			t.Errorf("%s: got %s; want %s", file, got, want)
		}
	}
}

func TestAbstractClassNeedsOnlyItsBaseConstructor(t *testing.T) {
	p := &pairing{release: &release{byName: map[string][]*export{"_ZN1AC2Ev": {{}}}}}
	for name, want := range map[string]bool{"_ZN1AC1Ev": true, "_ZN1AC1Ei": false, "_ZN1BC1Ev": false} {
		if got := p.keepsBaseVariant(&export{Symbol: &model.Symbol{Name: name}}); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
