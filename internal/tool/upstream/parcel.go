package upstream

import (
	"errors"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// A target goes to mlir-opt as generic text, with the symbols that it names, and comes back with locations that point into
// that text. Each line is mapped to the location of the op that was printed there, so results and errors point to the
// user's file again. The target op itself is kept and only its contents are swapped, so handles to it stay valid.

const (
	moduleOp = "builtin.module"
	// inputName is what mlir-opt calls the text that it is sent.
	inputName = "<stdin>"
)

// parcel is a target as it is sent.
type parcel struct {
	target *payload.Op
	text   string
	// lines has the location of the innermost op on each line of the text, from 1.
	lines     []payload.Loc
	resources map[string]*payload.Resource
}

func pack(ctx *payload.Context, target *payload.Op) *parcel {
	p := &parcel{target: target, resources: map[string]*payload.Resource{}}
	rw := payload.NewRewriter(ctx)
	module := rw.Clone(target, nil)
	if !target.Is(moduleOp) {
		module = withSymbols(rw, module, target)
	}
	spans := map[*payload.Op][2]int{}
	p.text = grammar.Text(module,
		grammar.PrintOptions{Generic: true, Lines: func(op *payload.Op, first, last int) { spans[op] = [2]int{first, last} }})
	p.lines = slices.Repeat([]payload.Loc{target.Loc()}, strings.Count(p.text, "\n")+2)
	module.WalkDown(func(op *payload.Op) bool {
		for line := spans[op][0]; line <= spans[op][1] && op.Loc().Source() != nil; line++ {
			p.lines[line] = op.Loc()
		}
		for _, attr := range op.Attrs() {
			if blob, ok := attr.Value.(payload.ResourceAttr); ok {
				p.resources[blob.Resource.Name] = blob.Resource
			}
		}
		return true
	})
	return p
}

// withSymbols puts the copy of a target first in a module, before the symbols that it names. Functions go without their bodies.
func withSymbols(rw *payload.Rewriter, copied, target *payload.Op) *payload.Op {
	body := payload.NewBlock()
	module := rw.Create(moduleOp, payload.Spec{Regions: []*payload.Region{payload.NewRegion(body)}})
	rw.SetPoint(payload.AtEnd(body))
	rw.Move(copied, rw.Point())
	var symbols payload.Symbols
	seen := map[*payload.Op]bool{nil: true, target: true}
	for sent := copied; sent != nil && target.Parent() != nil; sent = sent.Next() {
		sent.Walk(func(op *payload.Op) {
			for _, attr := range op.Attrs() {
				ref, ok := attr.Value.(payload.SymbolRefAttr)
				if !ok {
					continue
				}
				symbol := symbols.Resolve(target.Parent(), payload.SymbolRefAttr{Name: ref.Name})
				if seen[symbol] {
					continue
				}
				seen[symbol] = true
				rw.Loc = symbol.Loc()
				if symbol.Is("func.func") {
					rw.SetAttr(rw.CreateFrom(symbol.Def(), symbol.Spec()), "sym_visibility", payload.StringAttr("private"))
				} else {
					rw.Clone(symbol, nil)
				}
			}
		})
	}
	return module
}

// at is the location of a line of the text that was sent.
func (p *parcel) at(line int) payload.Loc {
	if line < 1 || line >= len(p.lines) {
		return p.target.Loc()
	}
	return p.lines[line]
}

// sentPlace is the first place in the text that was sent that a location names. Without one, its line is 0.
func sentPlace(attr payload.Attr) payload.LocationAttr {
	loc, _ := attr.(payload.LocationAttr)
	if loc.Kind == payload.LocationFile && loc.Name == inputName {
		return loc
	}
	for _, part := range loc.Parts.Elems() {
		if place := sentPlace(part); place.Line > 0 {
			return place
		}
	}
	return payload.LocationAttr{}
}

// unpack gives the target the attributes and the regions that came back for it.
func (p *parcel) unpack(rw *payload.Rewriter, module *payload.Op) error {
	p.restore(payload.NewRewriter(rw.Context()), module)
	result := module
	if !p.target.Is(moduleOp) {
		result = nil
		for op := range module.Body().Ops() {
			if result == nil && op.Is(p.target.Name()) && op.SymbolName() == p.target.SymbolName() {
				result = op
			}
		}
	}
	if result == nil || len(result.Regions()) != len(p.target.Regions()) {
		return errors.New("the target is not in it")
	}
	old := make([]*payload.Region, len(result.Regions()))
	for i, region := range p.target.Regions() {
		old[i] = rw.TakeRegion(region)
		rw.InsertBlocks(region, 0, rw.CloneRegion(result.Region(i), nil).Blocks()...)
	}
	rw.Erase(rw.At(payload.Point{}).CreateFrom(p.target.Def(), payload.Spec{Regions: old}))
	for _, attr := range slices.Concat(p.target.Attrs(), result.Attrs()) {
		rw.SetAttr(p.target, attr.Name, result.Attr(attr.Name))
	}
	if result == module || p.target.Parent() == nil {
		return nil
	}
	var symbols payload.Symbols
	for op := range module.Body().Ops() { // A pass may declare a function that it calls.
		if op.SymbolName() != "" && symbols.In(p.target.Parent(), op.SymbolName()) == nil {
			rw.At(payload.Before(p.target)).Clone(op, nil)
		}
	}
	return nil
}

// restore gives what came back the locations and the resources of what it was made from.
func (p *parcel) restore(rw *payload.Rewriter, module *payload.Op) {
	module.Walk(func(op *payload.Op) {
		rw.SetLoc(op, p.at(sentPlace(op.Loc().Attr()).Line))
		for _, region := range op.Regions() {
			for _, block := range region.Blocks() {
				for _, arg := range block.Args() {
					rw.SetArgLoc(arg, op.Loc())
				}
			}
		}
		for _, attr := range slices.Clone(op.Attrs()) {
			if blob, ok := attr.Value.(payload.ResourceAttr); ok && p.resources[blob.Resource.Name] != nil &&
				p.resources[blob.Resource.Name].Data == blob.Resource.Data {
				rw.SetAttr(op, attr.Name, payload.ResourceAttr{Resource: p.resources[blob.Resource.Name], Type: blob.Type})
			}
		}
	})
}
