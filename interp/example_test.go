package interp_test

import (
	"fmt"
	"log"
	"os"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

const kernel = `
func.func @clear(%buffer: memref<64xf32>, %zero: f32) {
  linalg.fill ins(%zero : f32) outs(%buffer : memref<64xf32>)
  return
}
`

const schedule = `
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!op) -> !op
    %tile, %loop = transform.structured.tile_using_forall %fill tile_sizes [16] : (!op) -> (!op, !op)
    transform.yield
  }
  transform.named_sequence @mistaken(%root: !op {transform.readonly}) {
    transform.match.operation_name %root ["func.func"] : !op
    transform.yield
  }
}
`

func load(entry string) *interp.Program {
	options := interp.LoadOptions{Schedule: payload.NewSource("schedule.mlir", schedule), Entry: entry}
	program, err := interp.Load(interp.NewContext(), payload.NewSource("kernel.mlir", kernel), options)
	if err != nil {
		log.Fatal(err)
	}
	return program
}

func Example() {
	program, err := interp.Load(interp.NewContext(), payload.NewSource("kernel.mlir", kernel+schedule), interp.LoadOptions{})
	if err == nil {
		err = program.Apply(interp.Options{})
	}
	if err == nil {
		err = grammar.Print(os.Stdout, program.Payload, grammar.PrintOptions{})
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// #map = affine_map<(d0) -> (d0 * 16)>
	// module {
	//   func.func @clear(%arg0: memref<64xf32>, %arg1: f32) {
	//     scf.forall (%arg2) in (4) {
	//       %0 = affine.apply #map(%arg2)
	//       %subview = memref.subview %arg0[%0] [16] [1] : memref<64xf32> to memref<16xf32, strided<[1], offset: ?>>
	//       linalg.fill ins(%arg1 : f32) outs(%subview : memref<16xf32, strided<[1], offset: ?>>)
	//     }
	//     return
	//   }
	// }
}

func ExampleObserver() {
	report := interp.Observer{After: func(step *interp.Step, _ error) error {
		last := step.Op.Result(step.Op.NumResults() - 1)
		fmt.Println(step.Op.Name(), "gives", step.Handles.Get(last).Ops()[0].Name())
		return nil
	}}
	if err := load("").Apply(interp.Options{Observers: []interp.Observer{report}}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// transform.structured.match gives linalg.fill
	// transform.structured.tile_using_forall gives scf.forall
}

// A failure is a diagnostic, with its place, its notes and what to do.
func ExampleProgram_Apply() {
	failure := payload.AsDiagnostic(load("mistaken").Apply(interp.Options{}), payload.Loc{})
	fmt.Println(failure)
	fmt.Println(failure.Notes[0].Message)
	// Output:
	// schedule.mlir:10:5: error: builtin.module is not one of ["func.func"]
	// applied to builtin.module
}
