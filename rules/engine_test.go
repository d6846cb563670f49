package rules_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// The layouts in this file are derived by hand from the rules in docs/rules.md.

func try(t *testing.T, engine *rules.Engine, trial *rules.Trial) *rules.Shape {
	t.Helper()
	shape, err := engine.Try(trial)
	if err != nil {
		t.Fatal(err)
	}
	return shape
}

func expectError(t *testing.T, of *model.Type, want error, naming string, compilers ...compiler) {
	t.Helper()
	for _, c := range compilers {
		shape, err := c.engine(of.Record).LayOut(of.Record)
		if shape != nil || !errors.Is(err, want) || !strings.Contains(err.Error(), naming) {
			t.Errorf("%v: got %v; want %q, naming %s", c, err, want, naming)
		}
	}
}

func TestAPartThatIsOnlyDeclaredIsAnError(t *testing.T) {
	declared := &model.Type{Kind: model.KindRecord, Name: "Hidden"}
	inner := class("Inner", members(declared))
	for _, part := range []clause{bases(declared), virtualBase(declared), members(declared), members(array(declared, 2)), members(inner)} {
		expectError(t, class("S", part), rules.ErrIncomplete, "Hidden", gcc64, clang64, msvc64, gcc("i386-linux"))
	}
}

func TestAMemberWithNoStorageIsAnError(t *testing.T) {
	expectError(t, class("S", members(model.Void)), rules.ErrIncomplete, "void", gcc64, msvc64)
}

func TestAPointerNeedsNoDefinitionOfItsTarget(t *testing.T) {
	pointer := &model.Type{Kind: model.KindPointer, Elem: &model.Type{Kind: model.KindRecord, Name: "Hidden", Keyword: "struct"}}
	expect(t, cStruct("S", members(pointer)), "8/8 a@0", gcc64, msvc64)
}

func TestASizeBeyondTheLimitIsAnError(t *testing.T) {
	largest := array(tChar, int64(model.MaxSize))
	expectError(t, class("Sum", members(largest, largest)), rules.ErrTooLarge, "Sum", gcc64, msvc64)
	expectError(t, class("Product", members(array(largest, 1<<40))), rules.ErrTooLarge, "Product", gcc64, msvc64)
}

func TestTooManyVirtualBasesAreAnError(t *testing.T) {
	var many []clause
	for i := range model.MaxVirtualBases + 1 {
		many = append(many, virtualBase(class(fmt.Sprint("V", i), members(tInt))))
	}
	expectError(t, class("S", many...), rules.ErrTooLarge, "virtual bases", gcc64, msvc64)
}

func TestTooManyEmptySubobjectsAreAnError(t *testing.T) {
	empty := class("E")
	many := class("Many", members(array(empty, 1<<30)), constructor)
	expectError(t, class("S", noUniqueAddress(many), members(empty)), rules.ErrTooLarge, "empty subobjects", clang64)
}

func TestARecordThatHoldsItselfIsAnError(t *testing.T) {
	s := class("S")
	members(s)(&s.Record.Decl)
	for _, c := range []compiler{gcc64, msvc64} {
		_, err := c.engine(s.Record).LayOut(s.Record)
		if err == nil || err.Error() != "S holds itself" {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func TestATrialReachesOtherRecordsOnlyAsAStandInOrOnceAdopted(t *testing.T) {
	inner := cStruct("Inner", members(tChar, tInt))
	outer := cStruct("Outer", members(tChar, inner)).Record
	engine := gcc64.engine(outer)
	trial := engine.TrialOf(inner.Record)
	trial.Decl.Pack = 1
	packedInner := try(t, engine, trial)

	check := func(when string, trial *rules.Trial, want string) {
		if got := describe(try(t, engine, trial)); got != want {
			t.Errorf("%s: got %s; want %s", when, got, want)
		}
	}
	withStandIn := engine.TrialOf(outer)
	withStandIn.StandIns = []*rules.Shape{packedInner}
	check("with a stand-in", withStandIn, "6/1 a@0 b@1")
	check("without it", engine.TrialOf(outer), "12/4 a@0 b@4")
	engine.Adopt(packedInner)
	check("once adopted", engine.TrialOf(outer), "6/1 a@0 b@1")
}

func TestAnOpaqueShapeServesAsAPart(t *testing.T) {
	unknown := class("Unknown")
	s := class("S", members(tChar, unknown, tChar)).Record
	engine := gcc64.engine(s)
	engine.Adopt(rules.Opaque(unknown.Record, 12, 4))
	if got, want := describe(try(t, engine, engine.TrialOf(s))), "20/4 a@0 b@4 c@16"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

// Clang's -fdump-record-layouts gives sizeof=24, dsize=17, nvsize=9 and nvalign=8.
func TestAShapeHasTheSizesOfTheItaniumABI(t *testing.T) {
	s := class("S", virtualBase(class("V", constructor, members(tInt, tChar))), members(tChar)).Record
	engine := clang64.engine(s)
	shape := try(t, engine, engine.TrialOf(s))
	got := [...]model.Bytes{shape.Size, shape.DataSize, shape.BaseSize, shape.BaseAlign}
	if got != [...]model.Bytes{24, 17, 9, 8} || !shape.Dynamic() || shape.POD {
		t.Errorf("got %+v", shape.Traits)
	}
}
