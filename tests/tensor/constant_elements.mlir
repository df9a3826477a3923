// Elements that have no scalar constant of their own still make a constant tensor.
// RUN: mlir-opt %s --canonicalize | FileCheck %s

// CHECK-DAG: arith.constant dense<[(5,6), (7,8)]> : tensor<2xcomplex<i16>>
// CHECK-DAG: arith.constant dense<[3, 0]> : tensor<2xi32>
// CHECK-NOT: from_elements
func.func @f() -> (tensor<2xcomplex<i16>>, tensor<2xi32>) {
  %a = arith.constant dense<(5, 6)> : tensor<complex<i16>>
  %b = arith.constant dense<(7, 8)> : tensor<complex<i16>>
  %x = tensor.extract %a[] : tensor<complex<i16>>
  %y = tensor.extract %b[] : tensor<complex<i16>>
  %pair = tensor.from_elements %x, %y : tensor<2xcomplex<i16>>
  %three = arith.constant 3 : i32
  %any = ub.poison : i32
  %partial = tensor.from_elements %three, %any : tensor<2xi32>
  return %pair, %partial : tensor<2xcomplex<i16>>, tensor<2xi32>
}
