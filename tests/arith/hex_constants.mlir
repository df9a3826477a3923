// RUN: mlir-opt --split-input-file --verify-diagnostics %s | FileCheck %s
// CHECK: dense<[1, 258]> : tensor<2xi16>
// CHECK: dense<[true, false, true]> : tensor<3xi1>
%0 = arith.constant dense<"0x01000201"> : tensor<2xi16>
%1 = arith.constant dense<"0x05"> : tensor<3xi1>

// -----
// expected-error @below {{an odd number of hexadecimal digits}}
%0 = arith.constant dense<"0x010"> : tensor<2xi8>

// -----
// expected-error @below {{expected a string of hexadecimal digits}}
%0 = arith.constant dense<"0x01zz"> : tensor<2xi8>

// -----
// expected-error @below {{expected a string of hexadecimal digits}}
%0 = arith.constant dense<"0102"> : tensor<2xi8>
