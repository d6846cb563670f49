package report

import (
	"cmp"
	"fmt"

	"github.com/structlens/structlens/internal/compare/compat"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/prose"
)

func compatText(detail compat.Detail, most int) string {
	plain := func(name string) string { return name }
	switch d := detail.(type) {
	case compat.TargetGone:
		return "the new release is not built for " + d.Target
	case compat.SONameChanged:
		return goes("the soname", cmp.Or(d.Old, "none"), cmp.Or(d.New, "none")) + ", so programs must be linked again to load it"
	case compat.ExportAdded:
		return "it is new"
	case compat.ExportGone:
		if d.Successors != nil {
			return d.Declared + " is gone; new is " + listSome(d.Successors, most, plain)
		}
		return d.Declared + " is gone"
	case compat.VersionGone:
		return "the version is gone, with " + prose.Count(len(d.Exports), "export") + ": " + listSome(d.Exports, most, plain)
	case compat.TypeInfoGone:
		return "it is gone, as under -fno-rtti, for " + listSome(d.Classes, most, plain)
	case compat.CodeChanged:
		return "it is " + now(d.IsCode) + " a function, and " + now(!d.IsCode) + " a variable"
	case compat.ThisChanged:
		return "it is " + now(d.IsStatic) + " static, so its arguments move"
	case compat.ConstChanged:
		return "it is " + now(d.IsConst) + " const"
	case compat.StorageChanged:
		return "it is " + now(d.IsThreadLocal) + " thread-local"
	case compat.Resized:
		return goes("its size", prose.Bytes(d.Old), prose.Bytes(d.New))
	case compat.Realigned:
		return goes("its alignment", fmt.Sprint(d.Old), fmt.Sprint(d.New))
	case compat.NowPure:
		return "virtual " + cmp.Or(d.Function, "function") + " is now pure"
	case compat.PassingChanged:
		return detailText(diff.PassingChanged(d))
	case compat.ReturnChanged:
		return "it is " + now(d.InMemory) + " returned in memory, as Microsoft's ABI does with a constructor, a base or a private member"
	case compat.RegistersChanged:
		return "a value was passed and returned in " + registersText(d.Old) + ", and is now in " + registersText(d.New)
	case compat.Retyped:
		return retypedText(d.Old, d.New, d.Mismatch)
	case compat.AccessNarrowed:
		return d.Member + " was " + d.Old.String() + ", and is now " + d.New.String()
	default:
		panic(fmt.Sprintf("no words for %T", d))
	}
}

func registersText(registers []compat.Register) string {
	if registers[0] == compat.Memory {
		return "memory"
	}
	return "registers (" + listSome(registers, len(registers), func(r compat.Register) string { return string(r) }) + ")"
}
