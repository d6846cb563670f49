// Package decode reads bytes as a record of some type.
//
// A [Plan] is worked out once for a type: a tree of [Node]s, each of which says where a
// value lies and how its bits are read. [Plan.Stream] cuts data into records, and [HexDump]
// turns the text of a dump back into data.
package decode

import (
	"errors"
	"fmt"

	"github.com/structlens/structlens/model"
)

// Kind tells how a node is read.
type Kind uint8

// The kinds of node.
const (
	Integer   Kind = iota
	Character      // an integer that may stand for a letter
	Boolean
	Enum
	Pointer
	Float
	Text    // Count code units, up to the first that is zero
	Raw     // bytes whose meaning is not known
	Unknown // it has no known place or size
	Array   // Count of Elem
	Record  // Fields
	// Inlined is a base or an anonymous member, whose Fields belong to its holder.
	Inlined
)

// Node is a value in a record. Within an array, its offset is that in the first element.
type Node struct {
	Kind Kind
	model.Span
	Name   string // empty for an element
	IsBase bool

	Signed, BigEndian, BitField bool
	Format                      model.FloatFormat
	enum                        *enumerators

	Fields []*Node
	Elem   *Node
	Count  int
	Stride int // the bytes of one element
}

// Order is the byte order of the data.
type Order string

// The orders. Little and Big read what a machine of that order would have written with the
// same layout, bit-fields included. Network leaves bit-fields as the target has them, as
// headers for protocols declare those once for each order.
const (
	TargetOrder Order = "target"
	Little      Order = "little"
	Big         Order = "big"
	Network     Order = "network"
)

// Orders lists them all.
var Orders = []Order{TargetOrder, Little, Big, Network}

// These bound what a small input can ask for: unions and bases can double at each level.
const (
	// MaxRecordSize is the most data that is held at once.
	MaxRecordSize = 256 << 20
	maxNodes      = 1 << 20
	maxValues     = 4 * MaxRecordSize
	maxDepth      = 1000
)

var errTooLarge = errors.New("it is too large to decode")

// Plan is how to read one type.
type Plan struct {
	Root *Node
	Size int
	// Order is never TargetOrder.
	Order Order
	// tail is the flexible array that ends the record, if any.
	tail *Node
}

type planner struct {
	*model.Flattener
	target *model.Target
	order  Order
	size   model.Bits
	enums  map[*model.Enum]*enumerators

	nodes, depth int
	values       model.Bytes // that one record holds
	repeats      int64       // of what is being planned, by the arrays around it
	err          error
}

// NewPlan plans for a complete object.
func NewPlan(layouts *model.Flattener, r *model.Record, target *model.Target, order Order) (*Plan, error) {
	if order == TargetOrder {
		order = Little
		if target.BigEndian {
			order = Big
		}
	}
	size := r.Layout.Size
	if size > MaxRecordSize {
		return nil, fmt.Errorf("%w: it has more than %d bytes", errTooLarge, MaxRecordSize)
	}
	p := planner{Flattener: layouts, target: target, order: order, size: size.Bits(), enums: map[*model.Enum]*enumerators{}, repeats: 1}
	plan := &Plan{Root: &Node{Kind: Record, Span: model.Span{Size: size.Bits()}}, Size: int(size), Order: order}
	plan.Root.Fields = p.fields(r, 0, true)
	if p.err != nil {
		return nil, p.err
	}
	plan.tail = p.flexibleTail(r, plan.Root)
	if size == 0 && plan.tail == nil {
		return nil, errors.New("it has no bytes")
	}
	return plan, p.err
}

// flexibleTail plans the elements of a last member that is declared without any.
func (p *planner) flexibleTail(r *model.Record, root *Node) *Node {
	members := r.Decl.Members
	if len(members) == 0 || r.Decl.Kind == model.Union {
		return nil
	}
	last := &members[len(members)-1]
	if !last.Type.IsFlexible() {
		return nil
	}
	array, tail := last.Type.Underlying(), root.Fields[len(root.Fields)-1]
	stride := array.Elem.RecordedSize()
	if tail.Name != last.Label() || stride <= 0 || stride > MaxRecordSize {
		return nil
	}
	p.size = tail.Offset + stride.Bits()
	*tail = *p.array(array.Elem, 1, model.Span{Offset: tail.Offset, Size: stride.Bits()})
	tail.Name, tail.Count, tail.Size = last.Label(), 0, 0
	return tail
}

// fields plans the parts of a record that starts at an offset.
func (p *planner) fields(r *model.Record, at model.Bits, complete bool) (nodes []*Node) {
	for _, field := range p.Fields(r, complete) {
		if p.err != nil {
			return nil
		}
		nodes = append(nodes, p.field(field, at))
	}
	if complete {
		for _, span := range p.Object(r).Unknown {
			start := model.AlignUp(span.Offset, 8)
			node := p.node(Raw, model.Span{Offset: at + start, Size: max(span.End()&^7-start, 0)})
			node.Name = "(unknown)"
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func (p *planner) field(field model.Field, at model.Bits) (node *Node) {
	span := model.Span{Offset: at + field.Offset, Size: field.Size}
	switch {
	case field.Offset == model.Unknown:
		node = p.node(Unknown, model.Span{Offset: at})
	case field.Size == model.Unknown:
		node = p.node(Unknown, model.Span{Offset: span.Offset})
	case field.Kind == model.FieldVtordisp:
		node = p.number(Integer, span, model.TargetOrder)
		node.Signed = true
	case field.Type == nil:
		node = p.number(Pointer, span, model.TargetOrder)
	case field.Kind.IsBase():
		node = p.record(field.Type.Record, span, false)
	case field.Member.BitField:
		node = p.bitField(field.Type, span)
	default:
		node = p.value(field.Type, span)
	}
	node.Name, node.IsBase = field.Name, field.Kind.IsBase()
	if field.Member != nil {
		node.Name = field.Member.Label()
	} else if !node.IsBase {
		node.Name = "(" + field.Name + ")"
	}
	if node.Kind == Record && (node.IsBase || field.Name == "") {
		node.Kind = Inlined
	}
	return node
}

func (p *planner) node(kind Kind, span model.Span) *Node {
	p.nodes++
	p.values += model.Bytes(p.repeats)
	switch {
	case p.err != nil:
	case p.nodes > maxNodes || p.values > maxValues:
		p.err = fmt.Errorf("%w: it has more than %d members, or %d values", errTooLarge, maxNodes, maxValues)
	case p.depth > maxDepth:
		p.err = fmt.Errorf("%w: it nests deeper than %d", errTooLarge, maxDepth)
	case span.Offset < 0 || span.Size < 0 || span.End() > p.size && kind != Record:
		p.err = fmt.Errorf("its debug info puts a member outside it, at byte %d", span.Offset.Floor())
	}
	return &Node{Kind: kind, Span: span}
}

func (p *planner) record(r *model.Record, span model.Span, complete bool) *Node {
	if r == nil {
		return p.node(Raw, span)
	}
	node := p.node(Record, span)
	p.depth++
	node.Fields = p.fields(r, span.Offset, complete)
	p.depth--
	return node
}

// value plans a type that fills a span of whole bytes.
func (p *planner) value(t *model.Type, span model.Span) *Node {
	if span.Offset%8 != 0 || span.Size%8 != 0 {
		return p.bitField(t, span)
	}
	switch t = t.Underlying(); t.Kind {
	case model.KindAtomic:
		if size := t.Elem.RecordedSize(); size != model.Unknown {
			span.Size = min(span.Size, size.Bits()) // it may be padded to a power of two
		}
		return p.value(t.Elem, span)
	case model.KindRecord:
		return p.record(t.Record, span, true)
	case model.KindComplex:
		return p.array(t.Elem, 2, span)
	case model.KindVector:
		if size := t.Elem.RecordedSize().Times(t.Count); size != model.Unknown {
			span.Size = min(span.Size, size.Bits()) // one of three elements has room for four
		}
		return p.array(t.Elem, t.Count, span)
	case model.KindArray:
		return p.array(t.Elem, t.Count, span)
	default:
		return p.scalar(t, span)
	}
}

func (p *planner) array(elem *model.Type, count int64, span model.Span) *Node {
	node := p.node(Array, span)
	if count <= 0 || span.Size == 0 {
		if isCodeUnit(elem) {
			node.Kind, node.Stride = Text, 1
		}
		return node
	}
	stride := span.Size.Floor() / model.Bytes(count)
	if stride == 0 || p.err != nil {
		return p.node(Raw, span)
	}
	node.Count, node.Stride = int(count), int(stride)
	outer := p.repeats
	p.repeats *= count
	p.depth++
	node.Elem = p.value(elem, model.Span{Offset: span.Offset, Size: stride.Bits()})
	p.depth--
	p.repeats = outer
	if isCodeUnit(elem) && stride <= 4 {
		node.Kind = Text
	}
	return node
}
