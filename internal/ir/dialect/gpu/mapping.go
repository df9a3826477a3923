package gpu

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// Unit is what the iterations of a mapped loop run on. It is the name of the attribute, as in #gpu.thread<x>.
type Unit string

// The units.
const (
	Block     Unit = "gpu.block"
	Warpgroup Unit = "gpu.warpgroup"
	Warp      Unit = "gpu.warp"
	Thread    Unit = "gpu.thread"
	Lane      Unit = "gpu.lane"
)

const linearPrefix = "linear_dim_"

// Mapping is the attribute that ties the loops of an scf.forall to the units of a GPU.
type Mapping struct {
	Unit Unit
	// Linear is set if the units are numbered in one sequence, and not along x, y and z.
	Linear bool
	// Dims has the dimension of each loop. Dimension 0 varies fastest.
	Dims []int
	// Mask, unless it is 0, has a bit for each unit that takes part.
	Mask uint64
}

// LinearMapping is the attribute for a number of loops on linear ids, the last of which varies fastest.
func LinearMapping(unit Unit, loops int) payload.Attr {
	attrs := make([]payload.Attr, loops)
	for i := range attrs {
		attrs[i] = payload.DialectAttr{Name: string(unit), Body: linearPrefix + strconv.Itoa(loops-1-i)}
	}
	return payload.Array(attrs...)
}

// UnitOf returns what an op's loops are mapped to, or "" if it is no scf.forall with a valid mapping.
func UnitOf(op *payload.Op) Unit {
	if !op.Is("scf.forall") {
		return ""
	}
	mapping, err := MappingOf(op)
	if err != nil {
		return ""
	}
	return mapping.Unit
}

// MappingOf reads the mapping of an scf.forall.
func MappingOf(forall *payload.Op) (m Mapping, err error) {
	for _, elem := range forall.Elems("mapping") {
		attr, _ := elem.(payload.DialectAttr)
		if attr.Name == "gpu.mask" {
			m.Mask, err = strconv.ParseUint(attr.Body, 0, 64)
			if err != nil || m.Mask == 0 {
				return m, fmt.Errorf("%v must have some of 64 bits set", attr)
			}
			continue
		}
		if err := m.add(attr); err != nil {
			return m, err
		}
	}
	if len(m.Dims) == 0 {
		return m, errors.New("the scf.forall has no mapping")
	}
	if !m.Linear && (m.Mask != 0 || m.Unit == Lane) {
		return m, errors.New("masks and lanes need a linear mapping, such as linear_dim_0")
	}
	return m, nil
}

func (m *Mapping) add(attr payload.DialectAttr) error {
	unit := Unit(attr.Name)
	dim := slices.Index([]string{"x", "y", "z"}, attr.Body)
	number, linear := strings.CutPrefix(attr.Body, linearPrefix)
	if linear && len(number) == 1 {
		dim = strings.Index("0123456789", number)
	}
	switch {
	case dim < 0 || !slices.Contains([]Unit{Block, Warpgroup, Warp, Thread, Lane}, unit):
		return fmt.Errorf("%v names no dimension of a GPU's blocks, warpgroups, warps, threads or lanes", attr)
	case len(m.Dims) > 0 && unit != m.Unit:
		return fmt.Errorf("the mapping mixes #%s and #%s; nest one loop in another", m.Unit, unit)
	case len(m.Dims) > 0 && linear != m.Linear:
		return errors.New("the mapping mixes linear dimensions with x, y and z")
	case slices.Contains(m.Dims, dim):
		return fmt.Errorf("the mapping has %v twice", attr)
	}
	m.Unit = unit
	m.Linear = linear
	m.Dims = append(m.Dims, dim)
	return nil
}
