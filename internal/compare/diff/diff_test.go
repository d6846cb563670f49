package diff_test

import (
	"testing"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/model"
)

// The layouts in these tests are worked out by hand from the System V ABI.

func builds(t *testing.T, older, newer *compare.Auditor) *diff.Result {
	t.Helper()
	result, err := diff.Builds([]*compare.Auditor{older}, []*compare.Auditor{newer}, &compare.Filter{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func change(older, newer *model.Record) *diff.Change {
	return diff.NewComparer(auditor("x86_64-linux", older), auditor("x86_64-linux", newer)).Records(older, newer)
}

func member(declared string, offset, size model.Bytes) diff.Member {
	return diff.Member{Declared: declared, Span: model.Span{Offset: offset.Bits(), Size: size.Bits()}}
}

func pair() *model.Record { return record("s", 8, at{0, integer, "a"}, at{4, integer, "b"}) }

func TestAnEqualRecordIsNoChange(t *testing.T) { expect(t, change(pair(), pair()), nil) }

func TestANewMemberMovesTheRestAsOneRun(t *testing.T) {
	got := change(pair(), record("s", 12, at{0, integer, "first"}, at{4, integer, "a"}, at{8, integer, "b"}))
	expect(t, got.Cause, diff.CauseMembers)
	expect(t, got.Details, []diff.Detail{
		diff.MemberAdded(member("int first", 0, 4)),
		diff.MembersMoved{First: "a", Last: "b", Count: 2, Old: 0, New: 32},
	})
}

func TestANewNameInTheSamePlaceIsARenaming(t *testing.T) {
	got := change(pair(), record("s", 8, at{0, integer, "a"}, at{4, integer, "count"}))
	expect(t, got.Kind, diff.Renamed)
	expect(t, got.Details, []diff.Detail{diff.MemberRenamed{Old: "b", New: "count"}})
}

func TestSwappedMembersAreAReordering(t *testing.T) {
	got := change(pair(), record("s", 8, at{0, integer, "b"}, at{4, integer, "a"}))
	expect(t, got.Reasons, []diff.Reason{diff.MembersReordered})
}

func TestAWiderTypeIsBlamedOnTheMember(t *testing.T) {
	got := change(record("s", 4, at{0, integer, "n"}), record("s", 8, at{0, long, "n"}))
	expect(t, got.Cause, diff.CauseMembers)
	expect(t, got.Details[0], diff.Detail(diff.MemberRetyped{Old: member("int n", 0, 4), New: member("long n", 0, 8)}))
}

func TestTheSameMembersCloserTogetherAreBlamedOnPacking(t *testing.T) {
	got := change(record("s", 8, at{0, char, "tag"}, at{4, integer, "len"}), record("s", 6, at{0, char, "tag"}, at{2, integer, "len"}))
	expect(t, got.Cause, diff.CausePacking)
	expect(t, got.Reasons, []diff.Reason{diff.Repacked{New: &diff.Packing{Values: []model.Bytes{2}}}})
}

func TestALongOfAnotherWidthIsBlamedOnTheABI(t *testing.T) {
	narrow := &model.Type{Kind: model.KindScalar, Scalar: model.Long, Name: "long", Size: 4}
	result := builds(t, auditor("x86_64-linux", record("s", 8, at{0, long, "n"})), auditor("i386-linux", record("s", 4, at{0, narrow, "n"})))
	expect(t, result.Changes[0].Cause, diff.CauseABIRule)
	expect(t, result.Changes[0].Reasons, []diff.Reason{diff.BuiltInResized{Type: diff.BuiltIn{Name: "long"}, Old: 64, New: 32}})
}

func TestHoldersAtAnyDepthAreListedUnderTheRootCause(t *testing.T) {
	nest := func(inner *model.Record) *compare.Auditor {
		middle := record("middle", inner.Layout.Size, at{0, typeOf(inner), "s"})
		return auditor("x86_64-linux", inner, middle, record("outer", inner.Layout.Size, at{0, typeOf(middle), "m"}))
	}
	result := builds(t, nest(record("s", 4, at{0, integer, "a"})), nest(pair()))
	root := result.Changes[0]
	expect(t, root.Name, "s")
	expect(t, len(root.Dependents), 2)
	for _, holder := range result.Changes[1:] {
		expect(t, holder.IsRoot(), false)
		expect(t, holder.Cause, diff.CauseMemberType)
	}
	expect(t, result.Fails([]diff.Trigger{diff.OnGrowth}), true)
	expect(t, result.Fails([]diff.Trigger{diff.OnRemoved}), false)
}

func TestATypeThatIsNowOnlyDeclaredIsNotRemoved(t *testing.T) {
	newer := auditor("x86_64-linux")
	newer.Program.Undefined = []model.Declared{{Name: "s"}}
	result := builds(t, auditor("x86_64-linux", pair(), record("gone", 1, at{0, char, "c"})), newer)
	expect(t, result.Compared, 0)
	expect(t, result.Changes[0].Kind, diff.Incomparable)
	expect(t, result.Changes[0].Reasons, []diff.Reason{diff.OnlyDeclaredInNewBuild})
	expect(t, result.Changes[1].Kind, diff.Removed)
}
