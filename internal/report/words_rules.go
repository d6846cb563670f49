package report

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
)

// ruleDescription is what a code scanning service shows of a rule.
type ruleDescription struct {
	usual               compare.Severity
	title, harm, remedy string
}

const undoOrUpdate = "Undo the change, or update the policy if every user of the type changes with it."

// ruleDescriptions has every rule that check can report.
var ruleDescriptions = map[compare.Rule]ruleDescription{
	check.LayoutConflict: {
		compare.Error, "One type is laid out in two ways",
		"Two units that share a type disagree on the place or meaning of its bytes, so that each misreads what the other writes.",
		"Build all units with the same headers, macros and flags, or rename one of two unrelated types.",
	},
	check.PackMismatch: {
		compare.Error, "One type is packed in two ways",
		"A type is packed in some units and not in others, so that they find its members at different offsets.",
		"Look for a #pragma pack that is left open before the type's header, or for -fpack-struct or /Zp in the packed unit.",
	},
	check.PackLeak: {
		compare.Error, "A type is packed though its own header does not ask for it",
		"Packing from another file or from a flag reaches a type, whose layout then depends on what was included before it.",
		"End the packing in the file that starts it, with #pragma pack(pop). If it is meant, put it in the type's own header.",
	},
	check.PackNotApplied: {
		compare.Error, "The source asks for packing that the binary does not show",
		"A type lies under a #pragma pack, and was not laid out with that value.",
		"GCC ignores pack(pop, n): write pack(pop) and then pack(n). Otherwise move the #include that stands between the directive and the type.",
	},
	check.MissingDebugInfo: {
		compare.Error, "A binary has no debug info, so nothing in it was checked",
		"Layouts are read from debug info, and an executable or library has none for its own code.",
		"Build it with -g or /Z7 and do not strip it, or give the folder of its debug file with --debug-dir.",
	},
	check.CoverageGap: {
		compare.Error, "Part of the build could not be checked",
		"A fault could hide in a part of the build that the debug info or the sources do not show, and --strict allows no such part.",
		"Follow the remedy in the message, or accept the gap by its name with an [[ignore]] in the policy.",
	},
	check.PolicyPack: {
		compare.Error, "A type is not packed as the policy requires",
		"The required pack value does not give the type's layout, or its source no longer asks for it.",
		"Restore the directive or attribute on the type.",
	},
	check.PolicySize: {
		compare.Error, "A type does not have the size that the policy requires",
		"A type breaks the size or max_size of its entry in the policy.", undoOrUpdate,
	},
	check.PolicyPadding: {
		compare.Error, "A type has more padding than the policy allows",
		"Bytes that no member covers keep whatever was in memory, and a copy of the object passes them on.",
		"Reorder the members, or fill each hole and each short branch of a union with a named member that you can zero.",
	},
	check.PolicyOffset: {
		compare.Error, "A member is not where the policy requires",
		"A member whose offset the policy pins has moved or is gone.",
		"Add new members at the end, or update the policy if every user of the type changes with it.",
	},
	check.PolicyMember: {
		compare.Error, "A member does not have the type or width that the policy requires",
		"A member that the policy pins has another type or width, so that its bytes mean something else.", undoOrUpdate,
	},
	check.PolicyVPtr: {
		compare.Error, "A type has a vptr, which the policy forbids",
		"The type, or something that it holds, has a hidden pointer, which means nothing in a file or in another process.",
		"Remove the virtual function or base, or keep the data in a plain struct of its own.",
	},
	check.PolicySameOn: {
		compare.Error, "A type's layout is not the same on the ABIs that the policy lists",
		"The type is laid out otherwise on one of the ABIs in same_on, or its layout there is uncertain.",
		"Use fixed-width members and explicit padding. To settle an uncertain layout, add a binary for that ABI to the inputs.",
	},
	check.PolicyCacheLine: {
		compare.Error, "Members do not share or avoid a cache line as the policy requires",
		"Members that are used together lie in two cache lines, or members that different threads write lie in one.",
		"Move the members or align them with alignas. If your allocator starts every object at a line, say so with starts_cache_line.",
	},
	check.PolicyUnmatched: {
		compare.Error, "A policy rule matches no type",
		"An entry of the policy selects no type, and so guards nothing.",
		"Correct the name, or build with -fno-eliminate-unused-debug-types if no code uses the type.",
	},
	check.UnusedIgnore: {
		compare.Warning, "A policy ignores a finding that does not occur",
		"An [[ignore]] in the policy accepts no finding, and would hide a new one.", "Remove the entry.",
	},
	compare.UnexplainedLayout: {
		compare.Warning, "No rule of the ABI gives a type's layout",
		"Neither the ABI's rules nor any packing reproduce the offsets in the binary.",
		"Look for a compiler option that changes layouts. `structlens show --explain` gives the steps that the rules take.",
	},
	compare.VPtrMismatch: {
		compare.Error, "A vptr is not where the ABI puts it",
		"Code that follows the ABI looks for the class's vtable pointer at another offset.",
		"Check that the binary was built for the ABI that is shown, and with no option that changes class layout.",
	},
	compare.MisalignedVPtr: {
		compare.Warning, "Packing misaligns a vptr",
		"A class with virtual functions is packed, so that its vtable pointer may be unaligned.",
		"Look for packing that has leaked, and move the class out of the packed region.",
	},
	compare.MisalignedAtomic: {
		compare.Warning, "Packing misaligns an atomic or a lock",
		"Operations on an atomic or a lock at an unaligned address may fault, lock the bus or tear.",
		"Move it out of the packed type, or to an aligned offset.",
	},
	compare.MisalignedMember: {
		compare.Warning, "Packing misaligns a member on a target that faults on unaligned access",
		"The compiler reads a packed member safely by name, but not through a pointer to it.",
		"Order the members so that each is aligned, or copy with memcpy and ignore the finding.",
	},
}
