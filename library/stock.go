package library

import (
	"embed"
	"fmt"
	"io/fs"
	"path"

	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/schedules"
)

// frozen holds the stock library of each release that tuning logs refer to. A log carries a digest of
// every sequence that its schedule reaches, so these files are never edited.
//
//go:embed v1/*.mlir
var frozen embed.FS

// Stock reads the stock library into one new module.
func Stock(ctx *payload.Context) (*payload.Op, error) { return stockOfVersion(ctx, 0) }

func stockOfVersion(ctx *payload.Context, version int) (*payload.Op, error) {
	files := schedules.FS()
	folder := "."
	if version != 0 {
		files = frozen
		folder = fmt.Sprintf("v%d", version)
	}
	entries, err := fs.ReadDir(files, folder)
	if err != nil {
		return nil, fmt.Errorf("the stock library has no version %d", version)
	}
	rw := payload.NewRewriter(ctx)
	stock := newModule(rw)
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		module, err := parse(ctx, "<stock>/"+name, string(data))
		if err != nil {
			return nil, err
		}
		rw.InlineBlock(module.Body(), payload.AtEnd(stock.Body()))
	}
	return stock, nil
}
