package snapshot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// definition is a "type" line, which is read when it is first needed.
type definition struct {
	line  *line
	built *model.Type
	open  bool
}

var damagedType = &model.Type{Kind: model.KindOpaque, Name: "?"}

func (l *line) next() token {
	if len(l.typed) == 0 {
		l.fail("the type is cut short")
		return token{text: "void"}
	}
	t := l.typed[0]
	l.typed = l.typed[1:]
	return t
}

func (l *line) skip(word string) bool {
	found := len(l.typed) > 0 && l.typed[0].is(word)
	if found {
		l.typed = l.typed[1:]
	}
	return found
}

// option reads "key=n" if that comes next in the type.
func (l *line) option(key string) int64 {
	if len(l.typed) == 0 || l.typed[0].quoted || !strings.HasPrefix(l.typed[0].text, key+"=") {
		return 0
	}
	return l.parse(l.next().text[len(key)+1:])
}

func (r *reader) parseType(l *line, byValue bool) *model.Type {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > 4*model.MaxNesting {
		l.fail("types nest too deeply")
	}
	if *l.err != nil {
		return damagedType
	}
	first, t := l.next(), &model.Type{}
	switch word := first.text; {
	case first.quoted:
		return r.parseLeaf(l, first, byValue)
	case word == "*" || word == "&" || word == "&&":
		for kind, sign := range indirections {
			if sign == word {
				t.Kind = kind
			}
		}
		t.Size, byValue = cmp.Or(model.Bytes(l.option("size")), r.Target.Pointer), false
	case word == "member":
		t.Kind, t.Size, byValue = model.KindMemberPointer, model.Bytes(l.option("size")), false
		t.Class = &model.Type{Kind: model.KindRecord, Name: l.next().text}
	case word == "[]":
		t.Kind, t.Count = model.KindArray, model.Flexible
	case word[0] == '[':
		t.Kind, t.Count = model.KindArray, l.parse(strings.TrimSuffix(word[1:], "]"))
	case word == "vector":
		t.Kind, t.Count, t.Size = model.KindVector, l.option("count"), model.Bytes(l.option("size"))
	case word == "atomic":
		t.Kind = model.KindAtomic
	case slices.Contains(qualifiers, word):
		t.Kind, t.Name = model.KindQualified, word
	case (word == "func" || word == "const-func") && l.skip("("):
		t.Const = word != "func"
		for t.Kind, byValue = model.KindFunction, false; !l.skip(")") && *l.err == nil; l.skip(",") {
			if t.Variadic = l.skip("..."); !t.Variadic {
				t.Params = append(t.Params, r.parseType(l, false))
			}
		}
	default:
		return r.parseLeaf(l, first, byValue)
	}
	t.Elem = r.parseType(l, byValue)
	return t
}

func (r *reader) parseLeaf(l *line, first token, byValue bool) *model.Type {
	if first.is("void") {
		return model.Void
	}
	declared := first.is("declared")
	if declared {
		first = l.next()
	}
	t, isRecord := &model.Type{Kind: model.KindRecord, Name: first.text}, first.is("record")
	if !first.quoted && slices.Contains(keywords, first.text) {
		t.Keyword, isRecord = first.text, true
	}
	if isRecord {
		t.Name = l.next().text
	}
	switch {
	case declared || !byValue:
	case !isRecord:
		return r.defined(l, t.Name)
	default:
		t.Record = r.recordNamed(l, t.Name)
		if t.Name = t.Record.Name; t.Record.Anonymous {
			t.Name = ""
		}
	}
	return t
}

func (r *reader) defined(user *line, label string) *model.Type {
	d := r.definitions[label]
	if d == nil || d.open {
		user.fail("the type " + strconv.Quote(label) + " is not defined, or is defined by itself")
		return damagedType
	}
	if d.built != nil {
		return d.built
	}
	l := *d.line
	l.words = slices.Clone(l.words[2:])
	t := &model.Type{Name: unlabel(label)}
	kind := l.name()
	t.Size = l.bytes("size")
	_, t.Align = l.alignment()
	switch scalar := slices.Index(scalarWords, kind); {
	case scalar >= 0:
		if t.Kind, t.Scalar = model.KindScalar, model.Scalar(scalar); t.Size == 0 && t.Scalar != model.LongDouble {
			t.Kind = model.KindOpaque
		}
	case kind == "enum":
		if t.Kind, t.Count = model.KindEnum, int64(l.bytes("needs")); t.Count != 0 {
			t.Scalar = model.Int
		}
		if l.flag("tagged") {
			t.Keyword, t.Name = "enum", strings.TrimSpace(strings.TrimPrefix(t.Name, "enum"))
		}
	case kind == "typedef":
		t.Kind = model.KindTypedef
	case kind == "complex":
		t.Kind = model.KindComplex
	default:
		if t.Kind = model.KindOpaque; kind != "opaque" {
			l.fail(strconv.Quote(kind) + " is no kind of type")
		}
	}
	if d.open = true; len(l.typed) > 0 || t.Kind == model.KindComplex {
		t.Elem = r.parseType(&l, true)
	}
	l.finish()
	d.built, d.open = t, false
	return t
}
