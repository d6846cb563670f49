package snapshot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// typeBlock is a "type" line with its enumerators. It is read when it is first needed.
type typeBlock struct {
	line        *line
	enumerators []model.Enumerator
	built       *model.Type
	open        bool
}

// declareType takes the block at the start of some lines. After a merge, the same one
// may be there twice.
func (r *reader) declareType(lines []line) {
	l := &lines[0]
	b := &typeBlock{line: l}
	for _, value := range lines[1:] {
		if !value.words[0].is("value") {
			break
		}
		value.name() // the verb
		b.enumerators = append(b.enumerators, model.Enumerator{Name: value.name(), Value: value.signed(value.name())})
		value.finish()
	}
	if len(l.words) < 2 {
		l.fail("a name is missing")
		return
	}
	known := cmp.Or(r.blocks[l.words[1].text], b)
	if !slices.Equal(known.line.words, l.words) || !slices.Equal(known.line.typed, l.typed) || !slices.Equal(known.enumerators, b.enumerators) {
		l.fail("the type is defined twice")
	}
	r.blocks[l.words[1].text] = known
}

var unknownType = &model.Type{Kind: model.KindOpaque, Name: "?"}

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

// setting reads "key=value" if that comes next in the type.
func (l *line) setting(key string) (value string, ok bool) {
	if len(l.typed) == 0 {
		return "", false
	}
	value, ok = l.typed[0].valueOf(key)
	if ok {
		l.next()
	}
	return value, ok
}

// option is setting for a number, which is zero if it is not there.
func (l *line) option(key string) int64 {
	if digits, ok := l.setting(key); ok {
		return l.parse(digits)
	}
	return 0
}

func (r *reader) parseType(l *line, byValue bool) *model.Type {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > 4*model.MaxNesting {
		l.fail("types nest too deeply")
	}
	if *l.err != nil {
		return unknownType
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
	case word == "complex=2":
		return model.ComplexOf(r.parseType(l, byValue))
	case word == "func" || word == "const-func":
		t.Kind, t.Const, byValue = model.KindFunction, word != "func", false
		r.parseParameters(l, t)
	default:
		return r.parseLeaf(l, first, byValue)
	}
	t.Elem = r.parseType(l, byValue)
	return t
}

func (r *reader) parseParameters(l *line, t *model.Type) {
	if name, ok := l.setting("call"); ok {
		for t.Convention < model.OtherCall && t.Convention.String() != name {
			t.Convention++
		}
	}
	if !l.skip("(") {
		l.fail("a function has no parameter list")
	}
	for !l.skip(")") && *l.err == nil {
		l.skip(",")
		if l.skip("...") {
			t.Variadic = len(t.Params) > 0 // alone, it only says that C gave no prototype
		} else {
			t.Params = append(t.Params, r.parseType(l, false))
		}
	}
}

func (r *reader) parseLeaf(l *line, first token, byValue bool) *model.Type {
	if first.is("void") {
		return model.Void
	}
	if scalar := parseScalar(l, first.text); scalar != nil {
		return scalar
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
	case declared:
	case !byValue && r.Version == 1:
		return r.pointee1(t)
	case !isRecord:
		return r.defined(l, t.Name)
	case byValue || r.records[t.Name] != nil:
		t.Record = r.recordNamed(l, t.Name)
		t.Name = when(!t.Record.Anonymous, t.Record.Name)
	}
	return t
}

// parseScalar returns nil if what follows a name does not describe a scalar.
func parseScalar(l *line, name string) *model.Type {
	if len(l.typed) == 0 || l.typed[0].quoted {
		return nil
	}
	kind, _, _ := strings.Cut(l.typed[0].text, "=")
	sign, format := slices.Index(signWords, kind), slices.Index(formatWords, kind)
	if sign < 0 && format < 0 {
		return nil
	}
	t := &model.Type{Kind: model.KindScalar, Name: name, Scalar: model.ScalarNamed(name, format >= 0), Size: model.Bytes(l.option(kind))}
	t.Sign, t.Format = model.Sign(max(sign, 0)), model.FloatFormat(max(format, 0))
	if meaning, ok := l.setting("means"); ok {
		t.Scalar = model.Scalar(l.index(scalarWords, meaning))
	}
	order, _ := l.setting("order")
	t.Order, t.Align = model.ByteOrder(l.index(orderWords, order)), model.Bytes(l.option("aligned"))
	if t.Align != 0 && !t.Align.IsAlignment() {
		l.fail("an alignment is no power of two")
	}
	return t
}

func (r *reader) defined(user *line, label string) *model.Type {
	b := r.blocks[label]
	if b == nil || b.open {
		user.fail("the type " + strconv.Quote(label) + " is not defined, or is defined by itself")
		return unknownType
	}
	if b.built != nil {
		return b.built
	}
	l := *b.line
	l.words = slices.Clone(l.words[2:])
	t := &model.Type{Name: unlabel(label)}
	kind := l.name()
	t.Size = l.bytes("size")
	_, t.Align = l.alignment()
	switch scalar := slices.Index(scalarWords, kind); {
	case scalar >= 0:
		scalar1(t, model.Scalar(scalar))
	case kind == "enum":
		r.completeEnum(t, &l, b.enumerators)
	case kind == "typedef":
		t.Kind = model.KindTypedef
	case kind == "complex":
		t.Kind = model.KindComplex
	case kind == "opaque":
		t.Kind = model.KindOpaque
	default:
		l.fail(strconv.Quote(kind) + " is no kind of type")
	}
	if len(l.typed) > 0 && t.Kind != model.KindOpaque && t.Kind != model.KindScalar || t.Kind == model.KindComplex {
		b.open = true
		t.Elem = r.parseType(&l, r.Version == 1)
	}
	l.finish()
	b.built, b.open = t, false
	return t
}

func (r *reader) completeEnum(t *model.Type, l *line, enumerators []model.Enumerator) {
	t.Kind = model.KindEnum
	if l.flag("tagged") {
		t.Keyword, t.Name = "enum", strings.TrimSpace(strings.TrimPrefix(t.Name, "enum"))
	}
	t.Sign = model.Sign(max(slices.IndexFunc(signWords, l.flag), 0))
	if order, _ := l.value("order"); r.Version > 1 {
		t.Order = model.ByteOrder(l.index(orderWords, order))
	}
	if !l.flag("declared") {
		t.Enum = &model.Enum{Enumerators: enumerators, Least: l.bytes("needs"), Unlisted: l.flag("unlisted") || r.Version == 1}
	}
}
