package greedy

import "github.com/tinytile/tinytile/payload"

// constantPool keeps one constant of each value, at the top of each isolated region.
type constantPool struct {
	known map[constantKey]*payload.Op
}

type constantKey struct {
	home  *payload.Region
	def   *payload.OpDef
	value payload.Attr
	typ   *payload.Type
}

func keyOfConstant(op *payload.Op, home *payload.Region) constantKey {
	return constantKey{home, op.Def(), op.Result(0).Constant(), op.Result(0).Type()}
}

// constantHome is the region at whose top the constants of a region belong.
func constantHome(region *payload.Region) *payload.Region {
	for {
		parent := region.Parent()
		if parent.Def().Traits&(payload.Isolated|payload.Unregistered) != 0 || parent.Block() == nil || parent.Block().Region() == nil {
			return region
		}
		region = parent.Block().Region()
	}
}

// merge replaces op by an equal constant, and reports true; or else hoists it.
func (p *constantPool) merge(rw *payload.Rewriter, op *payload.Op, home *payload.Region) bool {
	key := keyOfConstant(op, home)
	if known := p.known[key]; known != nil {
		rw.ReplaceOp(op, known)
		return true
	}
	if p.known == nil {
		p.known = map[constantKey]*payload.Op{}
	}
	p.known[key] = op
	prev := op.Prev()
	inPlace := op.Block() == home.Entry() && (prev == nil || prev.Has(payload.ConstantLike) && p.known[keyOfConstant(prev, home)] == prev)
	if !inPlace {
		rw.Move(op, payload.AtStart(home.Entry()))
	}
	return false
}
