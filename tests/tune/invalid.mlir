// Choices and constraints that are refused before they run.
// RUN: mlir-opt --split-input-file --verify-diagnostics %s

// expected-error @below {{range<4, 2> is not valid: it is empty}}
%n = transform.tune.knob<"n"> options = range<4, 2> -> !transform.param<i64>

// -----

// expected-error @below {{its ends do not fit in i8}}
%n = transform.tune.knob<"n"> options = range<1, 300> -> !transform.param<i8>

// -----

// expected-error @below {{the selection 13 : i64 is not one of}}
%n = transform.tune.knob<"n"> = 13 from options = range<2, 12> -> !transform.param<i64>

// -----

// expected-error @below {{region 2 is selected, but there are 2, numbered from 0}}
transform.tune.alternatives<"a"> selected_region = 2 {
}, {
}

// -----

%n = transform.param.constant 1 -> !transform.param<i64>
// expected-error @below {{cannot be an argument of type !smt.bool}}
transform.smt.constrain_params(%n) : (!transform.param<i64>) -> () {
^bb0(%b: !smt.bool):
}

// -----

%outer = smt.constant true
transform.smt.constrain_params() : () -> () {
  // expected-error @below {{it uses a value from outside the constraint}}
  smt.assert %outer
}
