//go:build !linux

package heap

type reserve struct{}

func reserveHugePages() reserve { return reserve{} }

func (reserve) touchAhead() {}
