// Package conversion rewrites ops into others that work on other types, one op at a time.
//
// A rule reads its op's operands in their converted types, builds new ops, and replaces the op. Wherever a converted value
// meets a user that is not yet converted, or the reverse, the driver puts a builtin.unrealized_conversion_cast between them,
// and it removes a cast as soon as both sides agree. So the ops may be converted in any order, by any number of runs, and
// the IR is valid after each rule: nothing has to be rolled back.
//
//	%s = arith.addi %a, %b : index   =>   %x = cast %a : index to i64 ...;  %y = llvm.add %x, ...;  %s = cast %y : i64 to index
package conversion

import (
	"errors"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// TypeConverter says what each type becomes. The zero value keeps every type.
type TypeConverter struct {
	// Rule returns nil for a type that cannot be converted.
	Rule  func(*payload.Type) *payload.Type
	known map[*payload.Type]*payload.Type
}

// Convert returns what a type becomes, or nil.
func (c *TypeConverter) Convert(t *payload.Type) *payload.Type {
	if c.Rule == nil {
		return t
	}
	converted, ok := c.known[t]
	if !ok {
		converted = c.Rule(t)
		if c.known == nil {
			c.known = map[*payload.Type]*payload.Type{}
		}
		c.known[t] = converted
	}
	return converted
}

// Rule converts an op, with the insertion point before it. As with a pattern, one that returns payload.NoMatch has
// changed nothing, and any other error stops the conversion.
type Rule func(op *payload.Op) error

// Table is the capability of a transform op that stands for a back end's rules. Through it, a test sees that no op is forgotten.
type Table struct{ HasRule func(*payload.OpDef) bool }

// Driver is the state of one conversion, and what its rules change the IR through.
type Driver struct {
	*payload.Rewriter
	Types *TypeConverter
	// Replacing, if set, is told what takes the place of each op: a new op, or nil.
	Replacing func(op, with *payload.Op)

	queue   []*payload.Op
	created []*payload.Op
	isNew   map[*payload.Op]bool
	// converted holds the cast of each value that has needed one.
	converted map[*payload.Value]*payload.Value
	// bypassed lists the casts that rules have looked through, which may now be unused.
	bypassed []*payload.Op
	// kept holds the replacements of results that had no use. They are the user's, and not the rules' scaffolding.
	kept     map[*payload.Op]bool
	refusals map[*payload.Op]error
}

// NewDriver starts a conversion.
func NewDriver(rw *payload.Rewriter, types *TypeConverter) *Driver {
	return &Driver{
		Rewriter: rw, Types: types, isNew: map[*payload.Op]bool{}, converted: map[*payload.Value]*payload.Value{},
		kept: map[*payload.Op]bool{}, refusals: map[*payload.Op]error{},
	}
}

// MarkNew makes an op count as one that the conversion created.
func (d *Driver) MarkNew(op *payload.Op) { d.isNew[op] = true }

// IsNew reports whether the conversion created an op, and may have to convert it in turn.
func (d *Driver) IsNew(op *payload.Op) bool { return d.isNew[op] }

// Run converts the ops in order, and then those that the rules created. ruleFor returns nil for an op that is to stay.
// isFinal picks out the new ops that no rule takes, which saves queueing them.
func (d *Driver) Run(ops []*payload.Op, ruleFor func(*payload.Op) Rule, isFinal func(*payload.Op) bool) error {
	d.queue = ops
	stop := d.Listen(&payload.Listener{Inserted: func(op *payload.Op) {
		d.created = append(d.created, op)
		if !op.Is(castName) && !isFinal(op) {
			d.MarkNew(op)
			d.queue = append(d.queue, op)
		}
	}})
	defer d.sweep()
	defer stop()
	for i := 0; i < len(d.queue); i++ {
		op := d.queue[i]
		if op.IsErased() {
			continue
		}
		rule := ruleFor(op)
		if rule == nil {
			continue
		}
		d.InsertBefore(op)
		err := rule(op)
		if err != nil && !errors.As(err, new(payload.NoMatch)) {
			return payload.AsDiagnostic(err, op.Loc())
		}
		if err != nil {
			d.refusals[op] = err
		}
	}
	return nil
}

// sweep erases what the rules built and did not use after all. Users come after their operands, so it goes backward.
func (d *Driver) sweep() {
	for _, op := range slices.Backward(append(d.bypassed, d.created...)) {
		isDead := !op.IsErased() && !op.IsUsed() && op.NumResults() > 0 && op.Def().Effects == payload.Pure
		if isDead && !d.kept[op] {
			d.Erase(op)
		}
	}
}

// Converted returns a value in its converted type, which must exist.
func (d *Driver) Converted(v *payload.Value) *payload.Value {
	t := d.Types.Convert(v.Type())
	if t == v.Type() {
		return v
	}
	if cast := v.Op(); isSimpleCast(cast) && cast.Operand(0).Type() == t {
		if len(d.bypassed) == 0 || d.bypassed[len(d.bypassed)-1] != cast {
			d.bypassed = append(d.bypassed, cast)
		}
		return cast.Operand(0)
	}
	known := d.converted[v]
	if known == nil || known.Op().IsErased() || known.Type() != t {
		known = newCast(d.At(payload.AfterValue(v)), v, t)
		d.converted[v] = known
	}
	return known
}

// AllConverted applies Converted to each value.
func (d *Driver) AllConverted(values []*payload.Value) []*payload.Value {
	converted := make([]*payload.Value, len(values))
	for i, v := range values {
		converted[i] = d.Converted(v)
	}
	return converted
}

// Finish replaces an op by values that have its results' types, or their converted types. An unused result may be given nil.
func (d *Driver) Finish(op *payload.Op, values ...*payload.Value) {
	if d.Replacing != nil {
		d.Replacing(op, d.standIn(values))
	}
	values = slices.Clone(values)
	for i, v := range values {
		result := op.Result(i)
		if v == nil {
			continue
		}
		if !result.IsUsed() && !d.IsNew(op) {
			d.kept[v.Op()] = true
		}
		values[i] = d.bridge(result, v, payload.Before(op))
	}
	d.Replace(op, values...)
}

// standIn is the op that defines the first of the values or, if there are none, the last that was created.
func (d *Driver) standIn(values []*payload.Value) *payload.Op {
	if len(values) > 0 {
		return values[0].Op()
	}
	return d.Point().Next().Prev()
}

// Retype changes the type of a result or a block argument in place.
func (d *Driver) Retype(v *payload.Value, t *payload.Type) {
	old := v.Type()
	if old == t {
		return
	}
	d.SetType(v, t)
	back := newCast(d.At(payload.AfterValue(v)), v, old)
	d.ReplaceUsesIf(v, back, func(use *payload.Use) bool { return use.Owner() != back.Op() })
	d.removeCastsOf(back, v)
}

// Redirect gives the users of one value another, which has its type or its converted type. A cast goes at a place.
func (d *Driver) Redirect(from, to *payload.Value, at payload.Point) {
	d.ReplaceUses(from, d.bridge(from, to, at))
}

// bridge returns what the users of a value are to use once it is replaced: a cast, unless none needs one.
func (d *Driver) bridge(from, to *payload.Value, at payload.Point) *payload.Value {
	if to.Type() == from.Type() {
		return to
	}
	d.removeCastsOf(from, to)
	if !from.IsUsed() {
		return to
	}
	return newCast(d.At(at), to, from.Type())
}

// removeCastsOf replaces, by another value, the casts of a value to that one's type.
func (d *Driver) removeCastsOf(from, to *payload.Value) {
	for use := range from.Uses() {
		user := use.Owner()
		if isSimpleCast(user) && user.Result(0).Type() == to.Type() {
			d.Replace(user, to)
		}
	}
}
