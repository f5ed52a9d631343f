#!/bin/bash
# cross.sh MDCC SEED COUNT LEVEL...: random signatures, with one side by mdcc and the other by
# avr-gcc, both ways. Leaves its files in the current directory.
set -e
mdcc="$1 --target=avr -fverify" seed=$2 count=$3
shift 3
gcc="avr-gcc -mmcu=atmega328p -Os -w"
libgcc=$($gcc -print-libgcc-file-name)

python3 "$(dirname "$0")/../abi/signatures.py" --small --seed "$seed" --count "$count" > program.c
$gcc -c program.c -DCALLER -o caller.o
$gcc -c program.c -o callee.o
for level in "$@"; do
    $mdcc "$level" program.c -DCALLER callee.o "$libgcc" --run
    $mdcc "$level" program.c caller.o "$libgcc" --run
done
