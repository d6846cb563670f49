package compare

import (
	"slices"
	"strconv"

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
		return strconv.Itoa(int(p))
	}
}

// Prediction is a type's declaration laid out for some target and packing.
type Prediction struct {
	// Type holds the predicted layout. It is nil if there can be none, and
	// Obstacle then says why.
	*Type
	Obstacle *Obstacle
	Source   *model.Record
	ABI      *model.Target
	Packing  Packing
	// Doubts are what the binary cannot tell, and could change the result.
	Doubts []Doubt

	trial rules.Trial
}

// Obstacle is why a type cannot be predicted. One field is set.
type Obstacle struct {
	Foreign   bool            // there are no rules for its language
	Machine   *model.Target   // the binary's, for which there are none
	Remarks   []fit.Remark    // why the rules cannot lay it out
	Undefined []*model.Target // for which its source does not define it
	Part      string          // a type that it holds, and that cannot be predicted
}

// Predictor lays out the types of one program for one target and packing.
type Predictor struct {
	// KnownPack gives the pack value of records whose layout does not tell it. It serves
	// under OwnPacking, and is set before the first prediction.
	KnownPack map[*model.Record]model.Bytes

	auditor    *Auditor
	packing    Packing
	engine     *rules.Engine
	retargeter rules.Retargeter
	flattener  *model.Flattener
	parts      model.PerRecord[*Prediction]
	producers  map[*model.Producer]*model.Producer
	slots      *slotFinder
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
	p.slots = a.newSlotFinder(target, model.Recorded)
	p.retargeter = rules.Retargeter{
		From: a.Program.Target, To: target,
		Record: func(r *model.Record) *model.Record { return p.part(r).trial.Class },
	}
	return p
}

// Predict lays out one record.
func (p *Predictor) Predict(r *model.Record) *Prediction {
	if p.packing != OwnPacking && p.auditor.IsSystem(r) {
		return p.predict(r, p.packing)
	}
	return p.part(r)
}

func (p *Predictor) part(r *model.Record) *Prediction {
	result := p.parts.Get(r)
	if result == nil {
		packing := p.packing
		if p.auditor.IsSystem(r) {
			packing = OwnPacking
		}
		if packing == OwnPacking {
			packing = Packing(p.KnownPack[r])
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
	result.Obstacle = p.obstacle(r, f)
	if result.Obstacle != nil {
		return result
	}
	result.trial = p.retarget(f.Best, class, result)
	if packing != OwnPacking {
		result.trial.Decl.Pack, result.trial.Decl.Packed = model.Bytes(max(packing, 0)), false
	}
	shape, err := p.engine.Try(&result.trial)
	if err != nil {
		result.Obstacle = &Obstacle{Remarks: []fit.Remark{{Kind: fit.EngineRefused, Detail: err.Error()}}}
		return result
	}
	class.Decl, class.Layout = result.trial.Decl, shape.Layout
	p.engine.Adopt(shape)
	result.Type = &Type{
		Record: class, Layout: &class.Layout, Flattener: p.flattener, Object: p.flattener.Object(class), Target: result.ABI,
		Alignments: []model.Bytes{shape.Align}, System: p.auditor.IsSystem(r), Variants: 1, VariantName: r.Name, slots: p.slots, fit: f,
	}
	p.judge(result, f, shape)
	p.addDoubts(result, f, shape)
	return result
}

func (p *Predictor) obstacle(r *model.Record, f *fit.Fit) *Obstacle {
	switch {
	case p.retargeter.From.NoRules:
		return &Obstacle{Machine: p.retargeter.From}
	case f.Verdict == fit.Foreign:
		return &Obstacle{Foreign: true}
	case f.Best == nil:
		return &Obstacle{Remarks: f.Remarks}
	}
	for part := range r.Decl.Parts() {
		if p.part(part).Obstacle != nil {
			return &Obstacle{Part: part.Name}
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
		if doubt != "" {
			result.doubt(Doubt{Kind: EngineDoubts, Text: doubt})
		}
	}
	producer, known := p.producers[decl.Producer]
	if !known {
		producer = p.retargeter.Producer(decl.Producer)
		p.producers[decl.Producer] = producer
	}
	decl.Producer, class.Decl.Producer = producer, producer
	trial := *p.engine.TrialOf(class)
	trial.Decl = decl
	if p.retargeter.From == p.retargeter.To {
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
	usual := p.auditor.solver.Solve(standIn.Class).Best.Shape
	part := p.part(standIn.Class)
	trial := part.trial
	if standIn.Align != usual.Align && part.Packing == OwnPacking {
		trial.Decl.Pack, trial.Decl.Packed = standIn.Align, false
		if standIn.Align > usual.NaturalAlign {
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
	trial.Decl.Pack, trial.Decl.Packed = pack, false
	if p.engine.TryInto(&p.spare, &trial) != nil {
		return nil
	}
	return &p.spare
}
