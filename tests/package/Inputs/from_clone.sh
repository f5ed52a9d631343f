#!/bin/sh
# Builds a clone of the last commit, installs it and packs it, and deletes the clone. Then uses the
# installed tree and the package's contents, each from another place. Arguments go to CMake.
set -eux
root=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet "file://$root" clone
cmake -S clone -B clone/build "$@"
make -C clone install deb PREFIX="$work/first" ARGS="$*"
mv clone/build/mdcc_*.deb mdcc.deb
mv clone/tests/package/Inputs inputs
rm -rf clone

mv first moved
dpkg-deb --extract mdcc.deb unpacked
dpkg-deb --field mdcc.deb Depends | grep 'gcc.*libdw.*libelf.*libmpfr'
for prefix in moved unpacked/usr; do
    rm -rf project
    cp -r inputs/project project
    (cd project && ../inputs/use.sh "$work/$prefix")
done
