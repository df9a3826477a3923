//go:build !linux

package heap

type reserve struct{}

func newReserve() reserve { return reserve{} }

func (reserve) faultAhead() {}
