// Prints what arith-expand rewrites, at ties and at both zeros.
func.func private @p(%x: vector<8xf32>) {
  %a = arith.truncf %x : vector<8xf32> to vector<8xbf16>
  %b = arith.extf %a : vector<8xbf16> to vector<8xf32>
  vector.print %b : vector<8xf32>
  %c = arith.truncf %x : vector<8xf32> to vector<8xf4E2M1FN>
  %d = arith.extf %c : vector<8xf4E2M1FN> to vector<8xf32>
  vector.print %d : vector<8xf32>
  %n = arith.negf %x : vector<8xf32>
  %m = arith.maximumf %x, %n : vector<8xf32>
  vector.print %m : vector<8xf32>
  %m2 = arith.minimumf %x, %n : vector<8xf32>
  vector.print %m2 : vector<8xf32>
  return
}
func.func @main() {
  %x = arith.constant dense<[0.0, 0.25, 0.75, -1.003906251, 2.5, 3.5, 5.0, 100.7]> : vector<8xf32>
  call @p(%x) : (vector<8xf32>) -> ()
  return
}
