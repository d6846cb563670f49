package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

var (
	fixedTypedef = regexp.MustCompile(`^(?:std::)?_*(?i:[usi]|[gq]?[us]?_?int|le|be|dword|u?long|word|off|ino|blkcnt|fsblkcnt|fsfilcnt|rlim)(?:_least)?(8|16|32|64)(?:_t|_T)?$`)
	// Windows gives these one width everywhere, whatever long is.
	fixedWindowsTypedef = []string{"DWORD", "LONG", "ULONG", "HRESULT", "NTSTATUS", "WCHAR"}
	pointerSizedTypedef = regexp.MustCompile(`^(?:std::)?(?:_*(?:kernel_)?(?:s?size|ptrdiff|u?intptr)_t|gs?size|S?SIZE_T|(?:U?INT|U?LONG|DWORD)_PTR)$`)
	platformTypedef     = regexp.MustCompile(`^(?:std::)?(?:_*(?:time|clock|clockid|timer|suseconds|off|ino|dev|mode|nlink|blksize|blkcnt|fsblkcnt|` +
		`fsfilcnt|rlim|pid|uid|gid|key|socklen|wint|wctype|fpos|sig_atomic|pthread|pthread_key|u?int_fast\d+|float|double)_t|va_list|jmp_buf|sigjmp_buf)$`)

	// These match the names that projects give their own integers.
	bitsInName    = regexp.MustCompile(`(?:^|\D)(16|32|64)(?:\D|$)`)
	longLongName  = regexp.MustCompile(`(?i)qword|quad|long_?long|^ju?long$`)
	pointerInName = regexp.MustCompile(`(?i)(?:_s?size_t|(?:ptrdiff|intptr|intn)(?:_t)?)$`)
)

func (r *Retargeter) rewriteTypedef(t *model.Type) (doubt string) {
	if r.rewriteStandard(t) {
		return ""
	}
	old := t.Underlying()
	t.Size = 0
	t.Elem, doubt = r.Type(t.Elem)
	if platformTypedef.MatchString(plainTypedefName(t)) {
		return t.Name + " is a system type, which " + r.To.Name + " may define otherwise"
	}
	now := t.Underlying()
	isSettled := now.Scalar == model.FixedInt && doubt == "" // by a standard typedef
	if old.Kind != model.KindScalar || old.Scalar.IsFloat() || isSettled {
		return doubt
	}
	size, byDefinition := r.sizeByName(t.Name, old), cmp.Or(now.Size, ScalarSize(now.Scalar, r.To))
	if size == 0 || size == byDefinition {
		return doubt
	}
	// Headers choose such a definition with #if, which the binary does not show.
	defineAs(t, old, size)
	return fmt.Sprintf("%s is taken to have %s on %s, as its name says; as it is defined here, it would have %d",
		t.Name, prose.Bytes(size), r.To.Name, byDefinition)
}

// sizeByName returns the size on the other target that an integer's name promises, or
// zero if it promises none that it has here.
func (r *Retargeter) sizeByName(name string, old *model.Type) model.Bytes {
	here := old.Size
	// A header chooses long, or on Win64 long long, to fit a pointer. An int may be meant as just that.
	fitsPointer := old.Scalar == model.Long || old.Scalar == model.LongLong && r.From.Long < r.From.Pointer
	name = model.Unqualified(name)
	bits := bitsInName.FindStringSubmatch(name)
	switch {
	case bits != nil && bits[1] == strconv.Itoa(int(here.Bits())), here == 8 && longLongName.MatchString(name):
		return here
	case fitsPointer && here == r.From.Pointer && pointerInName.MatchString(name):
		return r.To.Pointer
	default:
		return 0
	}
}

// defineAs makes a typedef name an integer like old, with a size that no target changes.
func defineAs(t, old *model.Type, size model.Bytes) {
	// An attribute further down still counts.
	for inner := t; inner.Elem != nil && t.Align == 0; inner = inner.Elem {
		t.Align = inner.Align
	}
	t.Elem = &model.Type{Kind: model.KindScalar, Name: old.Name, Size: size, Sign: old.Sign, Order: old.Order}
}

// rewriteStandard handles the typedefs whose name says more than their definition.
func (r *Retargeter) rewriteStandard(t *model.Type) bool {
	// GCC defines atomic_size_t and its kin from the built-in types.
	old, name := t.Underlying(), plainTypedefName(t)
	atomic := old.Kind == model.KindAtomic
	if atomic {
		old = old.Elem.Underlying()
	}
	if old.Kind != model.KindScalar || old.Scalar.IsFloat() {
		return false
	}
	size := old.Size
	width := fixedTypedef.FindStringSubmatch(name)
	switch {
	case width != nil && width[1] == strconv.Itoa(int(old.Size.Bits())):
	case strings.HasSuffix(name, "intmax_t"), strings.HasSuffix(name, "int_fast64_t"), r.From.Windows() && slices.Contains(fixedWindowsTypedef, t.Name):
	case pointerSizedTypedef.MatchString(name) && old.Size == r.From.Pointer:
		size = r.To.Pointer
	case name == "wchar_t":
		size = r.To.WChar
	default:
		return false
	}
	defineAs(t, old, size)
	if atomic {
		t.Elem = &model.Type{Kind: model.KindAtomic, Elem: t.Elem}
	}
	return true
}

func plainTypedefName(t *model.Type) string { return strings.TrimPrefix(t.Name, "atomic_") }
