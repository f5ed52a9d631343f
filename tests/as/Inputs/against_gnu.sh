#!/bin/bash
# against_gnu.sh BIN TARGET 'FLAGS' FILE...: for each C file, mdcc's own object for riscv64 or
# x86_64 must link to the same code, data, unwind rules and debug information as GNU as's of mdcc's
# assembly.
#
# The two may settle on different lengths for a branch at the edge of its reach. They must then
# agree on assembly that leaves less doubt, without compressed instructions or without padding; or
# else once no-ops have moved that branch off the edge.
set -euo pipefail
bin=$1
target=$2
mdcc="$bin/mdcc --target=$target -w $3"
tools=$target-linux-gnu
shift 3
case $target in
riscv64)
    gnu_as="$tools-as -march=rv64gc -mno-arch-attr -fpic"
    link_flags="-shared -Bsymbolic"
    simplify='1i .option norvc' ;;
x86_64)
    gnu_as=$tools-as
    link_flags="-pie -e 0 -z noexecstack -u _GLOBAL_OFFSET_TABLE_"
    simplify='/^\t\.\(b\|p2\)align/d' ;;
esac

describe() {
    $tools-ld $link_flags "$1.o" stubs.o -o "$1.so" &&
    $tools-objdump -s "$1.so" |
        awk '/^Contents/ { shown = /\.(text|.?data|rodata|got|init_array|debug)/ } shown' &&
    readelf --debug-dump=frames-interp "$1.so" |
        sed 's/.* FDE //; s/.* CIE .*\(ra=\)/\1/; s/.* ZERO //'
}

agree() {
    describe ours > ours.txt && describe gnu > gnu.txt && cmp -s ours.txt gnu.txt
}

agree_after() {
    sed -i "$1" code.s
    $gnu_as code.s -o gnu.o && "$bin/mdcc-as" --target="$target" code.s -o ours.o && agree
}

doubtful=0
for file in "$@"; do
    $mdcc -c "$file" -o ours.o
    grep -q mdcc.target ours.o || { echo "$file: the system assembled it"; exit 1; }
    $mdcc -S "$file" -o code.s
    $gnu_as code.s -o gnu.o
    $tools-nm -u gnu.o | awk '!/_GLOBAL_OFFSET_TABLE_/ { print ".globl " $2 "; " $2 ": ret" }' |
        $gnu_as -o stubs.o
    agree && continue
    "$bin/mdcc-as" --target="$target" code.s -o text.o
    cmp -s ours.o text.o || { echo "$file differs from its own assembly"; exit 1; }
    agree_after "$simplify" || agree_after 's/^\t[bj]/\tnop\n&/' ||
        { echo "$file differs"; exit 1; }
    doubtful=$((doubtful + 1))
done
echo "$(($# - doubtful)) files are the same, and $doubtful but for the lengths of branches"
