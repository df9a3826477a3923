// Malformed vector ops are refused with their numbers.
// RUN: mlir-opt %s --split-input-file --verify-diagnostics

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{entry 0 of the position is 4, but must be from 0 to 3}}
  %r = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<3xf32>) {
  // expected-error @below {{dimension 0 of vector<3xf32> is neither 1 nor}}
  %r = vector.broadcast %v : vector<3xf32> to vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>) {
  // expected-error @below {{[1, 1] is not an order of the 2 dimensions}}
  %r = vector.transpose %v, [1, 1] : vector<2x3xf32> to vector<3x2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{3 lanes at offset 2 do not fit in dimension 0}}
  %r = vector.extract_strided_slice %v {offsets = [2], sizes = [3], strides = [1]} : vector<4xf32> to vector<3xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{kind <xor> cannot combine values of type f32}}
  %r = vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %m: vector<3xi1>) {
  // expected-error @below {{the mask is vector<3xi1>, but this vector.reduction takes vector<4xi1>}}
  %r = vector.mask %m { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<3xi1> -> f32
  return
}

// -----

func.func @f(%a: memref<4xf32>, %i: index, %pad: f32) {
  // expected-error @below {{so the transfer needs a permutation_map}}
  %r = vector.transfer_read %a[%i], %pad : memref<4xf32>, vector<2x2xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>, %i: index, %v: vector<2xf32>) {
  // expected-error @below {{a write cannot broadcast}}
  vector.transfer_write %v, %a[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<2xf32>, memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32, strided<[2]>>, %i: index) {
  // expected-error @below {{must have stride 1}}
  %r = vector.load %a[%i] : memref<4xf32, strided<[2]>>, vector<2xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>, %b: vector<3xf32>, %c: f32) {
  // expected-error @below {{operand 0 is vector<4xf32>, but the other operands}}
  %r = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
      iterator_types = ["reduction"]} %a, %b, %c : vector<4xf32>, vector<3xf32> into f32
  return
}
