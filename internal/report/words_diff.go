package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Reasons words why a type changed. Its anonymous members may repeat a reason,
// which is said once.
func Reasons(reasons []diff.Reason) (lines []string) {
	for _, reason := range reasons {
		lines = lists.AppendOnce(lines, reasonText(reason))
	}
	return lines
}

var plainReasons = map[diff.PlainReason]string{
	diff.MembersReordered: "the members are in another order",
	diff.NowUnion:         "a struct has become a union",
	diff.NoLongerUnion:    "a union has become a struct",
	diff.PackedNonPODRule: "the packed attribute passes over members that are not POD under GCC and clang from 16, " +
		"and packs them under earlier clang and on Apple systems",
	diff.ClangABICompat: "or the packed attribute reaches members that are not POD in only one build, " +
		"through -fclang-abi-compat=15, which clang does not record",
	diff.OtherClassABI:          "Microsoft's C++ ABI places bases and hidden pointers otherwise than Itanium's",
	diff.MicrosoftBitFieldsOn:   "Microsoft bit-field rules now apply: bit-fields of different sizes do not share a unit",
	diff.MicrosoftBitFieldsOff:  "Microsoft bit-field rules no longer apply",
	diff.OtherRules:             "the two compilers or targets lay out the same declaration differently",
	diff.NoVisibleReason:        "the declarations look the same, and the debug info does not show why the layouts differ",
	diff.OnlyDeclaredInOldBuild: "the old build only declares it",
	diff.OnlyDeclaredInNewBuild: "the new build only declares it",
}

func reasonText(reason diff.Reason) string {
	switch r := reason.(type) {
	case diff.PlainReason:
		return plainReasons[r]
	case diff.EnumsResized:
		if r.ShortEnums {
			return "one build has short enums (-fshort-enums, the default of GCC for bare-metal ARM), which changes the width of " +
				prose.Join(r.Types, "and") + "; or the underlying type has changed"
		}
		return "the width of " + prose.Join(r.Types, "and") + " has changed"
	case diff.BuiltInResized:
		return goes(builtInText(r.Type), prose.Bits(r.Old), prose.Bits(r.New))
	case diff.BuiltInRealigned:
		return fmt.Sprintf("%s aligns to %d on %s, and to %d on %s", builtInText(r.Type), r.Old, r.OldTarget, r.New, r.NewTarget)
	case diff.Repacked:
		return repackedText(r)
	case diff.PackingSuspect:
		return "the packing may be that of " + r.Type + ": the debug info cannot tell"
	case diff.Realigned:
		return fmt.Sprintf("%s is %s aligned to %d", cmp.Or(r.Member, "the type"), now(r.New != 0), cmp.Or(r.New, r.Old))
	case diff.TailReuse:
		why := "whether it is POD has changed, through a constructor, an initialiser or a private member"
		if r.ByRule && r.Special == model.MemberInitializer {
			why = "its declaration looks the same, and the compilers differ on whether it is POD, as GCC 11 and 12 do for a member's initialiser"
		} else if r.ByRule {
			why = rules.PODRule(r.Dialect, r.Special)
		}
		return fmt.Sprintf("%s's tail padding is %s reused: %s", r.Base, now(r.ReusedNow), why)
	case diff.SlotRule:
		if r.Destructor {
			return r.Function + " takes one slot in Microsoft's C++ ABI, and two in Itanium's"
		}
		return "Microsoft's C++ ABI gathers overloads such as " + r.Function + " and reverses them; Itanium's keeps the order of the source"
	case diff.Assumed:
		return "it " + now(r.OnNewSide) + " seems that " + claimText(r.Claim)
	case diff.DeclaredSuspects:
		return "probably " + prose.Join(r.Types, "or") + " has changed, which is only declared"
	case diff.UnseenParts:
		return "one build only declares " + prose.Join(each(r.Parts, unseenText), "and")
	default:
		panic(fmt.Sprintf("no words for %T", r))
	}
}

func goes(subject, from, to string) string { return subject + " goes from " + from + " to " + to }

func now(holds bool) string {
	if holds {
		return "now"
	}
	return "no longer"
}

func builtInText(t diff.BuiltIn) string {
	if t.Pointer {
		return "a pointer"
	}
	return t.Name
}

func repackedText(r diff.Repacked) string {
	packing := func(p *diff.Packing) string {
		return cmp.Or(prose.Join(each(p.Values, packText), "or"), "the packed attribute")
	}
	switch {
	case r.Old == nil:
		return packing(r.New) + " is now in force"
	case r.New == nil:
		return packing(r.Old) + " is no longer in force"
	default:
		return packing(r.New) + " is now in force, in place of " + packing(r.Old)
	}
}

func packText(pack model.Bytes) string { return fmt.Sprintf("pack(%d)", pack) }

func unseenText(u diff.Unseen) string {
	switch {
	case u.Inside != "":
		return "a part of " + u.Inside
	case u.Override != "":
		return "a base, whose function " + u.Override + " may override"
	case u.Member != "":
		return "the type of " + u.Member
	default:
		return u.Type
	}
}

// Details words what changed in a type.
func Details(details []diff.Detail) (lines []string) {
	for _, detail := range details {
		switch d := detail.(type) {
		case diff.SlotsMoved:
			lines = append(lines, slotLines(d)...)
		case diff.EnumChanged:
			lines = append(lines, each(Details(d.Details), func(line string) string { return "in enum " + d.Name + ", " + line })...)
		default:
			lines = append(lines, detailText(detail))
		}
	}
	return lines
}

func slotLines(moves diff.SlotsMoved) []string {
	const most = 4
	lines := each(moves, func(m diff.SlotMoved) string {
		return fmt.Sprintf("virtual %s moves from slot %d to %d", m.Signature, m.Old, m.New)
	})
	if len(lines) > most {
		return append(lines[:most-1], fmt.Sprintf("%d more virtual functions change their slot", len(lines)-most+1))
	}
	return lines
}

func detailText(detail diff.Detail) string {
	position := View{}.offset
	switch d := detail.(type) {
	case diff.MemberAdded:
		return d.Declared + " is new, at " + position(d.Offset)
	case diff.MemberRemoved:
		return d.Declared + " is gone, from " + position(d.Offset)
	case diff.MemberRenamed:
		return d.Old + " is now named " + d.New
	case diff.MemberRetyped:
		return d.Old.Declared + " is now " + d.New.Declared
	case diff.MemberResized:
		return goes(d.New.Declared, prose.Bits(d.Old.Size), prose.Bits(d.New.Size))
	case diff.MemberReinterpreted:
		return retypedText(d.Old.Declared, d.New.Declared, d.Mismatch)
	case diff.EnumResized:
		return goes("its size", prose.Bytes(d.Old), prose.Bytes(d.New))
	case diff.ReserveUsed:
		return d.Declared + " is new, in reserved space at " + position(d.Offset)
	case diff.OtherRecord:
		return "it was " + d.Old + ", and is now " + d.New
	case diff.VirtualNowPure:
		return "virtual " + d.Signature + " is now pure"
	case diff.EnumeratorAdded:
		return fmt.Sprintf("%s = %d is new", d.Name, d.Value)
	case diff.EnumeratorRemoved:
		return fmt.Sprintf("%s = %d is gone", d.Name, d.Value)
	case diff.EnumeratorRenumbered:
		return fmt.Sprintf("%s goes from %d to %d", d.Name, d.Old, d.New)
	case diff.VirtualUnpaired:
		if d.Added {
			return "virtual " + d.Signature + " is new" + slotText(", in", d.Slot)
		}
		return "virtual " + d.Signature + " is gone" + slotText(", from", d.Slot)
	case diff.VirtualReplaced:
		return "virtual " + retypedText(d.Old, d.New, d.Mismatch) + slotText(", in", d.Slot)
	case diff.PassingChanged:
		if d.Microsoft { // a destructor leaves an argument in its place, for the callee to destroy
			return "it is " + now(!d.ByAddress) + " trivial for calls, so Microsoft's ABI passes, returns or destroys a value in another way"
		}
		return "it is " + now(!d.ByAddress) + " trivial for calls, so a value is " + now(d.ByAddress) + " passed and returned by its address"
	case diff.MembersMoved:
		if d.Count == 1 {
			return d.First + " moves from " + position(d.Old) + " to " + position(d.New)
		}
		way, by := "up", d.New-d.Old
		if by < 0 {
			way, by = "down", -by
		}
		return fmt.Sprintf("%s to %s (%d members) move %s by %s", d.First, d.Last, d.Count, way, prose.Bits(by))
	case diff.BaseMoved:
		return "base " + d.Name + " moves from " + position(d.Old) + " to " + position(d.New)
	case diff.BaseUnpaired:
		return unpairedBaseText(d)
	case diff.BasesReordered:
		return "the bases are in another order"
	case diff.VPtrsChanged:
		return vptrsText(d)
	case diff.AlignmentChanged:
		return goes("its alignment", numbers(d.Old, "or"), numbers(d.New, "or"))
	case diff.PaddingChanged:
		return goes("padding", prose.Bits(d.Old), prose.Bits(d.New))
	default:
		panic(fmt.Sprintf("no words for %T", d))
	}
}

func slotText(preposition string, slot int) string {
	if slot == model.Unknown {
		return ""
	}
	return fmt.Sprintf("%s slot %d", preposition, slot)
}

// retypedText words two declarations, and adds the difference if they do not show it.
func retypedText(older, newer string, m diff.Mismatch) string {
	if older == newer {
		return "in " + newer + ", " + mismatchText(m)
	}
	shown := m.Old != m.New && strings.Contains(older, m.Old) && strings.Contains(newer, m.New)
	if m.Aspect != diff.InByteOrder && m.Aspect != diff.InConvention && (shown || m.Aspect == diff.InShape || m.Aspect == diff.InParameters) {
		return older + " is now " + newer
	}
	return older + " is now " + newer + ": " + mismatchText(m)
}

var aspectNames = map[diff.Aspect]string{diff.InSize: "size", diff.InSign: "sign", diff.InByteOrder: "byte order", diff.InFloatFormat: "format"}

func mismatchText(m diff.Mismatch) string {
	switch {
	case m.Aspect == diff.InConvention:
		return goes("the calling convention", cmp.Or(m.Old, "the usual one"), cmp.Or(m.New, "the usual one"))
	case m.Old == m.New || m.Aspect == diff.InByteOrder:
		return m.New + " has another " + cmp.Or(aspectNames[m.Aspect], "meaning")
	default:
		return m.Old + " becomes " + m.New
	}
}

func unpairedBaseText(d diff.BaseUnpaired) string {
	base := "base " + d.Name
	if d.Empty {
		base = "empty " + base
	} else if d.Virtual {
		base = "virtual " + base
	}
	if d.Added {
		return base + " is new"
	}
	return base + " is gone"
}

func vptrsText(d diff.VPtrsChanged) string {
	switch {
	case d.Old == nil:
		return "it gains a vptr at " + numbers(d.New, "and")
	case d.New == nil:
		return "it loses its vptr"
	default:
		return "its vptrs go from " + numbers(d.Old, "and") + " to " + numbers(d.New, "and")
	}
}
