package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Retargeter rewrites the types of one target for another by what they mean:
// long and pointers follow the target, int64_t keeps its width.
type Retargeter struct {
	From, To *model.Target
	// Record returns the counterpart of a record that is held by value.
	Record func(*model.Record) *model.Record

	known map[*model.Type]retargeted
}

type retargeted struct {
	*model.Type
	doubt string
}

// Type returns t for the other target, and what makes it uncertain, if anything.
func (r *Retargeter) Type(t *model.Type) (_ *model.Type, doubt string) {
	if t.Record != nil {
		copied := *t
		copied.Record = r.Record(t.Record)
		return &copied, ""
	}
	result, ok := r.known[t]
	if !ok {
		copied := *t
		result = retargeted{&copied, r.rewrite(&copied)}
		if r.known == nil {
			r.known = map[*model.Type]retargeted{}
		}
		r.known[t] = result
	}
	return result.Type, result.doubt
}

func (r *Retargeter) rewrite(t *model.Type) (doubt string) {
	switch t.Kind {
	case model.KindArray, model.KindQualified, model.KindAtomic, model.KindComplex, model.KindTypedef:
		if t.Elem == nil {
			return ""
		}
		if t.Kind == model.KindTypedef && r.From != r.To {
			return r.rewriteTypedef(t)
		}
		t.Size = 0
		t.Elem, doubt = r.Type(t.Elem)
		return doubt
	default:
	}
	if r.From == r.To {
		return ""
	}
	switch t.Kind {
	case model.KindScalar:
		return r.rewriteScalar(t)
	case model.KindEnum:
		return r.rewriteEnum(t)
	case model.KindVector:
		t.Size = t.RecordedSize()
	case model.KindMemberPointer:
		t.Size = 0
		if t.Class.Underlying().Record == nil && r.To.Microsoft() {
			return "a pointer to a member of " + t.Class.Name + " is sized by its bases, which the binary does not show"
		}
	default:
		t.Size = 0
	}
	return ""
}

func (r *Retargeter) rewriteScalar(t *model.Type) (doubt string) {
	switch {
	case ScalarSize(t.Scalar, r.To) != 0:
		t.Size = 0 // which leaves it to the target
	case t.Scalar == model.BitInt:
		return r.rewriteBitInt(t)
	case strings.HasSuffix(t.Name, "__int128") && (!r.To.Int128 || r.To.Microsoft()):
		return "there is no __int128 on " + r.To.Name
	}
	return ""
}

// rewriteBitInt pads a long _BitInt to the target's unit. Its width is not recorded.
func (r *Retargeter) rewriteBitInt(t *model.Type) (doubt string) {
	const longestExact = 8
	if t.Size <= longestExact {
		return ""
	}
	t.Size = model.AlignUp(t.Size, r.To.MaxBitIntAlign)
	if r.To.MaxBitIntAlign < r.From.MaxBitIntAlign {
		return "the binary does not give the width of a _BitInt, which may take less on " + r.To.Name
	}
	return ""
}

// rewriteEnum sizes an enum like int, or like its values, unless it has a fixed
// underlying type.
func (r *Retargeter) rewriteEnum(t *model.Type) (doubt string) {
	least := t.LeastSize()
	usual := t.Size == max(r.From.Int, least) || r.From.ShortEnums && t.Size == least
	// No compiler chooses a typedef, or a long that is no wider than int.
	written := t.Elem != nil && (t.Elem.Kind == model.KindTypedef || t.Elem.Scalar == model.Long && t.Size == r.From.Int)
	if least == 0 || !usual || written {
		if t.Elem != nil && t.Elem.RecordedSize() == t.Size {
			t.Size = 0
			t.Elem, doubt = r.Type(t.Elem)
		}
		return doubt
	}
	short := t.Size < r.From.Int
	t.Size = max(r.To.Int, least)
	switch {
	case r.To.Microsoft():
		t.Size, short = r.To.Int, false // the attribute does nothing there
	case r.To.ShortEnums && least < t.Size:
		doubt = fmt.Sprintf("enums are taken as short, GCC's default on %s; under clang or -fno-short-enums, %s takes %s", r.To.Name, t, prose.Bytes(t.Size))
		t.Size = least
		return doubt
	}
	if short {
		return fmt.Sprintf("%s is taken as an ordinary enum, which %s makes short; if it is packed, it keeps its %s", t, r.From.Name, prose.Bytes(least))
	}
	return ""
}

// Producer returns the compiler to assume on the other target: the same one,
// where it exists there, without its options for the machine.
func (r *Retargeter) Producer(p *model.Producer) *model.Producer {
	switch {
	case r.From == r.To:
		return p
	case r.To.ShipsWithGCC:
		return currentGCC
	case p == nil || r.To.System == "apple" || r.To.Microsoft() || r.From.System == "apple":
		return usualCompiler
	}
	portable := *p
	portable.Flags = slices.DeleteFunc(slices.Clone(p.Flags), func(flag string) bool { return strings.HasPrefix(flag, "-m") })
	return &portable
}

var (
	currentGCC    = &model.Producer{Compiler: model.GCC, Major: 14, Std: 2017}
	usualCompiler = &model.Producer{}
)
