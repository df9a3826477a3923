package payload

import (
	"runtime"
	"sync"
)

const leastOpsPerThread = 256

// inParallel shares the ops of a long block among threads. The outcome is that of checking them in order.
func (v *verifier) inParallel(block *Block, count int) error {
	// Before numbers a block on first use, which the helpers must not do to one that they share.
	for shared := block; shared != nil; shared = shared.Parent().block {
		if !shared.ordered {
			shared.renumber()
		}
		if shared.Parent() == nil {
			break
		}
	}
	stretches := make([]struct {
		verifier
		err      error
		panicked any
	}, min(runtime.GOMAXPROCS(0), count/leastOpsPerThread))
	var running sync.WaitGroup
	next := block.first
	for i := range stretches {
		s := &stretches[i]
		first := next
		for range count*(i+1)/len(stretches) - count*i/len(stretches) {
			next = next.next
		}
		end := next
		s.isolated = v.isolated
		s.isHelper = true
		running.Go(func() {
			defer func() { s.panicked = recover() }() // A hook may trip over an earlier op that is invalid.
			s.err = s.ops(first, end)
		})
	}
	running.Wait()
	for _, s := range stretches {
		if s.panicked != nil {
			panic(s.panicked)
		}
		if s.err != nil {
			return s.err
		}
		v.symbolUsers = append(v.symbolUsers, s.symbolUsers...)
		v.scopesInDoubt = v.scopesInDoubt || s.scopesInDoubt
	}
	return nil
}
