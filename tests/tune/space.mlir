// What counts as a distinct schedule: each entry is one rule.
// DEFINE: %{tune} = tinytile-interp tune %s
// RUN: %{tune} --entry=guarded --list | FileCheck %s --check-prefix=GUARDED --match-full-lines
// RUN: %{tune} --entry=guarded --count | grep -F 4
// RUN: %{tune} --entry=tied --list | FileCheck %s --check-prefix=TIED --match-full-lines
// RUN: %{tune} --entry=included --list | FileCheck %s --check-prefix=INCLUDED --match-full-lines
// RUN: %{tune} --entry=by_parameter --list | FileCheck %s --check-prefix=PARAMETER --match-full-lines
// RUN: %{tune} --entry=suppressed --count | FileCheck %s --check-prefix=SUPPRESSED --match-full-lines
// RUN: %{tune} --entry=from_payload --list | FileCheck %s --check-prefix=PAYLOAD --match-full-lines
// RUN: %{tune} --entry=after_a_choice --count | FileCheck %s --check-prefix=AFTER --match-full-lines
// RUN: %{tune} --entry=selected --count | FileCheck %s --check-prefix=FIXED --match-full-lines
// RUN: %{tune} --entry=selected --count --retune | FileCheck %s --check-prefix=RETUNE --match-full-lines
// RUN: %{tune} --entry=selected --count --retune --set=a=2 | FileCheck %s --check-prefix=PINNED --match-full-lines
// RUN: %{tune} --entry=conflicting --count 2>&1 | FileCheck %s --check-prefixes=CONFLICT,EMPTY
// RUN: not %{tune} --entry=conflicting 2>&1 | FileCheck %s --check-prefix=CONFLICT
// RUN: %{tune} --entry=guarded --emit-smtlib | FileCheck %s --check-prefix=SMT
// RUN: tinytile-interp tune %s --schedule=cpu --count | FileCheck %s --check-prefix=FIXED --match-full-lines
!op = !transform.any_op
!n = !transform.param<i64>
func.func @kernel(%a: tensor<10x12xf32>) -> tensor<10x12xf32> {
  %r = linalg.exp ins(%a : tensor<10x12xf32>) outs(%a : tensor<10x12xf32>) -> tensor<10x12xf32>
  return %r : tensor<10x12xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @quotient(%a: !n {transform.readonly}, %b: !n {transform.readonly}) -> !n {
    %q = transform.smt.constrain_params(%a, %b) : (!n, !n) -> !n {
    ^bb0(%x: !smt.int, %y: !smt.int):
      %zero = smt.int.constant 0
      %rest = smt.int.mod %x, %y
      %even = smt.eq %rest, %zero : !smt.int
      smt.assert %even
      %times = smt.int.div %x, %y
      smt.yield %times : !smt.int
    }
    transform.yield %q : !n
  }

  // A knob or a constraint in a region counts only when that is taken.
  //      GUARDED: a=3 way=1
  // GUARDED-NEXT: a=4 way=0 b=2
  // GUARDED-NEXT: a=4 way=0 b=4
  // GUARDED-NEXT: a=4 way=1
  // SMT: (declare-const a Int)
  // SMT: (assert (or (not (= way 0)) (and (not (= b 0)) (= (mod a b) 0))))
  // SMT: (assert (or (= way 0) (= b 2)))
  // SMT: (check-sat)
  transform.named_sequence @guarded(%root: !op {transform.readonly}) {
    %a = transform.tune.knob<"a"> options = [4, 3, 4] -> !n
    transform.tune.alternatives<"way"> {
      %b = transform.tune.knob<"b"> options = [2, 4] -> !n
      %q = transform.include @quotient failures(propagate) (%a, %b) : (!n, !n) -> !n
    }, {
    }
    transform.yield
  }

  // A yielded parameter ties two choices, also through an array.
  //      TIED: first=0 pair=[1,5] second=0
  // TIED-NEXT: first=0 pair=[2,7] second=1
  // TIED-NEXT: first=1 second=1
  // TIED-NOT: {{.+}}
  transform.named_sequence @tied(%root: !op {transform.readonly}) {
    %six = transform.param.constant 6 -> !n
    %marker = transform.tune.alternatives<"first"> -> !n {
      %pair = transform.tune.knob<"pair"> options = [[1, 5], [2, 7]] -> !transform.any_param
      %x, %y = transform.param.split_handle %pair : (!transform.any_param) -> (!n, !n)
      transform.yield %y : !n
    }, {
      transform.yield %six : !n
    }
    transform.tune.alternatives<"second"> {
      transform.param.cmpi lt %marker, %six : !n
    }, {
      transform.param.cmpi ge %marker, %six : !n
    }
    transform.yield
  }

  // A sequence that is included twice has one knob, and constrains each time. Computed parameters carry on.
  //      INCLUDED: part=1
  // INCLUDED-NEXT: part=2
  // INCLUDED-NEXT: part=3
  // INCLUDED-NEXT: part=6
  // INCLUDED-NOT: {{.+}}
  transform.named_sequence @divide(%whole: !n {transform.readonly}) -> !n {
    %part = transform.tune.knob<"part"> options = range<0, 40> -> !n
    %q = transform.include @quotient failures(propagate) (%whole, %part) : (!n, !n) -> !n
    transform.yield %q : !n
  }
  transform.named_sequence @included(%root: !op {transform.readonly}) {
    %whole = transform.param.constant 36 -> !n
    %once = transform.include @divide failures(propagate) (%whole) : (!n) -> !n
    %twice = transform.include @divide failures(propagate) (%once) : (!n) -> !n
    transform.yield
  }

  // A parameter that selects a region must name one.
  //      PARAMETER: n=2
  // PARAMETER-NEXT: n=3 inner=p
  // PARAMETER-NEXT: n=3 inner=q
  // PARAMETER-NEXT: n=4 inner=p
  // PARAMETER-NEXT: n=4 inner=q
  // PARAMETER-NOT: {{.+}}
  transform.named_sequence @by_parameter(%root: !op {transform.readonly}) {
    %n = transform.tune.knob<"n"> options = range<2, 9> -> !n
    %half = transform.tinytile.param.min affine_map<()[n] -> (n ceildiv 2, 7)>(%n) : !n
    transform.tune.alternatives<"way"> selected_region = %half : !n {
    }, {
    }, {
      %inner = transform.tune.knob<"inner"> options = ["p", "q"] -> !transform.any_param
    }
    transform.yield
  }

  // A constraint whose failure is suppressed is a condition, and rules nothing out.
  // SUPPRESSED: 41
  transform.named_sequence @suppressed(%root: !op {transform.readonly}) {
    transform.include @included failures(suppress) (%root) : (!op) -> ()
    transform.yield
  }

  // What is read off the payload before a choice can change it is known...
  //      PAYLOAD: part=1
  // PAYLOAD-NEXT: part=2
  // PAYLOAD-NEXT: part=5
  // PAYLOAD-NEXT: part=10
  // PAYLOAD-NOT: {{.+}}
  transform.named_sequence @from_payload(%root: !op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %extent = transform.match.structured %op : (!op) -> !n {
    ^bb0(%s: !op):
      %size = transform.match.structured.dim %s[0] : (!op) -> !n
      transform.match.structured.yield %size : !n
    }
    %q = transform.include @divide failures(propagate) (%extent) : (!n) -> !n
    transform.yield
  }

  // ...and afterwards only a trial tells.
  // AFTER: 82
  transform.named_sequence @after_a_choice(%root: !op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!op) -> !op
    %rows = transform.tune.knob<"rows"> options = [2, 5] -> !n
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [%rows] : (!op, !n) -> (!op, !op)
    transform.include @from_payload failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }

  // FIXED:  1
  // RETUNE: 6
  // PINNED: 3
  transform.named_sequence @selected(%root: !op {transform.readonly}) {
    %a = transform.tune.knob<"a"> = 1 from options = [1, 2] -> !n
    transform.tune.alternatives<"way"> selected_region = 1 {
      %b = transform.tune.knob<"b"> options = [true, false] -> !transform.param<i1>
    }, {
    }
    transform.yield
  }

  // CONFLICT:      the space is empty: 2 constraints conflict
  // CONFLICT-NEXT: smt.assert %even
  // CONFLICT:      note: which is reached from here
  // CONFLICT-NOT:  cmpi ne
  // CONFLICT:      note: it conflicts with this one
  // CONFLICT-NEXT: transform.param.cmpi gt
  // CONFLICT:      note: "n" has the options 1 to 100
  // EMPTY:         {{^}}0{{$}}
  transform.named_sequence @conflicting(%root: !op {transform.readonly}) {
    %n = transform.tune.knob<"n"> options = range<1, 100> -> !n
    %whole = transform.param.constant 36 -> !n
    %q = transform.include @quotient failures(propagate) (%whole, %n) : (!n, !n) -> !n
    transform.param.cmpi ne %q, %n : !n
    transform.param.cmpi gt %n, %whole : !n
    transform.yield
  }
}
