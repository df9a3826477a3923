package llvm

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// A rowAccess is the part of a load or store of vectors that concerns one row.
type rowAccess struct {
	*converter
	op       *payload.Op
	position []int64
	address  value
	// stored is the row's type in memory. A memref gives each element whole bytes, where LLVM would pack a vector's bits.
	stored *payload.Type
}

// accessOf returns what makes the access to each row of a vector of type t.
func (c *converter) accessOf(op *payload.Op, t *payload.Type) (func(position []int64) rowAccess, error) {
	base := op.Named("base")
	elem := c.elemType(base.Type())
	stored := c.rowType(t)
	if base.Type().Elem().IsVector() {
		stored = c.Types.Convert(t)
	} else if elem.IsInt() {
		const bitsPerByte = 8
		stored = stored.WithElem(payload.IntType(int(naturalAlignment(elem)) * bitsPerByte))
	}
	isIndexed := op.Is(vector.GatherName, vector.ScatterName)
	if isIndexed {
		start := c.element(base, op.Group("offsets"))
		return func(position []int64) rowAccess {
			offsets := number{Value: c.row(op.Named("indices"), position)}
			return rowAccess{c, op, position, c.b.Address(start, elem, offsets), stored}
		}, nil
	}
	if t.Rank() > 1 && (op.Is(vector.ExpandLoadName, vector.CompressStoreName) || t.Rank() > base.Type().Rank() && stored.IsVector()) {
		return nil, refuse("%v has too many dimensions for this access", t)
	}
	start := c.element(base, op.Group("indices"))
	return func(position []int64) rowAccess {
		address := start
		if len(position) > 0 {
			strides := c.stridesOf(base)[base.Type().Rank()-t.Rank():]
			address = c.advance(start, elem, c.distance(strides, payload.JoinMixed(position, nil)))
		}
		return rowAccess{c, op, position, address, stored}
	}, nil
}

// holdsWholeVectors reports whether an access is to a memref whose elements are vectors.
func holdsWholeVectors(op *payload.Op) bool { return op.Named("base").Type().Elem().IsVector() }

// reading is the rule of an op that reads a vector, row by row.
func reading(read func(a rowAccess) value) rule {
	return func(c *converter, op *payload.Op) error {
		t := op.Result(0).Type()
		access, err := c.accessOf(op, t)
		if err != nil {
			return err
		}
		if holdsWholeVectors(op) {
			return c.replace(op, read(access(nil)))
		}
		return c.replace(op, c.fromRows(t, func(position []int64) value {
			return c.b.Cast("llvm.trunc", read(access(position)), c.rowType(t))
		}))
	}
}

// writing is the rule of an op that writes a vector, row by row.
func writing(write func(a rowAccess, row value)) rule {
	return func(c *converter, op *payload.Op) error {
		t := op.Named("valueToStore").Type()
		access, err := c.accessOf(op, t)
		if err != nil {
			return err
		}
		if holdsWholeVectors(op) {
			write(access(nil), c.operand(op, "valueToStore"))
			return c.replace(op)
		}
		eachRow(t, func(position []int64) {
			a := access(position)
			write(a, a.inMemory("valueToStore"))
		})
		return c.replace(op)
	}
}

// inMemory is the row of an operand, in the type in which it is stored.
func (a rowAccess) inMemory(slot string) value {
	return a.b.Cast("llvm.zext", a.row(a.op.Named(slot), a.position), a.stored)
}

func (a rowAccess) maskRow() value { return a.row(a.op.Named("mask"), a.position) }

// alignment is what the op promises of its first row; or else that of an element or, if that was asked for, of a row.
func (a rowAccess) alignment() int64 {
	isFirst := !slices.ContainsFunc(a.position, func(at int64) bool { return at != 0 })
	switch {
	case a.op.HasAttr("alignment") && isFirst:
		return a.op.Int("alignment")
	case a.VectorAlignment && llvmtype.IsPointer(a.address.Type()):
		return naturalAlignment(a.stored)
	}
	return naturalAlignment(a.elemType(a.op.Named("base").Type()))
}

// alignment32 is the attribute as the intrinsics take it.
func (a rowAccess) alignment32() payload.NamedAttr {
	return llvm.Attr("alignment", payload.Int(payload.I32, a.alignment()))
}

func loadRow(a rowAccess) value {
	return a.b.Load(a.stored, a.address, alignmentAttr(a.alignment()), nonTemporal(a.op))
}

func storeRow(a rowAccess, row value) {
	a.b.Store(row, a.address, alignmentAttr(a.alignment()), nonTemporal(a.op))
}

func (a rowAccess) readMasked(intrinsic string, attrs ...payload.NamedAttr) value {
	return a.b.Typed(llvm.Intrinsic+intrinsic, a.stored, []value{a.address, a.maskRow(), a.inMemory("pass_thru")}, attrs...)
}

func (a rowAccess) writeMasked(intrinsic string, row value, attrs ...payload.NamedAttr) {
	a.b.Do(llvm.Intrinsic+intrinsic, []value{row, a.address, a.maskRow()}, attrs...)
}

func maskedLoadRow(a rowAccess) value       { return a.readMasked("masked.load", a.alignment32()) }
func gatherRow(a rowAccess) value           { return a.readMasked("masked.gather", a.alignment32()) }
func expandRow(a rowAccess) value           { return a.readMasked("masked.expandload") }
func maskedStoreRow(a rowAccess, row value) { a.writeMasked("masked.store", row, a.alignment32()) }
func scatterRow(a rowAccess, row value)     { a.writeMasked("masked.scatter", row, a.alignment32()) }
func compressRow(a rowAccess, row value)    { a.writeMasked("masked.compressstore", row) }
