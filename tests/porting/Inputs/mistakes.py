"""Plants typical mistakes in a sound description, one at a time.

Each must draw a message with the expected words, that points into the directive at fault, and
mdcc must compile a program for it or refuse, without crashing or hanging.

Usage: mistakes.py BUILD SCRATCH [NAME...]
"""
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]
TIME_LIMIT = 120
LAST_ALIAS = '(define_alias "ret"       "jalr r0, lr")'
NOP = '(define_alias "nop" "add g0, g0, g0")'


class Mistake(NamedTuple):
    name: str
    old: str
    new: str
    words: str
    command: str = "check"
    base: str = "wren"
    also: str = ""  # is deleted too


def added(name: str, text: str, words: str, command: str = "check") -> Mistake:
    return Mistake(name, LAST_ALIAS, f"{LAST_ALIAS}\n{text}", words, command)


MISTAKES = [
    Mistake("unclosed", "(encoding (2 4) (0 4) rd rs imm))", "(encoding (2 4) (0 4) rd rs imm)",
            "error"),
    Mistake("directive", '(define_instruction "lui', '(define_instrution "lui',
            "did you mean 'define_instruction'"),
    Mistake("clause", "(callee_saved", "(calee_saved", "did you mean 'callee_saved'"),
    Mistake("keyword", "(endian little)", "(endian litle)", "did you mean 'little'"),
    Mistake("register", "(stack_pointer sp)", "(stack_pointer spp)", "did you mean 'sp'"),
    Mistake("bank", "(register GPR 4)", "(register GRP 4)", "did you mean 'GPR'"),
    Mistake("operand", "(set rd (plus:SI rs imm))", "(set rd (plus:SI rs immm))",
            "did you mean 'imm'"),
    Mistake("operation", "(mult:SI rs rt)", "(mul:SI rs rt)", "did you mean 'mult'"),
    Mistake("attribute", "(type mul)", "(type mull)", "did you mean 'mul'"),
    Mistake("bare-pc", "[(set rd (pc)) (set (pc) far)]", "[(set rd pc) (set (pc) far)]",
            "did you mean '(pc)'"),
    Mistake("mode-name", "(ashift:SI upper 16)", "(ashift:I32 upper 16)", "unknown mode"),
    Mistake("mode-clash", "(mult:SI rs rt)", "(mult:SI rs:HI rt)", "SI is needed here"),
    Mistake("mode-too-wide", "(mult:SI rs rt)", "(mult:DI rs rt)", "can never be chosen"),
    Mistake("extension", "(EXTEND:SI (mem:NARROW (plus:SI rs imm)))",
            "(EXTEND:NARROW (mem:SI (plus:SI rs imm)))", "which is narrower"),
    Mistake("arity", "(ashift:SI upper 16)", "(ashift:SI upper)", "takes 2 operands"),
    Mistake("no-set", "(set rd (mult:SI rs rt))", "(mult:SI rs rt)", "nothing receives"),
    Mistake("backwards", "(set rd (mult:SI rs rt))", "(set (mult:SI rs rt) rd)", "can be set"),
    Mistake("unshown", '"mul rd, rs, rt"', '"mul rd, rs"', "doesn't show operand 'rt'"),
    Mistake("short-word", "(8 4) rd rs rt (0 12)", "(8 4) rd rs rt (0 11)", "add up to 31 bits"),
    Mistake("big-opcode", "(1 4) (8 4)", "(1 4) (18 4)", "doesn't fit in 4 bits"),
    Mistake("overlap", "(1 4) (8 4)", "(1 4) (7 4)", "overlaps"),
    Mistake("lost-field", "(8 4) rd rs rt (0 12)", "(8 4) rd rs rs (0 12)", "too few bits"),
    Mistake("narrow-field", "(register GPR 4)", "(register GPR 3)", "'rd' has 16 registers"),
    Mistake("no-encoding", "\n  (encoding (1 4) (8 4) rd rs rt (0 12)) (type mul))", " (type mul))",
            "needs (encoding"),
    Mistake("copied-meaning", "(mult:SI rs rt)", "(plus:SI rs rt)", "means the same as 'add"),
    Mistake("copied-syntax", '"mul rd, rs, rt"', '"add rd, rs, rt"', "comes back as another",
            "test"),
    Mistake("iterator", '(xor "xor")', "", "'<name>'"),
    Mistake("alias", '"add rd, rs, r0"', '"addd rd, rs, r0"', "'addd' is no alias"),
    Mistake("rounding", "(lshiftrt:SI (plus:SI x 0x8000) 16)", "(lshiftrt:SI x 16)",
            "its partner may be this"),
    Mistake("wrong-link", "[(set rd (pc)) (set (pc) rs)]", "[(set rd (here)) (set (pc) rs)]",
            "finds no use for 'jalr"),
    Mistake("stack-argument", "[r1..r4]", "[r1 r2 r14]", "it is the stack pointer"),
    Mistake("saved-result", "[r8..r13]", "[r2..r13]", "it is callee-saved"),
    Mistake("constant-link", "(return_address lr)", "(return_address r0)", "is a constant"),
    Mistake("unit", '(eq_attr "type" "mul")              "execute*3"',
            '(eq_attr "type" "mul")              "exec*3"', "exec"),
    Mistake("no-reservation", "(type mul)", "(type mul) ", "has no reservation",
            also='(define_insn_reservation "mul"    3 (eq_attr "type" "mul")              '
                 '"execute*3")'),
    Mistake("new-type", "(type mul)", "(type div)", "not a value of attribute"),
    Mistake("condition", "(type mul)", '(type mul) (condition "TARGET_MUL")', "TARGET_MUL"),
    Mistake("tiny-memory", "(size 0x100000)", "(size 0x400)", "were skipped", "test"),
    added("shadowed", '(define_insn "sum" [(set rd (plus:SI rs rt))] "" "add rd, rt, rs")',
          "can never be chosen"),
    added("template", '(define_insn "abs" [(set rd (abs:SI rs))] "" "absolute rd, rs")',
          "'absolute'"),
    added("sequence", '(define_insn "abs" [(set rd (abs:SI rs)) (clobber rt)] ""\n'
          '  "addi rt, r0, 31; sra rt, rs, rt; xor rd, rs, rt; add rd, rd, rt")',
          "suspect 'abs'", "test"),
    Mistake("comment", '(define_assembler (comment "//"))\n\n(define_operand [rd rs]',
            '(define_assembler (comment "#"))\n\n(define_operand [rd rs]', "starts a comment",
            base="heron"),
    Mistake("flag", "(set cf (ltu a b))", "(set cf (ltu a c))", "'c' is no operand", base="heron"),
    Mistake("no-nop", '(define_delay (eq_attr "type" "jump")',
            '(define_delay (eq_attr "type" "jump") ', "'nop'", base="stork", also=NOP),
    Mistake("attribute-test", '(eq_attr "type" "load")', '(eq_attr "type" "lod")',
            "did you mean 'load'", base="stork"),
]


def plover(name: str, old: str, new: str, words: str, command: str = "check") -> Mistake:
    return Mistake(name, old, new, words, command, "plover")


def egret(name: str, old: str, new: str, words: str, command: str = "check") -> Mistake:
    return Mistake(name, old, new, words, command, "egret")


MISTAKES += [
    plover("sum-in-jump", '"jmp rd" (set (pc) rd)', '"jmp rd" (set (pc) (plus (pc) rd))',
           "define_operand has the sum"),
    plover("ret-keeps-sp", "(pop (pc))", "(set (pc) (mem:HI sp))", "cannot return"),
    plover("call-forgets", '"call rd" [(push (pc)) (set (pc) rd)]', '"call rd" (set (pc) rd)',
           "means the same as 'jmp rd'"),
    plover("push-size", "[(set (mem:HI (minus sp 2)) x) (set sp (minus sp 2))]",
           "[(set (mem:HI (minus sp 2)) x) (set sp (minus sp 4))]", "cannot call"),
    plover("effect-arity", "(sum src (plus rd src))", "(sum (plus rd src))", "takes 2 operands"),
    plover("effect-name", "(result (not rd))", "(reslt (not rd))", "did you mean 'result'"),
    plover("part-name", "op [x rd x.reg] x.extra", "op [x rd x.reg] x.extr", "did you mean"),
    plover("part-width", "(encoding (1 2))               (part", "(encoding (1 3)) (part",
           "differs in width"),
    plover("same-case", "(not z)          (encoding (2 4))", "(not z) (encoding (1 4))",
           "same bits"),
    plover("flag-in-word", "(plus (plus rd src) (zero_extend:HI c))", "(plus (plus rd src) c)",
           "zero_extend:HI"),
    plover("flags-as-words", "FLAGS BI", "FLAGS HI", "mode BI"),
    plover("store-backwards", "(set place rd)", "(set rd place)", "cannot store"),
    plover("device-in-ram", "console 0xff00", "console 0xf000", "memory"),
    plover("memories-overlap", "(origin 0x8000)", "(origin 0x7000)", "overlap"),
    plover("beyond-pointers", "(size 0x7f00)", "(size 0x17f00)", "pointer"),
    plover("no-stack-pointer", "(stack_pointer sp) ", "", "stack_pointer"),
    plover("one-pointer", "(frame_pointer r6)", "(frame_pointer r7)", "stack pointer"),
    plover("bare-field", "(plus (pc) (field))", "(plus (pc) field)", "(field)"),
    plover("encoding-name", "(encoding (unary 3))", "(encoding (unry 3))", "did you mean 'unary'"),
    plover("encoding-operand", '(encoding "00100" rd)', '(encoding "00100" rs)',
           "no operand of the syntax"),
    plover("no-halt", '"hlt" (halt r0)', '"hlt" []', "cannot stop"),
    egret("link-offset", "(return_address lr 8)", "(return_address lr 4)", "would return 4 past"),
    egret("lasting-product", " (transient)", "", "(transient)"),
    egret("sethi-shift", "(ashift upper 10)", "(ashift upper 12)", "any constant"),
    egret("extends-unsigned", "(ashift upper 10)", "(ashift (sign_extend upper) 10)",
          "declared unsigned"),
    egret("delay-tests", '(nil) (eq_attr "type" "!jump")]', "]", "three tests"),
    egret("untyped-call", "(encoding (1 2) far) (type jump))", "(encoding (1 2) far))",
          "no delay slot"),
    egret("slow-jump", '(eq_attr "type" "divide")   "nothing"', '(eq_attr "type" "jump") "nothing"',
          "one cycle"),
    egret("prefix", '"sethi 0, %r0"', '"sethi 0, r0"', "has no syntax"),
    egret("relocated-operand", '"%lo(x)" simm', '"%lo(x)" simn', "did you mean 'simm'"),
    egret("case-operand", '("rs+simm" (plus rs simm)', '("rs+simm" (plus rs rt)', "doesn't show"),
]


def lines_at_fault(text: str, mistake: Mistake, original: str) -> range:
    """Those of the directive that holds the first changed character."""
    start = original.index(mistake.old)
    same = 0
    while same < min(len(mistake.old), len(mistake.new)) and mistake.old[same] == mistake.new[same]:
        same += 1
    at = start + same + mistake.new.startswith(mistake.old + "\n")
    first = text.rfind("\n(", 0, at + 1) + 1
    last = re.compile(r"\n[^ ]|\Z").search(text, max(at, first + 1))
    assert last
    return range(text.count("\n", 0, first) + 1, text.count("\n", 0, last.start()) + 2)


def run(*command: object) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          timeout=TIME_LIMIT, env=dict(os.environ, TMPDIR=sys.argv[2]),
                          check=False)


def description(name: str) -> Path:
    example = ROOT / "examples" / f"{name}.md"
    return example if example.exists() else Path(__file__).with_name(f"{name}.md")


def try_mistake(tools: Path, scratch: Path, mistake: Mistake) -> str:
    """What is wrong with the outcome, or nothing."""
    original = description(mistake.base).read_text().replace(mistake.also, "")
    text = original.replace(mistake.old, mistake.new, 1)
    path = scratch / f"{mistake.name}.md"
    path.write_text(text)
    report = run(tools / "mdcc-md", mistake.command, path)
    named = {int(line) for line in re.findall(rf"^\S*{path.name}:(\d+):", report.stderr, re.M)}
    wanted = lines_at_fault(text, mistake, original)
    if report.returncode not in (0, 1) or mistake.words not in report.stderr \
            or named.isdisjoint(wanted):
        return f"wanted {mistake.words!r} at {wanted}, status {report.returncode}:\n{report.stderr}"
    compiled = run(tools / "mdcc", f"--target={path}", "-O2", "-c", "-o", scratch / "calls.o",
                   ROOT / "porting" / "suite" / "12-calls.c")
    if compiled.returncode not in (0, 1):
        return f"mdcc has status {compiled.returncode}:\n{compiled.stderr}"
    return ""


def main() -> int:
    tools, scratch, names = Path(sys.argv[1]) / "bin", Path(sys.argv[2]), sys.argv[3:]
    scratch.mkdir(parents=True, exist_ok=True)
    chosen = [mistake for mistake in MISTAKES if not names or mistake.name in names]
    failures = 0
    for mistake in chosen:
        problem = try_mistake(tools, scratch, mistake)
        if problem:
            print(f"{mistake.name}: {problem}")
            failures += 1
    print(f"{len(chosen) - failures} of {len(chosen)} mistakes are traced to their place")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
