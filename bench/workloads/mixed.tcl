# Calls, lists, dictionaries and strings.
proc fib {n} { expr {$n < 2 ? $n : [fib [expr {$n - 1}]] + [fib [expr {$n - 2}]]} }

set state 7
for {set i 0} {$i < 60000} {incr i} {
    set state [expr {$state * 75 % 65537}]
    lappend values $state
    incr totals([string range $state 0 2])
}
set text [string map {12 x 7 seven} [join [lsort -integer $values] " "]]
puts "[fib 23] [array size totals] [string length $text] [llength [split $text e]]"
