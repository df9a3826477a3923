// Kernels that have no defined result.

// fails: in.mlir:7:8: error: memref.load: index [4] is out of bounds for shape [4]
func.func @load_past_the_end() -> f32 {
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4xf32>
  %x = memref.load %m[%c4] : memref<4xf32>
  return %x : f32
}

// fails: the slice at [3] with sizes [2] and strides [1] is out of bounds for shape [4]
func.func @slice_past_the_end() -> tensor<2xf32> {
  %c3 = arith.constant 3 : index
  %t = arith.constant dense<1.0> : tensor<4xf32>
  %s = tensor.extract_slice %t[%c3] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %s : tensor<2xf32>
}

// fails: vector.transfer_read: index [4] is out of bounds
func.func @false_promise_of_bounds() -> vector<2xf32> {
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %t = arith.constant dense<1.0> : tensor<4xf32>
  %v = vector.transfer_read %t[%c3], %zero {in_bounds = [true]} : tensor<4xf32>, vector<2xf32>
  return %v : vector<2xf32>
}

// fails: note: the buffer was freed here
func.func @view_of_freed_memory() -> f32 {
  %m = memref.alloc() : memref<4xf32>
  %view = memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 1>>
  memref.dealloc %m : memref<4xf32>
  %x = affine.load %view[0] : memref<2xf32, strided<[1], offset: 1>>
  return %x : f32
}

// fails: it uses a buffer after it was freed
func.func @returns_its_stack() -> memref<f32> {
  %m = memref.alloca() : memref<f32>
  return %m : memref<f32>
}

// fails: element [1] of result 0 is uninitialized
func.func @half_written() -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %e = tensor.empty() : tensor<2xf32>
  %t = tensor.insert %one into %e[%c0] : tensor<2xf32>
  return %t : tensor<2xf32>
}

// fails: it comes from this tensor.empty
func.func @accumulates_onto_nothing() -> tensor<f32> {
  %t = arith.constant dense<1.0> : tensor<4xf32>
  %e = tensor.empty() : tensor<f32>
  %r = linalg.dot ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// fails: two iterations of a parallel loop overlap: they both write element 1
func.func @overlapping_tiles() -> tensor<3xf32> {
  %tile = arith.constant dense<1.0> : tensor<2xf32>
  %e = tensor.empty() : tensor<3xf32>
  %r = scf.forall (%i) in (2) shared_outs(%o = %e) -> tensor<3xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %o[%i] [2] [1] : tensor<2xf32> into tensor<3xf32>
    }
  }
  return %r : tensor<3xf32>
}

// fails: they read and write element 1
func.func @shifts_in_parallel() {
  %m = memref.alloc() : memref<3xf32>
  scf.forall (%i) in (2) {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %x = memref.load %m[%next] : memref<3xf32>
    memref.store %x, %m[%i] : memref<3xf32>
  }
  return
}

// fails: arith.divsi: dividing by 0
func.func @divides_by_zero() {
  %v = arith.constant dense<[1, 0]> : vector<2xi32>
  %q = arith.divsi %v, %v : vector<2xi32>
  return
}

// fails: but not i128
func.func @too_wide() {
  %n = arith.constant 1 : i128
  return
}
