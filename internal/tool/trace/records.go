package trace

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// An opRecord is an op as it was at a snapshot.
type opRecord struct {
	op                *payload.Op
	defined, operands []*payload.Value
	constant          payload.Attr // Set for a constant.
}

func recordOf(op *payload.Op) opRecord {
	s := opRecord{op: op, operands: op.Operands()}
	eachDefined(op, func(v *payload.Value) { s.defined = append(s.defined, v) })
	if op.NumResults() == 1 {
		s.constant = op.Result(0).Constant()
	}
	return s
}

// appendRecords records op and all that is in it.
func (c *snapshotter) appendRecords(records []opRecord, op *payload.Op) []opRecord {
	c.walk(op, func(inner *payload.Op) { records = append(records, recordOf(inner)) })
	return records
}

func countRecords(parts []*part) (count int) {
	for _, p := range parts {
		count += len(p.ops)
	}
	return count
}

func appendRecordsIn(records []opRecord, parts []*part) []opRecord {
	records = slices.Grow(records, countRecords(parts))
	for _, p := range parts {
		records = append(records, p.ops...)
	}
	return records
}

// formerFunctions has the parts of the top-level ops that are being replaced, for their successors to inherit names from.
type formerFunctions struct {
	byOp   map[*payload.Op][]*part
	byName map[string]*payload.Op
}

func formerFunctionsIn(parts []*part) formerFunctions {
	formers := formerFunctions{byOp: map[*payload.Op][]*part{}, byName: map[string]*payload.Op{}}
	var top *namespace
	var function *payload.Op
	for _, p := range parts {
		if p.top == nil {
			continue
		}
		if p.top != top {
			top = p.top
			function = p.ops[0].op
			formers.byName[function.SymbolName()] = function
		}
		formers.byOp[function] = append(formers.byOp[function], p)
	}
	delete(formers.byName, "")
	return formers
}

// of gives the records of op, or else those of the function that it has replaced.
func (f formerFunctions) of(op *payload.Op) []opRecord {
	if parts := f.byOp[op]; parts != nil {
		return appendRecordsIn(nil, parts)
	}
	return appendRecordsIn(nil, f.byOp[f.byName[op.SymbolName()]])
}
