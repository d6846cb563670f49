package report

import (
	"io"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

// schemaVersion changes only if a reader of the JSON would break.
const schemaVersion = "1"

type fileJSON struct {
	Path      string `json:"path"`
	ABI       string `json:"abi"`
	Format    string `json:"format"`
	DebugFile string `json:"debug_file,omitempty"`
	Command   string `json:"command,omitempty"`
}

type spanJSON struct {
	Offset model.Bits `json:"bit_offset"`
	Size   model.Bits `json:"bit_size"`
}

type fieldJSON struct {
	Kind       string      `json:"kind"`
	Name       string      `json:"name"`
	Type       string      `json:"type,omitempty"`
	Offset     *model.Bits `json:"bit_offset"`
	Size       *model.Bits `json:"bit_size"`
	BitField   bool        `json:"bit_field,omitempty"`
	OffsetFrom string      `json:"offset_from,omitempty"`
}

type differenceJSON struct {
	Subject   string      `json:"subject"`
	Observed  *model.Bits `json:"observed_bits"`
	Predicted *model.Bits `json:"predicted_bits"`
}

type stepJSON struct {
	Subject string `json:"subject"`
	Text    string `json:"text"`
}

type reorderJSON struct {
	Size        model.Bytes `json:"size"`
	Members     []string    `json:"members"`
	Declaration string      `json:"declaration"`
}

type withheldJSON struct {
	Saving model.Bytes `json:"saving"`
	Reason string      `json:"reason"`
}

type typeJSON struct {
	Name          string        `json:"name"`
	Kind          string        `json:"kind"`
	DeclaredAt    string        `json:"declared_at"`
	ABI           string        `json:"abi"`
	RequestedPack string        `json:"requested_pack,omitempty"`
	Size          model.Bytes   `json:"size"`
	Alignments    []model.Bytes `json:"alignments"`
	Padding       model.Bits    `json:"padding_bits"`
	Tail          model.Bits    `json:"tail_padding_bits"`
	Nested        model.Bits    `json:"nested_padding_bits"`
	NestedPartial bool          `json:"nested_padding_partial,omitempty"`
	Aligned       model.Bits    `json:"aligned_padding_bits"`
	ReusedTail    model.Bits    `json:"reused_tail_bits,omitempty"`
	Saving        model.Bytes   `json:"reorder_saving"`
	Withheld      *withheldJSON `json:"withheld,omitempty"`
	Instances     *int64        `json:"instances,omitempty"`
	TotalSaving   *model.Bytes  `json:"total_saving,omitempty"`
	Verdict       string        `json:"verdict"`
	Pack          []model.Bytes `json:"pack"`
	PackProven    bool          `json:"pack_proven,omitempty"`
	VPtrs         []model.Bytes `json:"vptrs"`
	VPtrOwners    []string      `json:"vptr_owners,omitempty"`
	Fields        []fieldJSON   `json:"fields"`
	Holes         []spanJSON    `json:"holes"`
	Unknown       []spanJSON    `json:"unknown,omitempty"`

	Assumptions []string         `json:"assumptions,omitempty"`
	Notes       []string         `json:"notes,omitempty"`
	Uncertain   []string         `json:"uncertain,omitempty"`
	Differs     bool             `json:"differs,omitempty"`
	Differences []differenceJSON `json:"differences,omitempty"`
	Aliases     []string         `json:"aliases,omitempty"`
	Sites       []string         `json:"sites,omitempty"`
	Units       []string         `json:"units,omitempty"`
	Variant     string           `json:"variant,omitempty"`
	Anonymous   bool             `json:"anonymous,omitempty"`
	System      bool             `json:"system,omitempty"`

	Variables      []variableJSON  `json:"variables,omitempty"`
	VTables        []vtableJSON    `json:"vtables,omitzero"`
	MovedSlots     []movedSlotJSON `json:"moved_slots,omitempty"`
	UnseenVirtuals []string        `json:"unseen_virtuals,omitempty"`
	Steps          []stepJSON      `json:"steps,omitempty"`
	Reordered      *reorderJSON    `json:"reordered,omitempty"`
	AtElement      int64           `json:"at_element,omitempty"`
	AtOffset       []fieldJSON     `json:"at_offset,omitzero"`
}

type findingJSON struct {
	Rule     compare.Rule `json:"rule"`
	Severity string       `json:"severity"`
	Type     string       `json:"type"`
	Message  string       `json:"message"`
	Location string       `json:"location"`
	Cause    string       `json:"cause_location,omitempty"`
	Victims  []victimJSON `json:"victims,omitempty"`
}

type unpredictedJSON struct {
	Name   string `json:"name"`
	ABI    string `json:"abi"`
	Reason string `json:"reason"`
}

func filesJSON(programs []*model.Program) (files []fileJSON) {
	for _, program := range programs {
		for _, f := range program.Files {
			files = append(files, fileJSON{f.Path, program.Target.Name, f.Format, f.DebugFile, f.Command})
		}
	}
	return files
}

func findingsJSON(findings []compare.Finding, message func(compare.Finding) string) []findingJSON {
	return each(findings, func(f compare.Finding) findingJSON {
		return findingJSON{f.Rule, f.Severity.String(), f.Type, message(f), f.Site.String(), f.Cause.String(), victimsJSON(f)}
	})
}

// JSON writes types as they are added. Call Close at the end.
type JSON struct {
	document    *document
	types       []*compare.Type
	unpredicted []unpredictedJSON
	memory      []memoryJSON
	uncompiled  []uncompiledJSON
	summary     *summaryJSON
}

// NewJSON starts a document about some programs.
func NewJSON(w io.Writer, programs []*model.Program) *JSON {
	j := &JSON{document: newDocument(w)}
	addList(j.document, "files", filesJSON(programs))
	j.document.open("types")
	return j
}

// Close ends the document with the findings of its types.
func (j *JSON) Close() error {
	j.document.shut()
	if j.uncompiled != nil {
		addList(j.document, "uncompiled", j.uncompiled)
	}
	if j.unpredicted != nil {
		addList(j.document, "unpredicted", j.unpredicted)
	}
	if j.summary != nil {
		addValue(j.document, "summary", j.summary)
	}
	if j.memory != nil {
		addList(j.document, "memory", j.memory)
	}
	addList(j.document, "findings", findingsJSON(compare.Findings(j.types, compare.Note), AuditMessage))
	return j.document.close()
}

// AddUnpredicted says why a type has no prediction.
func (j *JSON) AddUnpredicted(p *compare.Prediction) {
	j.unpredicted = append(j.unpredicted, unpredictedJSON{p.Source.Name, p.ABI.Name, ObstacleText(p.Obstacle)})
}

// AddComparisons writes several predictions of each type.
func (j *JSON) AddComparisons(comparisons []Comparison) {
	for _, c := range comparisons {
		for _, d := range c.Columns {
			j.Add(d)
		}
	}
}

// Add writes one type.
func (j *JSON) Add(d *Detail) {
	j.types = append(j.types, d.Type)
	t := typeToJSON(d.Type)
	if d.Prediction != nil {
		t.Differs = d.Differs
		t.RequestedPack, t.Uncertain = d.Prediction.Packing.String(), Doubts(d.Prediction.Doubts)
	}
	t.Variables = each(d.Variables, variableToJSON)
	t.addSlots(d)
	t.Steps = each(d.Steps, func(step compare.Step) stepJSON { return stepJSON(step) })
	if d.Reordered != nil {
		t.Reordered = &reorderJSON{Size: d.Reordered.Shape.Size, Declaration: Declaration(d)}
		t.Reordered.Members = each(d.Reordered.Decl.Members, func(m model.Member) string { return m.Name })
	}
	if d.Offset != model.Unknown {
		t.AtOffset, t.AtElement = []fieldJSON{}, d.Element
	}
	for _, o := range d.Occupants {
		o.Name = o.Path
		t.AtOffset = append(t.AtOffset, fieldToJSON(&o.Field))
	}
	addElement(j.document, t)
}

func typeToJSON(t *compare.Type) *typeJSON {
	object, caveats := t.Object, t.Caveats()
	out := &typeJSON{
		Name: t.Name, Kind: t.Decl.Kind.String(), DeclaredAt: t.Site().String(), ABI: t.Target.Name,
		Size: t.Layout.Size, Alignments: orEmpty(t.Alignments), Padding: object.Padding(), Tail: object.Tail(),
		Nested: object.Nested, NestedPartial: object.NestedPartial, Aligned: t.AlignedPadding, ReusedTail: t.Flattener.ReusedTail(t.Record),
		Saving: t.Saving, Verdict: t.Verdict.String(), Pack: orEmpty(t.Pack), PackProven: t.Proven,
		VPtrs: []model.Bytes{}, Holes: spansJSON(object.Holes), Unknown: spansJSON(object.Unknown),
		Assumptions: Assumptions(caveats), Notes: Notes(caveats), Aliases: t.Aliases, Anonymous: t.Anonymous, System: t.System,
	}
	if t.Usage != nil {
		out.Instances, out.TotalSaving = new(t.Usage.Instances()), &t.Usage.Saving
	}
	if t.Withheld != nil {
		out.Withheld = &withheldJSON{t.Withheld.Saving, restraintText(t.Withheld.Restraint)}
	}
	for _, vptr := range object.VPtrs {
		out.VPtrs = append(out.VPtrs, vptr.Offset)
		out.VPtrOwners = append(out.VPtrOwners, vptr.Owner.Name)
	}
	fields := t.Fields()
	out.Fields = make([]fieldJSON, len(fields))
	for i := range fields {
		out.Fields[i] = fieldToJSON(&fields[i])
	}
	if t.Predicted != nil {
		for _, d := range t.Differences() {
			out.Differences = append(out.Differences, differenceJSON{differenceSubject(d), orNull(&d.Observed), orNull(&d.Predicted)})
		}
	}
	if len(t.Sites) > 1 {
		out.Sites = each(t.Sites, model.Site.String)
	}
	if t.Variants > 1 {
		out.Variant = t.VariantName
		out.Units = each(t.Units.Sorted(), func(u *model.Unit) string { return u.Name })
	}
	return out
}

func fieldToJSON(f *model.Field) fieldJSON {
	out := fieldJSON{Kind: f.Kind.String(), Name: f.Name, Offset: orNull(&f.Offset), Size: orNull(&f.Size), BitField: f.Member != nil && f.Member.BitField}
	if f.Type != nil {
		out.Type = f.Type.String()
	}
	if f.Predicted {
		out.OffsetFrom = "rules"
	} else if f.Kind == model.FieldVirtualBase && f.Offset != model.Unknown {
		out.OffsetFrom = "table"
	}
	return out
}

func orNull(bits *model.Bits) *model.Bits {
	if *bits == model.Unknown {
		return nil
	}
	return bits
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func spansJSON(spans []model.Span) []spanJSON {
	converted := make([]spanJSON, len(spans))
	for i, span := range spans {
		converted[i] = spanJSON(span)
	}
	return converted
}

// JSON writes every type of the audit.
func (a *Audit) JSON(w io.Writer) error {
	j := NewJSON(w, a.Programs)
	j.memory = each(a.Memory, memoryToJSON)
	for _, t := range a.Types {
		j.Add(&Detail{Type: t, Offset: model.Unknown})
	}
	return j.Close()
}
