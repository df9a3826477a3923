// The functions that a device takes from its own library, on floats and on integers.
#id = affine_map<(i) -> (i)>
!tf32 = tensor<40xf32>
func.func @tf32(%x: tensor<40xf32>, %y: tensor<40xf32>) -> (!tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32) {
  %e = tensor.empty() : !tf32
  %r:43 = linalg.generic {indexing_maps = [#id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id], iterator_types = ["parallel"]}
      ins(%x, %y : !tf32, !tf32) outs(%e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e : !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32) {
  ^bb0(%a: f32, %b: f32, %o0: f32, %o1: f32, %o2: f32, %o3: f32, %o4: f32, %o5: f32, %o6: f32, %o7: f32, %o8: f32, %o9: f32, %o10: f32, %o11: f32, %o12: f32, %o13: f32, %o14: f32, %o15: f32, %o16: f32, %o17: f32, %o18: f32, %o19: f32, %o20: f32, %o21: f32, %o22: f32, %o23: f32, %o24: f32, %o25: f32, %o26: f32, %o27: f32, %o28: f32, %o29: f32, %o30: f32, %o31: f32, %o32: f32, %o33: f32, %o34: f32, %o35: f32, %o36: f32, %o37: f32, %o38: f32, %o39: f32, %o40: f32, %o41: f32, %o42: f32):
    %three = arith.constant 3 : i32
    %zero = arith.constant 0.0 : f32
    %inf = arith.divf %b, %zero : f32
    %n = math.isnormal %a : f32
    %m = math.isfinite %inf : f32
    %big = arith.fptosi %a : f32 to i64
    %v0 = math.exp %a : f32
    %v1 = math.exp2 %a : f32
    %v2 = math.expm1 %a : f32
    %v3 = math.log %a : f32
    %v4 = math.log2 %a : f32
    %v5 = math.log10 %a : f32
    %v6 = math.log1p %a : f32
    %v7 = math.sqrt %a : f32
    %v8 = math.rsqrt %a : f32
    %v9 = math.cbrt %a : f32
    %v10 = math.sin %a : f32
    %v11 = math.cos %a : f32
    %v12 = math.tan %a : f32
    %v13 = math.asin %a : f32
    %v14 = math.acos %a : f32
    %v15 = math.atan %a : f32
    %v16 = math.sinh %a : f32
    %v17 = math.cosh %a : f32
    %v18 = math.tanh %a : f32
    %v19 = math.asinh %a : f32
    %v20 = math.atanh %a : f32
    %v21 = math.erf %a : f32
    %v22 = math.erfc %a : f32
    %v23 = math.ceil %a : f32
    %v24 = math.floor %a : f32
    %v25 = math.trunc %a : f32
    %v26 = math.round %a : f32
    %v27 = math.roundeven %a : f32
    %v28 = math.absf %a : f32
    %v29 = math.powf %a, %b : f32
    %v30 = math.atan2 %a, %b : f32
    %v31 = math.copysign %a, %b : f32
    %v32 = arith.remf %a, %b : f32
    %v33 = arith.maximumf %a, %b : f32
    %v34 = arith.minimumf %a, %b : f32
    %v35 = arith.maxnumf %a, %b : f32
    %v36 = arith.minnumf %a, %b : f32
    %v37 = arith.divf %a, %b : f32
    %v38 = math.fma %a, %b, %a : f32
    %v39 = math.fpowi %a, %three : f32, i32
    %v40 = arith.select %n, %a, %inf : f32
    %v41 = arith.select %m, %a, %b : f32
    %v42 = arith.sitofp %big : i64 to f32
    linalg.yield %v0, %v1, %v2, %v3, %v4, %v5, %v6, %v7, %v8, %v9, %v10, %v11, %v12, %v13, %v14, %v15, %v16, %v17, %v18, %v19, %v20, %v21, %v22, %v23, %v24, %v25, %v26, %v27, %v28, %v29, %v30, %v31, %v32, %v33, %v34, %v35, %v36, %v37, %v38, %v39, %v40, %v41, %v42 : f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32
  } -> (!tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32)
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6, %r#7, %r#8, %r#9, %r#10, %r#11, %r#12, %r#13, %r#14, %r#15, %r#16, %r#17, %r#18, %r#19, %r#20, %r#21, %r#22, %r#23, %r#24, %r#25, %r#26, %r#27, %r#28, %r#29, %r#30, %r#31, %r#32, %r#33, %r#34, %r#35, %r#36, %r#37, %r#38, %r#39, %r#40, %r#41, %r#42 : !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32, !tf32
}
!ti8 = tensor<40xi8>
func.func @ti8(%x: tensor<40xi8>, %y: tensor<40xi8>) -> (!ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8) {
  %e = tensor.empty() : !ti8
  %r:19 = linalg.generic {indexing_maps = [#id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id, #id], iterator_types = ["parallel"]}
      ins(%x, %y : !ti8, !ti8) outs(%e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e, %e : !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8) {
  ^bb0(%a: i8, %b: i8, %o0: i8, %o1: i8, %o2: i8, %o3: i8, %o4: i8, %o5: i8, %o6: i8, %o7: i8, %o8: i8, %o9: i8, %o10: i8, %o11: i8, %o12: i8, %o13: i8, %o14: i8, %o15: i8, %o16: i8, %o17: i8, %o18: i8):
    %d = arith.constant 3 : i8
    %lo, %hi = arith.mulsi_extended %a, %b : i8
    %v0 = math.ctpop %a : i8
    %v1 = math.ctlz %a : i8
    %v2 = math.cttz %a : i8
    %v3 = math.absi %a : i8
    %v4 = arith.divsi %a, %d : i8
    %v5 = arith.divui %a, %d : i8
    %v6 = arith.remsi %a, %d : i8
    %v7 = arith.remui %a, %d : i8
    %v8 = arith.floordivsi %a, %d : i8
    %v9 = arith.ceildivsi %a, %d : i8
    %v10 = arith.ceildivui %a, %d : i8
    %v11 = arith.shli %a, %d : i8
    %v12 = arith.shrsi %a, %d : i8
    %v13 = arith.shrui %a, %d : i8
    %v14 = arith.maxui %a, %d : i8
    %v15 = arith.minsi %a, %d : i8
    %v16 = arith.muli %a, %d : i8
    %v17 = math.ipowi %a, %d : i8
    %v18 = arith.addi %hi, %lo : i8
    linalg.yield %v0, %v1, %v2, %v3, %v4, %v5, %v6, %v7, %v8, %v9, %v10, %v11, %v12, %v13, %v14, %v15, %v16, %v17, %v18 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8
  } -> (!ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8)
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5, %r#6, %r#7, %r#8, %r#9, %r#10, %r#11, %r#12, %r#13, %r#14, %r#15, %r#16, %r#17, %r#18 : !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8, !ti8
}
