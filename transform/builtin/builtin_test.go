package builtin_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/builtin"
)

func TestEveryOpIsFoundUnderItsDialect(t *testing.T) {
	onDemand := payload.NewContext(builtin.OnDemand())
	all := builtin.Extension()
	for _, def := range all.Ops {
		assert.NotNil(t, onDemand.Def(def.Name), def.Name)
	}
	assert.Equal(t, payload.NewContext(all).PassNames(), onDemand.PassNames())
}
