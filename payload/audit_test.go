package payload_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/internal/support/audit"
)

const loadWithNote = `func.func @f(%m: memref<i32>) {
  %x = memref.load %m[] {note = 3} : memref<i32>
  return
}`

func TestReadingAnUndeclaredAttributePanicsOnlyUnderAudit(t *testing.T) {
	module, _ := parse(t, loadWithNote)
	load := module.Find("memref.load")[0]
	readers := map[string]func(name string){
		"Int":       func(name string) { load.Int(name) },
		"Ints":      func(name string) { load.Ints(name) },
		"Flag":      func(name string) { load.Flag(name) },
		"Text":      func(name string) { load.Text(name) },
		"Map":       func(name string) { load.Map(name) },
		"Elems":     func(name string) { load.Elems(name) },
		"MixedList": func(name string) { load.MixedList(name, "indices") },
	}
	assert.False(t, load.Flag("nontemproal"), "users' extensions must keep getting the zero value")

	audit.Enable()
	defer func() { audit.OnFault = nil }()
	for reader, read := range readers {
		assert.PanicsWithValue(t, "memref.load declares no attribute named nontemproal", func() { read("nontemproal") }, reader)
		for _, name := range []string{"nontemporal", "alignment", "note", "demo.hint"} {
			assert.NotPanics(t, func() { read(name) }, "%s of %s", reader, name)
		}
	}
}
