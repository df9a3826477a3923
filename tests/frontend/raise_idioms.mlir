// Each nest becomes the named op that fits it, and keeps its values.
// RUN: mlir-opt %s --raise-loops-to-linalg --mlir-print-local-scope | FileCheck %s --implicit-check-not=.for
// RUN: tinytile-interp %s --schedule=raise_loops --check 2>&1 | FileCheck %s --check-prefix=VALUES --implicit-check-not=warning
// VALUES-COUNT-26: checked:

// CHECK-LABEL: func @matmul_kji(
// CHECK:       linalg.matmul ins(%arg0, %arg1
func.func @matmul_kji(%a: memref<3x5xf32>, %b: memref<5x4xf32>, %c: memref<3x4xf32>) {
  affine.for %k = 0 to 5 {
    affine.for %j = 0 to 4 {
      affine.for %i = 0 to 3 {
        %x = affine.load %b[%k, %j] : memref<5x4xf32>
        %y = affine.load %a[%i, %k] : memref<3x5xf32>
        %old = affine.load %c[%i, %j] : memref<3x4xf32>
        %term = arith.mulf %x, %y : f32
        %sum = arith.addf %term, %old : f32
        affine.store %sum, %c[%i, %j] : memref<3x4xf32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @matmul_transposed_lhs(
// CHECK:       linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, d1)>
func.func @matmul_transposed_lhs(%a: memref<5x3xi32>, %b: memref<5x4xi32>, %c: memref<3x4xi32>) {
  affine.for %i = 0 to 3 {
    affine.for %k = 0 to 5 {
      affine.for %j = 0 to 4 {
        %x = affine.load %a[%k, %i] : memref<5x3xi32>
        %y = affine.load %b[%k, %j] : memref<5x4xi32>
        %old = affine.load %c[%i, %j] : memref<3x4xi32>
        %term = arith.muli %x, %y : i32
        %sum = arith.addi %term, %old : i32
        affine.store %sum, %c[%i, %j] : memref<3x4xi32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @matmul_fused_multiply_add(
// CHECK:       linalg.matmul ins(%arg0, %arg1
func.func @matmul_fused_multiply_add(%a: memref<3x5xf32>, %b: memref<5x4xf32>, %c: memref<3x4xf32>) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 4 {
      affine.for %k = 0 to 5 {
        %x = affine.load %a[%i, %k] : memref<3x5xf32>
        %y = affine.load %b[%k, %j] : memref<5x4xf32>
        %old = affine.load %c[%i, %j] : memref<3x4xf32>
        %sum = math.fma %y, %x, %old : f32
        affine.store %sum, %c[%i, %j] : memref<3x4xf32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @matmul_widening(
// CHECK:       linalg.matmul
func.func @matmul_widening(%a: memref<3x5xi8>, %b: memref<5x4xi8>, %c: memref<3x4xi32>) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 4 {
      affine.for %k = 0 to 5 {
        %x = affine.load %a[%i, %k] : memref<3x5xi8>
        %y = affine.load %b[%k, %j] : memref<5x4xi8>
        %old = affine.load %c[%i, %j] : memref<3x4xi32>
        %wx = arith.extsi %x : i8 to i32
        %wy = arith.extsi %y : i8 to i32
        %p = arith.muli %wx, %wy : i32
        %sum = arith.addi %old, %p : i32
        affine.store %sum, %c[%i, %j] : memref<3x4xi32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @matmul_on_flat_arrays(
// CHECK:       memref.expand_shape
// CHECK:       linalg.matmul
func.func @matmul_on_flat_arrays(%a: memref<15xf32>, %b: memref<20xf32>, %c: memref<12xf32>) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 4 {
      affine.for %k = 0 to 5 {
        %x = affine.load %a[%i * 5 + %k] : memref<15xf32>
        %y = affine.load %b[%k * 4 + %j] : memref<20xf32>
        %old = affine.load %c[%i * 4 + %j] : memref<12xf32>
        %term = arith.mulf %x, %y : f32
        %sum = arith.addf %term, %old : f32
        affine.store %sum, %c[%i * 4 + %j] : memref<12xf32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @matmul_of_dynamic_size(
// CHECK:       linalg.matmul
func.func @matmul_of_dynamic_size(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.dim %c, %c0 : memref<?x?xf32>
  %n = memref.dim %c, %c1 : memref<?x?xf32>
  %depth = memref.dim %a, %c1 : memref<?x?xf32>
  scf.for %i = %c0 to %m step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      scf.for %k = %c0 to %depth step %c1 {
        %x = memref.load %a[%i, %k] : memref<?x?xf32>
        %y = memref.load %b[%k, %j] : memref<?x?xf32>
        %old = memref.load %c[%i, %j] : memref<?x?xf32>
        %term = arith.mulf %x, %y : f32
        %sum = arith.addf %term, %old : f32
        memref.store %sum, %c[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @matmul_in_tiles(
// CHECK:       linalg.generic
func.func @matmul_in_tiles(%a: memref<8x4xf32>, %b: memref<4x4xf32>, %c: memref<8x4xf32>) {
  affine.for %t = 0 to 8 step 4 {
    affine.for %j = 0 to 4 {
      affine.for %i = affine_map<(d0) -> (d0)>(%t) to affine_map<(d0) -> (d0 + 4)>(%t) {
        affine.for %k = 0 to 4 {
          %x = affine.load %a[%i, %k] : memref<8x4xf32>
          %y = affine.load %b[%k, %j] : memref<4x4xf32>
          %old = affine.load %c[%i, %j] : memref<8x4xf32>
          %term = arith.mulf %x, %y : f32
          %sum = arith.addf %term, %old : f32
          affine.store %sum, %c[%i, %j] : memref<8x4xf32>
        }
      }
    }
  }
  return
}

// CHECK-LABEL: func @matmul_scaled(
// CHECK:       linalg.generic
// CHECK:       "reduction"
func.func @matmul_scaled(%alpha: f32, %a: memref<3x5xf32>, %b: memref<5x4xf32>, %c: memref<3x4xf32>) {
  affine.for %i = 0 to 3 {
    affine.for %k = 0 to 5 {
      affine.for %j = 0 to 4 {
        %x = affine.load %a[%i, %k] : memref<3x5xf32>
        %y = affine.load %b[%k, %j] : memref<5x4xf32>
        %old = affine.load %c[%i, %j] : memref<3x4xf32>
        %ax = arith.mulf %alpha, %x : f32
        %p = arith.mulf %ax, %y : f32
        %sum = arith.addf %old, %p : f32
        affine.store %sum, %c[%i, %j] : memref<3x4xf32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @gram_matrix(
// CHECK:       linalg.matmul
// CHECK:       ins(%arg0, %arg0
func.func @gram_matrix(%a: memref<3x5xf32>, %c: memref<3x3xf32>) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 3 {
      affine.for %k = 0 to 5 {
        %x = affine.load %a[%i, %k] : memref<3x5xf32>
        %y = affine.load %a[%j, %k] : memref<3x5xf32>
        %old = affine.load %c[%i, %j] : memref<3x3xf32>
        %term = arith.mulf %x, %y : f32
        %sum = arith.addf %term, %old : f32
        affine.store %sum, %c[%i, %j] : memref<3x3xf32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @batch_innermost(
// CHECK:       linalg.batch_matmul
func.func @batch_innermost(%a: memref<2x3x5xf32>, %b: memref<2x4x5xf32>, %c: memref<2x3x4xf32>) {
  affine.for %i = 0 to 3 {
    affine.for %k = 0 to 5 {
      affine.for %j = 0 to 4 {
        affine.for %n = 0 to 2 {
          %x = affine.load %a[%n, %i, %k] : memref<2x3x5xf32>
          %y = affine.load %b[%n, %j, %k] : memref<2x4x5xf32>
          %old = affine.load %c[%n, %i, %j] : memref<2x3x4xf32>
          %term = arith.mulf %x, %y : f32
          %sum = arith.addf %term, %old : f32
          affine.store %sum, %c[%n, %i, %j] : memref<2x3x4xf32>
        }
      }
    }
  }
  return
}

// CHECK-LABEL: func @matvec_in_a_local_variable(
// CHECK:       linalg.fill
// CHECK:       linalg.matvec
func.func @matvec_in_a_local_variable(%a: memref<3x5xf32>, %v: memref<5xf32>, %w: memref<3xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 3 {
    %t = memref.alloca() : memref<f32>
    affine.store %zero, %t[] : memref<f32>
    affine.for %k = 0 to 5 {
      %x = affine.load %a[%i, %k] : memref<3x5xf32>
      %y = affine.load %v[%k] : memref<5xf32>
      %old = affine.load %t[] : memref<f32>
      %p = arith.mulf %x, %y : f32
      %sum = arith.addf %old, %p : f32
      affine.store %sum, %t[] : memref<f32>
    }
    %r = affine.load %t[] : memref<f32>
    affine.store %r, %w[%i] : memref<3xf32>
  }
  return
}

// CHECK-LABEL: func @vecmat(
// CHECK:       linalg.vecmat ins(%arg1, %arg0
func.func @vecmat(%a: memref<3x5xf32>, %v: memref<3xf32>, %w: memref<5xf32>) {
  affine.for %j = 0 to 5 {
    affine.for %k = 0 to 3 {
      %x = affine.load %a[%k, %j] : memref<3x5xf32>
      %y = affine.load %v[%k] : memref<3xf32>
      %old = affine.load %w[%j] : memref<5xf32>
      %term = arith.mulf %x, %y : f32
      %sum = arith.addf %term, %old : f32
      affine.store %sum, %w[%j] : memref<5xf32>
    }
  }
  return
}

// CHECK-LABEL: func @dot_into_an_element(
// CHECK:       linalg.dot
func.func @dot_into_an_element(%u: memref<5xf32>, %v: memref<5xf32>, %w: memref<1xf32>) {
  affine.for %k = 0 to 5 {
    %x = affine.load %u[%k] : memref<5xf32>
    %y = affine.load %v[%k] : memref<5xf32>
    %old = affine.load %w[0] : memref<1xf32>
    %term = arith.mulf %x, %y : f32
    %sum = arith.addf %term, %old : f32
    affine.store %sum, %w[0] : memref<1xf32>
  }
  return
}

// CHECK-LABEL: func @outer_product(
// CHECK:       linalg.generic
func.func @outer_product(%u: memref<3xf32>, %v: memref<5xf32>, %w: memref<3x5xf32>) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 5 {
      %x = affine.load %u[%i] : memref<3xf32>
      %y = affine.load %v[%j] : memref<5xf32>
      %old = affine.load %w[%i, %j] : memref<3x5xf32>
      %term = arith.mulf %x, %y : f32
      %sum = arith.addf %term, %old : f32
      affine.store %sum, %w[%i, %j] : memref<3x5xf32>
    }
  }
  return
}

// CHECK-LABEL: func @conv_1d(
// CHECK:       linalg.conv_1d ins(%arg0, %arg1
func.func @conv_1d(%a: memref<9xf32>, %f: memref<3xf32>, %c: memref<7xf32>) {
  affine.for %k = 0 to 3 {
    affine.for %i = 0 to 7 {
      %x = affine.load %f[%k] : memref<3xf32>
      %y = affine.load %a[%i + %k] : memref<9xf32>
      %old = affine.load %c[%i] : memref<7xf32>
      %term = arith.mulf %x, %y : f32
      %sum = arith.addf %term, %old : f32
      affine.store %sum, %c[%i] : memref<7xf32>
    }
  }
  return
}

// CHECK-LABEL: func @conv_strided(
// CHECK:       linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<2>
func.func @conv_strided(%a: memref<2x7x7x2xf32>, %w: memref<3x3x2x4xf32>, %c: memref<2x3x3x4xf32>) {
  affine.for %n = 0 to 2 {
    affine.for %f = 0 to 4 {
      affine.for %h = 0 to 3 {
        affine.for %v = 0 to 3 {
          affine.for %d = 0 to 2 {
            affine.for %p = 0 to 3 {
              affine.for %q = 0 to 3 {
                %x = affine.load %a[%n, %h * 2 + %p, %v * 2 + %q, %d] : memref<2x7x7x2xf32>
                %y = affine.load %w[%p, %q, %d, %f] : memref<3x3x2x4xf32>
                %old = affine.load %c[%n, %h, %v, %f] : memref<2x3x3x4xf32>
                %term = arith.mulf %x, %y : f32
                %sum = arith.addf %term, %old : f32
                affine.store %sum, %c[%n, %h, %v, %f] : memref<2x3x3x4xf32>
              }
            }
          }
        }
      }
    }
  }
  return
}

// CHECK-LABEL: func @conv_channels_first(
// CHECK:       linalg.conv_2d_nchw_fchw
func.func @conv_channels_first(%a: memref<1x2x5x5xf32>, %w: memref<4x2x3x3xf32>, %c: memref<1x4x3x3xf32>) {
  affine.for %n = 0 to 1 {
    affine.for %f = 0 to 4 {
      affine.for %h = 0 to 3 {
        affine.for %v = 0 to 3 {
          affine.for %d = 0 to 2 {
            affine.for %p = 0 to 3 {
              affine.for %q = 0 to 3 {
                %x = affine.load %a[%n, %d, %h + %p, %v + %q] : memref<1x2x5x5xf32>
                %y = affine.load %w[%f, %d, %p, %q] : memref<4x2x3x3xf32>
                %old = affine.load %c[%n, %f, %h, %v] : memref<1x4x3x3xf32>
                %term = arith.mulf %x, %y : f32
                %sum = arith.addf %term, %old : f32
                affine.store %sum, %c[%n, %f, %h, %v] : memref<1x4x3x3xf32>
              }
            }
          }
        }
      }
    }
  }
  return
}

// CHECK-LABEL: func @max_pool(
// CHECK:       linalg.pooling_nhwc_max
func.func @max_pool(%a: memref<1x4x4x3xf32>, %c: memref<1x2x2x3xf32>) {
  affine.for %n = 0 to 1 {
    affine.for %h = 0 to 2 {
      affine.for %v = 0 to 2 {
        affine.for %d = 0 to 3 {
          affine.for %p = 0 to 2 {
            affine.for %q = 0 to 2 {
              %x = affine.load %a[%n, %h * 2 + %p, %v * 2 + %q, %d] : memref<1x4x4x3xf32>
              %old = affine.load %c[%n, %h, %v, %d] : memref<1x2x2x3xf32>
              %top = arith.maximumf %old, %x : f32
              affine.store %top, %c[%n, %h, %v, %d] : memref<1x2x2x3xf32>
            }
          }
        }
      }
    }
  }
  return
}

// CHECK-LABEL: func @transpose(
// CHECK:       linalg.transpose {{.*}} permutation = [2, 0, 1]
func.func @transpose(%a: memref<2x3x4xf32>, %b: memref<4x2x3xf32>) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 3 {
      affine.for %k = 0 to 4 {
        %x = affine.load %a[%i, %j, %k] : memref<2x3x4xf32>
        affine.store %x, %b[%k, %i, %j] : memref<4x2x3xf32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @broadcast(
// CHECK:       linalg.broadcast {{.*}} dimensions = [0]
func.func @broadcast(%a: memref<4xf32>, %b: memref<3x4xf32>) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 4 {
      %x = affine.load %a[%j] : memref<4xf32>
      affine.store %x, %b[%i, %j] : memref<3x4xf32>
    }
  }
  return
}

// CHECK-LABEL: func @copy_of_a_sub_range(
// CHECK:       memref.subview %arg0[2] [3] [2]
// CHECK:       linalg.copy
func.func @copy_of_a_sub_range(%a: memref<8xf32>, %b: memref<8xf32>) {
  affine.for %i = 1 to 4 {
    %x = affine.load %a[%i * 2] : memref<8xf32>
    affine.store %x, %b[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func @fill_with_an_argument(
// CHECK:       linalg.fill ins(%arg0
func.func @fill_with_an_argument(%x: f32, %b: memref<3x4xf32>) {
  affine.for %j = 0 to 4 {
    affine.for %i = 0 to 3 {
      affine.store %x, %b[%i, %j] : memref<3x4xf32>
    }
  }
  return
}

// CHECK-LABEL: func @column_maximum(
// CHECK:       linalg.reduce
// CHECK:       dimensions = [0]
func.func @column_maximum(%a: memref<3x4xf32>, %b: memref<4xf32>) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 4 {
      %x = affine.load %a[%i, %j] : memref<3x4xf32>
      %old = affine.load %b[%j] : memref<4xf32>
      %top = arith.maximumf %x, %old : f32
      affine.store %top, %b[%j] : memref<4xf32>
    }
  }
  return
}

// CHECK-LABEL: func @subtract_in_place(
// CHECK:       linalg.sub ins(%arg1, %arg0
func.func @subtract_in_place(%a: memref<4xf32>, %b: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %a[%i] : memref<4xf32>
    %y = affine.load %b[%i] : memref<4xf32>
    %d = arith.subf %y, %x : f32
    affine.store %d, %b[%i] : memref<4xf32>
  }
  return
}

// CHECK-LABEL: func @two_statements(
// CHECK:       linalg.mul
// CHECK:       linalg.exp
func.func @two_statements(%a: memref<4xf32>, %b: memref<4xf32>, %c: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %a[%i] : memref<4xf32>
    %y = affine.load %b[%i] : memref<4xf32>
    %p = arith.mulf %x, %y : f32
    affine.store %p, %c[%i] : memref<4xf32>
    %z = affine.load %c[%i] : memref<4xf32>
    %e = math.exp %z : f32
    affine.store %e, %a[%i] : memref<4xf32>
  }
  return
}

// CHECK-LABEL: func @counter_as_a_value(
// CHECK:       linalg.index 0
func.func @counter_as_a_value(%a: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    %n = arith.index_cast %i : index to i32
    affine.store %n, %a[%i] : memref<4xi32>
  }
  return
}
