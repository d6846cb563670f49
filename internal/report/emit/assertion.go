package emit

import "github.com/structlens/structlens/model"

// macroPrefix starts the name of every macro that is written.
const macroPrefix = "STRUCTLENS_"

// assertionMacros make each message from the arguments, so no name is ever put in a string.
// GCC and clang need no header, which might clash with the types that are declared.
const assertionMacros = `#ifdef __cplusplus
#define STRUCTLENS_ASSERT static_assert
#else
#define STRUCTLENS_ASSERT _Static_assert
#endif
#if defined __GNUC__ || defined __clang__
#define STRUCTLENS_OFFSETOF __builtin_offsetof
#else
#include <stddef.h>
#define STRUCTLENS_OFFSETOF offsetof
#endif
#if defined __cplusplus && (defined __GNUC__ || defined __clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#endif
#define STRUCTLENS_SIZE(type, n) STRUCTLENS_ASSERT(sizeof(type) == n, "the size of " #type " is not " #n)
#define STRUCTLENS_OFFSET(type, member, n) \
    STRUCTLENS_ASSERT(STRUCTLENS_OFFSETOF(type, member) == n, "the offset of " #member " in " #type " is not " #n)`

const assertionsEnd = `#if defined __cplusplus && (defined __GNUC__ || defined __clang__)
#pragma GCC diagnostic pop
#endif
#undef STRUCTLENS_ASSERT
#undef STRUCTLENS_OFFSETOF
#undef STRUCTLENS_SIZE
#undef STRUCTLENS_OFFSET`

func (w *writer) assertSize(typeName string, size model.Bytes) {
	w.line("STRUCTLENS_SIZE(", typeName, ", ", number(size), ");")
}

func (w *writer) assertOffset(typeName, member string, offset model.Bits) {
	w.line("STRUCTLENS_OFFSET(", typeName, ", ", member, ", ", number(offset.Floor()), ");")
}

// pathInto returns what leads from a member to the members of the record that it holds,
// such as "entries[0].". It reports false if no path does.
func pathInto(m *model.Member) (string, bool) {
	path, t := m.Name, m.Type.Underlying()
	for ; t.Kind == model.KindArray && t.Count > 0; t = t.Elem.Underlying() {
		path += "[0]"
	}
	if path != "" {
		path += "."
	}
	return path, t.Kind == model.KindRecord
}

// assertAll pins the records of some steps, and those nested in them.
func (h *header) assertAll(w *writer, steps []step) {
	if h.checker != "" {
		w.depth = 1
	}
	for _, s := range steps {
		if s.isForward || s.class == nil {
			continue
		}
		typeName := s.node.String()
		w.assertSize(typeName, s.record.Layout.Size)
		s.class.assertOffsets(w, typeName, "", 0)
		h.assertAll(w, s.steps)
	}
}

// assertOffsets covers the members of a class, and those of the records that it defines inline.
func (c *class) assertOffsets(w *writer, typeName, path string, start model.Bits) {
	for i := range c.decl.Members {
		m, offset := &c.decl.Members[i], start+c.Places[i].Offset
		if m.BitField || path != "" && isHidden(*m) && c.decl.Language == model.CPlusPlus {
			continue
		}
		if m.Name != "" {
			w.assertOffset(typeName, path+m.Name, offset)
		}
		if inner := c.inlineClass(i); inner != nil {
			if further, ok := pathInto(m); ok {
				inner.assertOffsets(w, typeName, path+further, offset)
			}
		}
	}
}
