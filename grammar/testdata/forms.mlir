#map = affine_map<(d0) -> (d0 + 1)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#set = affine_set<(d0) : (d0 - 2 >= 0)>
module @outer attributes {my.note = "kept"} {
  memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]>
  func.func private @declared(i32 {my.flag}, tensor<*xf32>) -> (f32 {my.unit = "m"})
  func.func @scalars(%arg0: i32, %arg1: f32) -> (i32, i1) {
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    %true = arith.constant true
    %cst = arith.constant dense_resource<weights> : tensor<2xi8>
    %0 = arith.addi %arg0, %c1_i32 overflow<nsw, nuw> : i32
    %1 = arith.mulf %arg1, %arg1 fastmath<nnan,ninf> {my.tag = 3 : i8} : f32
    %2 = arith.truncf %1 toward_zero : f32 to f16
    %3 = arith.divsi %0, %c1_i32_0 exact : i32
    %sum, %overflow = arith.addui_extended %0, %3 : i32, i1
    %sin, %cos = math.sincos %1 : f32
    %idx4 = index.constant 4
    %4 = index.cmp ult(%idx4, %idx4)
    %5 = ub.poison : vector<2x[4]xf32>
    %6 = arith.select %true, %5, %5 : vector<2x[4]xf32>
    %7:2 = call @scalars(%sum, %sin) : (i32, f32) -> (i32, i1)
    return %7#0, %7#1 : i32, i1
  }
  func.func @branches(%arg0: i32, %arg1: i1) {
    cf.cond_br %arg1 weights([3, 1]), ^bb1(%arg0 : i32), ^bb3
  ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb1
    cf.switch %0 : i32, [
      default: ^bb3,
      7: ^bb1(%arg0 : i32)
    ]
  ^bb2:  // no predecessors
    ub.unreachable
  ^bb3:  // 2 preds: ^bb0, ^bb1
    cf.assert %arg1, "a \22quoted\22 reason"
    return
  }
  func.func @loops(%arg0: memref<8x?xf32, strided<[?, 1], offset: ?>, 1>, %arg1: index, %arg2: tensor<4x4xf32>) {
    affine.for %arg3 = 0 to #map(%arg1) {
      affine.if #set(%arg3) {
        %2 = affine.load %arg0[%arg3 floordiv 2, %arg3 + symbol(%arg1)] : memref<8x?xf32, strided<[?, 1], offset: ?>, 1>
      }
    }
    %0 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel"]} outs(%arg2 : tensor<4x4xf32>) {
    ^bb0(%out: f32):
      linalg.yield %out : f32
    } -> tensor<4x4xf32>
    %extracted_slice = tensor.extract_slice %0[%arg1, 0] [1, 4] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
    %1 = "other.op"(%arg1) <{mode = #other.mode<a  b>}> ({
    ^bb0:
    }, {
    }) : (index) -> !other.handle<[1]>
    return
  }
}

{-#
  dialect_resources: {
    builtin: {
      weights: "0x010000000708"
    }
  }
#-}
