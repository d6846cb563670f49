package compare

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Packing is what a prediction does about #pragma pack: a pack value, or one of
// the two constants.
type Packing model.Bytes

// The packings that are no pack value.
const (
	OwnPacking Packing = 0
	NoPacking  Packing = -1
)

func (p Packing) String() string {
	switch p {
	case OwnPacking:
		return ""
	case NoPacking:
		return "none"
	default:
		return fmt.Sprint(int(p))
	}
}

// Prediction is a type's declaration laid out for some target and packing.
type Prediction struct {
	// Type holds the predicted layout. It is nil if there can be none, and Err
	// then says why.
	*Type
	Err     error
	Source  *model.Record
	ABI     *model.Target
	Packing Packing
	// Doubts are what the binary cannot tell, and could change the result.
	Doubts []string

	trial rules.Trial
}

// Predictor lays out the types of one program for one target and packing.
type Predictor struct {
	auditor    *Auditor
	packing    Packing
	engine     *rules.Engine
	retargeter rules.Retargeter
	flattener  *model.Flattener
	parts      model.PerRecord[*Prediction]
	producers  map[*model.Producer]*model.Producer
	spare      rules.Shape
}

// NewPredictor returns a predictor. A packing applies to each type asked for and
// to those that it holds, as a pragma above them all would; but system types
// keep their own.
func (a *Auditor) NewPredictor(target *model.Target, packing Packing) *Predictor {
	p := &Predictor{
		auditor: a, packing: packing, engine: rules.New(target), flattener: model.NewFlattener(model.Recorded),
		parts: model.NewPerRecord[*Prediction](a.Program.Records), producers: map[*model.Producer]*model.Producer{},
	}
	p.retargeter = rules.Retargeter{
		From: a.Program.Target, To: target,
		Record: func(r *model.Record) *model.Record { return p.part(r).trial.Class },
		Class: func(name string) *model.Record {
			if classes := a.Program.Named(name); len(classes) > 0 {
				return classes[0]
			}
			return nil
		},
	}
	return p
}

// Predict lays out one record.
func (p *Predictor) Predict(r *model.Record) *Prediction {
	if p.packing != OwnPacking && p.auditor.isSystem(r) {
		return p.predict(r, p.packing)
	}
	return p.part(r)
}

func (p *Predictor) part(r *model.Record) *Prediction {
	result := p.parts.Get(r)
	if result == nil {
		packing := p.packing
		if p.auditor.isSystem(r) {
			packing = OwnPacking
		}
		result = p.predict(r, packing)
		p.parts.Set(r, result)
	}
	return result
}

// Explain returns the engine's steps for a prediction.
func (p *Predictor) Explain(result *Prediction) []rules.Step { return explain(p.engine, result.trial) }

func (p *Predictor) predict(r *model.Record, packing Packing) *Prediction {
	result := &Prediction{Source: r, ABI: p.engine.Target(), Packing: packing}
	class := &model.Record{Name: r.Name, Aliases: r.Aliases, Anonymous: r.Anonymous, Local: r.Local, Sites: r.Sites, Units: r.Units}
	result.trial.Class = class
	f := p.auditor.solver.Solve(r)
	if result.Err = p.obstacle(r, f); result.Err != nil {
		return result
	}
	result.trial = p.retarget(f.Best, class, result)
	if packing != OwnPacking {
		result.trial.Decl.Pack, result.trial.Decl.Packed = model.Bytes(max(packing, 0)), false
	}
	shape, err := p.engine.Try(&result.trial)
	if err != nil {
		result.Err = err
		return result
	}
	class.Decl, class.Layout = result.trial.Decl, shape.Layout
	p.engine.Adopt(shape)
	result.Type = &Type{
		Record: class, Layout: &class.Layout, Flattener: p.flattener, Object: p.flattener.Object(class), Target: result.ABI,
		Alignments: []model.Bytes{shape.Align}, System: p.auditor.isSystem(r), Variants: 1,
	}
	result.describeReading(f)
	p.judge(result, f, shape)
	p.addDoubts(result, f, shape)
	return result
}

func (p *Predictor) obstacle(r *model.Record, f *fit.Fit) error {
	switch {
	case f.Verdict == fit.Foreign:
		return errors.New("there are no rules for its language or machine")
	case f.Best == nil:
		return errors.New(strings.Join(f.Notes, "; "))
	}
	for part := range r.Decl.Parts() {
		if p.part(part).Err != nil {
			return fmt.Errorf("it holds %s, which cannot be predicted", part.Name)
		}
	}
	return nil
}

// retarget turns a reading into a trial on the predictor's target.
func (p *Predictor) retarget(reading *fit.Reading, class *model.Record, result *Prediction) rules.Trial {
	decl := reading.Trial.Decl
	decl.Bases, decl.Members = slices.Clone(decl.Bases), slices.Clone(decl.Members)
	for i := range decl.Bases {
		decl.Bases[i].Type, _ = p.retargeter.Type(decl.Bases[i].Type)
	}
	for i := range decl.Members {
		var doubt string
		decl.Members[i].Type, doubt = p.retargeter.Type(decl.Members[i].Type)
		result.doubt(doubt)
	}
	producer, known := p.producers[decl.Producer]
	if !known {
		producer = p.retargeter.Producer(decl.Producer)
		p.producers[decl.Producer] = producer
	}
	decl.Producer, class.Decl.Producer = producer, producer
	trial := *p.engine.TrialOf(class)
	if trial.Decl = decl; p.retargeter.From == p.retargeter.To {
		trial.Dialect = reading.Trial.Dialect
	}
	for _, standIn := range reading.Trial.StandIns {
		if shape := p.retargetStandIn(standIn); shape != nil {
			trial.StandIns = append(trial.StandIns, shape)
		}
	}
	return trial
}

// retargetStandIn carries over what a reading has learnt of a part: that it is
// packed, or whether it is POD.
func (p *Predictor) retargetStandIn(standIn *rules.Shape) *rules.Shape {
	usual, part := p.auditor.solver.Solve(standIn.Class).Best.Shape, p.part(standIn.Class)
	trial := part.trial
	if standIn.Align != usual.Align && part.Packing == OwnPacking {
		if trial.Decl.Pack, trial.Decl.Packed = standIn.Align, false; standIn.Align > usual.NaturalAlign {
			trial.Decl.Align = standIn.Align
		}
	}
	shape, err := p.engine.Try(&trial)
	switch {
	case err != nil:
		return nil
	case p.retargeter.From == p.retargeter.To && part.Packing == OwnPacking:
		shape.Traits = standIn.Traits
	case standIn.POD != usual.POD && !p.engine.Target().Microsoft():
		return shape.WithPOD(standIn.POD)
	}
	return shape
}

// judge gives the verdict and pack list that the predicted layout would get.
func (p *Predictor) judge(result *Prediction, f *fit.Fit, shape *rules.Shape) {
	same := func(pack model.Bytes) bool {
		other := p.repacked(result.trial, pack)
		return other != nil && other.Layout.SamePlaces(&shape.Layout)
	}
	unpacked := result.trial.Decl.Pack == 0 && !result.trial.Decl.Packed
	for _, pack := range fit.PackValues {
		if unpacked && p.engine.Unlimited(&result.trial, shape.Align, pack) || same(pack) {
			result.Pack = append(result.Pack, pack)
		}
	}
	switch {
	case f.Verdict == fit.Adjusted || !f.Verdict.IsExplained():
		result.Verdict = f.Verdict
	case !unpacked && !same(0):
		result.Verdict = fit.Packed
	}
}

// repacked returns a shape that lasts until the next call, or nil if the engine refuses.
func (p *Predictor) repacked(trial rules.Trial, pack model.Bytes) *rules.Shape {
	if trial.Decl.Pack, trial.Decl.Packed = pack, false; p.engine.TryInto(&p.spare, &trial) != nil {
		return nil
	}
	return &p.spare
}

// SameLayout reports whether two layouts of one declaration agree in every
// offset and size, at any depth.
func SameLayout(a, b *Type) bool {
	type pair struct{ a, b *model.Record }
	fieldsOf := func(p pair) (_, _ []model.Field) { return a.Flattener.Fields(p.a, true), b.Flattener.Fields(p.b, true) }
	sameField := func(x, y model.Field) bool {
		samePlace := x.Kind == y.Kind && x.Name == y.Name && x.Offset == y.Offset && (x.Size == y.Size || x.Kind.IsBase())
		return samePlace && (x.Type == nil || (x.Type.Stored() == nil) == (y.Type.Stored() == nil))
	}
	parts := func(p pair) iter.Seq[pair] {
		var pairs []pair
		x, y := fieldsOf(p)
		for i := range min(len(x), len(y)) {
			if sameField(x[i], y[i]) && x[i].Type != nil && x[i].Type.Stored() != nil {
				pairs = append(pairs, pair{x[i].Type.Stored(), y[i].Type.Stored()})
			}
		}
		return slices.Values(pairs)
	}
	for p := range model.PostOrder(parts, pair{a.Record, b.Record}) {
		x, y := fieldsOf(p)
		if p.a.Layout.Size != p.b.Layout.Size || !slices.EqualFunc(x, y, sameField) {
			return false
		}
	}
	return true
}
