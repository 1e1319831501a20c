; A lane that does not exist is poison, which does no harm where it is not picked.
; RIGHT: 0x4000000000000000
define double @f(<2 x double> %v, i1 %c) {
  %beyond = extractelement <2 x double> %v, i64 2
  %last = extractelement <2 x double> %v, i64 1
  %r = select i1 %c, double %beyond, double %last
  ret double %r
}

define i64 @run() {
  %r = call double @f(<2 x double> <double 1.0, double 2.0>, i1 false)
  %bits = bitcast double %r to i64
  ret i64 %bits
}
