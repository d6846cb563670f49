package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// The sizes in this file are those that each target's C ABI gives to the names.

func retargeter(from, to string) *rules.Retargeter {
	return &rules.Retargeter{
		From: model.FindTarget(from), To: model.FindTarget(to),
		Record: func(r *model.Record) *model.Record { return r },
	}
}

// recorded returns a type with the size that debug info would give it.
func recorded(t *model.Type, size model.Bytes) *model.Type {
	copied := *t
	copied.Size = size
	return &copied
}

func TestATypeIsCarriedOverByItsMeaning(t *testing.T) {
	long := recorded(tLong, 8)
	for _, c := range []struct {
		of    *model.Type // on x86_64-linux
		to    string
		size  model.Bytes
		doubt string
	}{
		{long, "i386-linux", 4, ""},
		{long, "x86_64-msvc", 4, ""},
		{array(long, 3), "i386-linux", 12, ""},
		{recorded(tPointer, 8), "avr-none", 2, ""},
		{recorded(tLongDouble, 16), "i386-linux", 12, ""},
		{typedef("count", long, 0), "i386-linux", 4, ""},
		{typedef("int64_t", long, 0), "i386-linux", 8, ""},
		{typedef("uint32_t", recorded(tInt, 4), 0), "avr-none", 4, ""},
		{typedef("size_t", long, 0), "i386-linux", 4, ""},
		{typedef("size_t", long, 0), "x86_64-msvc", 8, ""},
		{typedef("my_uint64_t", long, 0), "i386-linux", 8, "as its name says"},
		{typedef("my_uint64_t", long, 0), "aarch64-linux", 8, ""},
		{typedef("my_uint64_t", typedef("uint64_t", long, 0), 0), "i386-linux", 8, ""},
		{typedef("sector", typedef("Int64Value", long, 0), 0), "x86_64-msvc", 8, "Int64Value"},
		{typedef("my_u32", recorded(tInt, 4), 0), "avr-none", 4, "as its name says"},
		{typedef("crc32_t", long, 0), "i386-linux", 4, ""},
		{typedef("my_size_t", long, 0), "i386-linux", 4, ""},
		{typedef("my_size_t", long, 0), "x86_64-msvc", 8, "as its name says"},
		{typedef("my_size_t", typedef("my_uint64_t", long, 0), 0), "i386-linux", 4, "my_size_t"},
		{typedef("quota_size_t", recorded(builtin("long long", model.LongLong), 8), 0), "i386-linux", 8, ""},
		{typedef("file_size_t", typedef("uint64_t", long, 0), 0), "i386-linux", 8, ""},
		{typedef("wchar_t", recorded(tInt, 4), 0), "x86_64-mingw", 2, ""},
		{typedef("time_t", long, 0), "i386-linux", 4, "time_t is a system type"},
		{recorded(builtin("__int128", model.FixedInt), 16), "i386-linux", 16, "no __int128"},
	} {
		r, before := retargeter("x86_64-linux", c.to), c.of.RecordedSize()
		carried, doubt := r.Type(c.of)
		engine := rules.New(r.To)
		extent, err := engine.Measure(engine.TrialOf(class("S").Record), carried)
		if err != nil || extent.Size != c.size {
			t.Errorf("%s on %s: size %d, %v; want %d", c.of, c.to, extent.Size, err, c.size)
		}
		if (doubt == "") != (c.doubt == "") || !strings.Contains(doubt, c.doubt) {
			t.Errorf("%s on %s: doubt %q; want %q", c.of, c.to, doubt, c.doubt)
		}
		if c.of.RecordedSize() != before {
			t.Errorf("%s itself was changed", c.of)
		}
	}
}

func TestAMemberPointerToAnUnseenClassIsInDoubtOnlyUnderMicrosoft(t *testing.T) {
	pointer := &model.Type{Kind: model.KindMemberPointer, Size: 8, Elem: tInt, Class: &model.Type{Kind: model.KindRecord, Name: "Hidden"}}
	for to, want := range map[string]bool{"i386-linux": false, "i386-msvc": true} {
		_, doubt := retargeter("x86_64-linux", to).Type(pointer)
		if strings.Contains(doubt, "Hidden") != want {
			t.Errorf("%s: doubt %q", to, doubt)
		}
	}
}

func TestTheCompilerIsCarriedOverWithoutItsMachineOptions(t *testing.T) {
	p := model.ParseProducer("GNU C++17 12.2.0 -malign-double -fshort-enums")
	got := retargeter("i386-linux", "aarch64-linux").Producer(p)
	if got.Compiler != model.GCC || !slices.Equal(got.Flags, []string{"-fshort-enums"}) || len(p.Flags) != 2 {
		t.Errorf("got %+v from %+v", got, p)
	}
	for _, to := range []string{"x86_64-msvc", "aarch64-apple"} {
		if got := retargeter("i386-linux", to).Producer(p); got.Compiler != model.OtherCompiler {
			t.Errorf("%s has no GCC, but got %v", to, got)
		}
	}
}
