package reorder_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/compare/reorder"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// The sizes in these tests are derived by hand for x86-64, where each of these
// types is aligned to its size.
var (
	charType   = &model.Type{Kind: model.KindScalar, Scalar: model.Char, Name: "char"}
	shortType  = &model.Type{Kind: model.KindScalar, Scalar: model.Short, Name: "short"}
	intType    = &model.Type{Kind: model.KindScalar, Scalar: model.Int, Name: "int"}
	doubleType = &model.Type{Kind: model.KindScalar, Scalar: model.Double, Name: "double"}
)

var fewestMoves = reorder.Options{FewestMoves: true}

func array(elem *model.Type, count int64) *model.Type {
	return &model.Type{Kind: model.KindArray, Elem: elem, Count: count}
}

func member(t *model.Type, name string) model.Member { return model.Member{Name: name, Type: t} }

func bitField(name string, width model.Bits) model.Member {
	return model.Member{Name: name, Type: intType, BitField: true, Width: width}
}

// subject is a record that has been laid out.
type subject struct {
	engine *rules.Engine
	trial  *rules.Trial
	shape  *rules.Shape
}

func layOut(t *testing.T, decl model.Declaration) subject {
	t.Helper()
	engine := rules.New(model.FindTarget("x86_64-linux"))
	trial := engine.TrialOf(&model.Record{Name: "S", Decl: decl})
	shape, err := engine.Try(trial)
	if err != nil {
		t.Fatal(err)
	}
	return subject{engine, trial, shape}
}

func structOf(t *testing.T, members ...model.Member) subject {
	t.Helper()
	return layOut(t, model.Declaration{Members: members})
}

func (s subject) smallest(options reorder.Options) *reorder.Result {
	return reorder.Smallest(s.engine, s.trial, s.shape, options)
}

func (s subject) saving() model.Bytes {
	return reorder.Saving(s.engine, s.trial, s.shape, reorder.Options{})
}

// wantSize checks the size of a result, and returns its members' names, in order.
func wantSize(t *testing.T, result *reorder.Result, size model.Bytes) string {
	t.Helper()
	if result == nil {
		t.Fatalf("no smaller order, want one of %d bytes", size)
	}
	var names []string
	for _, m := range result.Decl.Members {
		names = append(names, m.Name)
	}
	if result.Shape.Size != size {
		t.Errorf("%v takes %d bytes, want %d", names, result.Shape.Size, size)
	}
	return strings.Join(names, " ")
}

func TestSmallMembersGatherAndTheDeclarationStays(t *testing.T) {
	members := []model.Member{member(charType, "a"), member(doubleType, "d"), member(charType, "b")}
	s := structOf(t, slices.Clone(members)...)
	wantSize(t, s.smallest(reorder.Options{}), 16)
	if got := s.saving(); got != 8 {
		t.Errorf("saves %d", got)
	}
	if !slices.Equal(s.trial.Decl.Members, members) {
		t.Error("the declaration has changed")
	}
}

func TestNoOrderIsGivenWhereNoneIsSmaller(t *testing.T) {
	loose := []model.Member{member(charType, "a"), member(doubleType, "d"), member(charType, "b")}
	for name, s := range map[string]subject{
		"no members":                structOf(t),
		"a hole that can only move": structOf(t, loose[:2]...),
		"a union":                   layOut(t, model.Declaration{Kind: model.Union, Members: loose}),
		"pack(1)":                   layOut(t, model.Declaration{Pack: 1, Members: loose}),
	} {
		if s.smallest(fewestMoves) != nil || s.saving() != 0 {
			t.Errorf("%s: saves %d", name, s.saving())
		}
	}
}

func TestOneMoveIsPreferredToSorting(t *testing.T) {
	s := structOf(t, member(intType, "a"), member(doubleType, "b"), member(doubleType, "c"), member(doubleType, "d"), member(intType, "e"))
	result := s.smallest(fewestMoves)
	if order := wantSize(t, result, 32); order != "a e b c d" && order != "e a b c d" {
		t.Errorf("the order is %s", order)
	}
	if moved := slices.DeleteFunc(result.Moved, func(moved bool) bool { return !moved }); len(moved) != 1 {
		t.Errorf("%d members are marked as moved", len(moved))
	}
}

func TestAFlexibleArrayStaysLast(t *testing.T) {
	for _, count := range []int64{model.Flexible, 0, 1} {
		s := structOf(t, member(charType, "a"), member(doubleType, "d"), member(charType, "b"), member(array(doubleType, count), "data"))
		size := 16 + 8*model.Bytes(max(count, 0))
		if order := wantSize(t, s.smallest(reorder.Options{}), size); !strings.HasSuffix(order, "data") {
			t.Errorf("with a count of %d the order is %s", count, order)
		}
	}
}

func TestNothingPassesAnAlignedMemberUnlessAllowed(t *testing.T) {
	hot := model.Member{Name: "hot", Type: intType, Align: 64}
	s := structOf(t, member(intType, "cold"), hot)
	if got := s.saving(); got != 0 {
		t.Errorf("saves %d by default", got)
	}
	if order := wantSize(t, s.smallest(reorder.Options{AcrossAligned: true}), 64); order != "hot cold" {
		t.Errorf("the order is %s", order)
	}
}

func TestRunsOfBitFieldsAreJoined(t *testing.T) {
	s := structOf(t, bitField("a", 3), member(intType, "n"), bitField("b", 29))
	if order := wantSize(t, s.smallest(fewestMoves), 8); !strings.Contains(order, "a b") && !strings.Contains(order, "b a") {
		t.Errorf("the order is %s", order)
	}
}

func TestARunWithReservedBitsStaysWhereItIs(t *testing.T) {
	withSecond := func(name string) subject {
		return structOf(t, bitField("a", 8), bitField(name, 8), member(doubleType, "d"), member(intType, "n"))
	}
	if got := withSecond("b").saving(); got != 8 {
		t.Errorf("a named run saves %d", got)
	}
	// What follows such a run may still be ordered, but not put before it.
	if order := wantSize(t, withSecond("").smallest(reorder.Options{}), 16); order != "a  n d" {
		t.Errorf("the order is %q", order)
	}
}

// The base's data ends at 9, so c, s and n fill its tail padding up to 16.
func TestTheTailPaddingOfABaseIsFilled(t *testing.T) {
	base := &model.Record{Name: "B", Decl: model.Declaration{
		Language: model.CPlusPlus, Special: model.ProvidedConstructor,
		Members: []model.Member{member(doubleType, "x"), member(charType, "y")},
	}}
	s := layOut(t, model.Declaration{
		Language: model.CPlusPlus,
		Bases:    []model.Base{{Type: &model.Type{Kind: model.KindRecord, Name: "B", Record: base}}},
		Members:  []model.Member{member(doubleType, "d"), member(intType, "n"), member(shortType, "s"), member(charType, "c")},
	})
	if order := wantSize(t, s.smallest(reorder.Options{}), 24); order != "c s n d" {
		t.Errorf("the order is %s", order)
	}
}

// Members whose sizes are multiples of their alignments need no hole, so the least
// size is their sum, rounded up to the largest alignment.
func TestPlainMembersAlwaysReachTheLeastSize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	types := []*model.Type{charType, shortType, intType, doubleType}
	for range 200 {
		var members []model.Member
		var sum, align model.Bytes
		for i := range 2 + random.IntN(20) {
			power, count := random.IntN(len(types)), 2+random.Int64N(3)
			members = append(members, member(array(types[power], count), fmt.Sprint("m", i)))
			sum += model.Bytes(count) << power
			align = max(align, 1<<power)
		}
		s, least := structOf(t, members...), model.AlignUp(sum, align)
		if got := s.shape.Size - s.saving(); got != least {
			t.Fatalf("%d members take %d bytes, want %d", len(members), got, least)
		}
		if least < s.shape.Size {
			wantSize(t, s.smallest(fewestMoves), least)
		}
	}
}
