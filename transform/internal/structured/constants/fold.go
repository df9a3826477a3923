package constants

import (
	"encoding/binary"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/fusion"
)

// Fold replaces an elementwise op on constants by a constant, and reports whether it did. It does not if the result
// would be more than growth times as large as the inputs, since reading that costs more than computing it.
//
//	transpose(constant) => constant
func Fold(rw *payload.Rewriter, s linalg.Structured, growth int64) bool {
	if s.NumResults() != 1 || !s.OnTensors() || !s.IsAllParallel() || s.HasDynamicShape() || s.Reads(s.NumInputs()) ||
		!s.InitMap(0).IsPermutation() || !s.HasProjectedMaps() || s.Result(0).Type().Encoding() != nil {
		return false
	}
	t := s.Result(0).Type()
	toLoops := s.InitMap(0).Inverse()
	var inputs []input
	stored := int64(0)
	for i, v := range s.Inputs() {
		dense, ok := elements(v)
		if !ok {
			return false
		}
		own := stridesOf(dense)
		strides := make([]int, t.Rank())
		dims, _ := s.Maps()[i].Compose(toLoops).Projection()
		for position, dim := range dims {
			strides[dim] = own[position]
		}
		inputs = append(inputs, input{dense.Bytes(), dense.Type().Elem(), strides})
		stored += int64(len(dense.Bytes()))
	}
	size := payload.ElemBytes(t.Elem())
	if t.NumElements() <= 0 || t.NumElements() > growth*stored/int64(size) {
		return false
	}
	result := make([]byte, int(t.NumElements())*size)
	if s.Forwards() {
		stridedCopy{t.Shape(), rowMajor(t), inputs[0].strides, size}.run(result, inputs[0].raw)
	} else if !compute(s, inputs, result) {
		return false
	}
	rw.InsertBefore(s.Op)
	operands := producersOf(s.Op)
	rw.Replace(s.Op, rw.Constant(payload.DenseFromBytes(t, string(result))))
	fusion.EraseUnused(rw, operands)
	return true
}

func producersOf(op *payload.Op) (ops []*payload.Op) {
	for _, operand := range op.Operands() {
		ops = append(ops, operand.Op())
	}
	return ops
}

// input is a constant, with its stride along each dimension of the result.
type input struct {
	raw     string
	elem    *payload.Type
	strides []int
}

const wordBytes = 8

func (in input) at(position []int64) arith.Word {
	offset := 0
	for dim, index := range position {
		offset += int(index) * in.strides[dim]
	}
	var bits [wordBytes]byte
	copy(bits[:payload.ElemBytes(in.elem)], in.raw[offset:])
	return arith.FromBits(in.elem, binary.LittleEndian.Uint64(bits[:]))
}

// program is a scalar body over a file of words. The first words are the inputs.
type program struct {
	words        []arith.Word
	places       map[*payload.Value]int
	instructions []instruction
}

type instruction struct {
	kernel arith.Kernel
	args   [3]int
	result int
}

// place finds a value's word, and adds what computes it. It fails for a value that is not known at build time.
func (p *program) place(v *payload.Value, body *payload.Block) (int, bool) {
	if place, known := p.places[v]; known {
		return place, true
	}
	if !arith.FitsWord(v.Type()) {
		return 0, false
	}
	var word arith.Word
	switch constant := v.Constant().(type) {
	case payload.IntAttr, payload.FloatAttr:
		word = arith.WordOf(constant)
	default:
		if v.IsArg() || v.Block() != body {
			return 0, false
		}
		next := instruction{kernel: arith.KernelOf(v.Op(), v.Index())}
		if next.kernel == nil || v.Op().NumOperands() > len(next.args) {
			return 0, false
		}
		for i, operand := range v.Op().Operands() {
			place, ok := p.place(operand, body)
			if !ok {
				return 0, false
			}
			next.args[i] = place
		}
		next.result = len(p.words)
		p.instructions = append(p.instructions, next)
	}
	p.places[v] = len(p.words)
	p.words = append(p.words, word)
	return p.places[v], true
}

// compute runs the body for each element of the result. It fails if one is not defined.
func compute(s linalg.Structured, inputs []input, result []byte) bool {
	p := program{words: make([]arith.Word, len(inputs)), places: map[*payload.Value]int{}}
	for i, in := range inputs {
		if !arith.FitsWord(in.elem) {
			return false
		}
		p.places[s.Arg(i)] = i
	}
	yielded, ok := p.place(s.Yielded(0), s.Body())
	if !ok || !s.HasArithmeticBody() {
		return false
	}
	t := s.Result(0).Type()
	size := payload.ElemBytes(t.Elem())
	position := make([]int64, t.Rank())
	for element := range slices.Chunk(result, size) {
		for i, in := range inputs {
			p.words[i] = in.at(position)
		}
		for _, step := range p.instructions {
			p.words[step.result], ok = step.kernel(p.words[step.args[0]], p.words[step.args[1]], p.words[step.args[2]])
			if !ok {
				return false
			}
		}
		var bits [wordBytes]byte
		binary.LittleEndian.PutUint64(bits[:], p.words[yielded].Bits(t.Elem()))
		copy(element, bits[:])
		advance(position, t.Shape())
	}
	return true
}

// advance steps to the next position in row-major order.
func advance(position, shape []int64) {
	for dim := len(position) - 1; dim >= 0; dim-- {
		position[dim]++
		if position[dim] < shape[dim] {
			return
		}
		position[dim] = 0
	}
}
