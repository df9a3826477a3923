package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func metric(name string) uint64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

func TestALargeRunPutsOffOnlyItsFirstCollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(growthPercent))
	prepareLargeRun()
	assert.InEpsilon(t, firstGoal, metric("/gc/heap/goal:bytes"), 0.1)
	assert.Less(t, metric("/gc/heap/live:bytes"), uint64(leastLive), "the reserve must be garbage")

	runtime.GC()
	assert.Eventually(t, func() bool { return metric("/gc/gogc:percent") == growthPercent }, time.Minute, time.Millisecond)
}
