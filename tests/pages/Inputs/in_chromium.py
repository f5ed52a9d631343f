"""Uses both pages in Chromium, and leaves screenshots in BUILD/pages: in_chromium.py BUILD"""
import re
import subprocess
import sys
from pathlib import Path

from browser import Browser

INPUTS = Path(__file__).resolve().parent
ROOT = INPUTS.parents[2]
BUILD = Path(sys.argv[1]).resolve()
OUT = BUILD / "pages"
WREN = str(ROOT / "examples" / "wren.md")
TARGETS = sorted(path.stem for path in (ROOT / "targets").glob("*.md"))


def explanation(target: str, source: str) -> Path:
    page = OUT / f"{Path(source).stem}-{Path(target).stem}.html"
    subprocess.run([BUILD / "bin/mdcc", f"--target={target}", "-O2", "-S", "-o", OUT / "code.s",
                    source, f"--explain={page}"], cwd=INPUTS, check=True)
    return page


def manual(target: str) -> Path:
    page = OUT / f"manual-{Path(target).stem}.html"
    subprocess.run([BUILD / "bin/mdcc-md", "doc", target, "-o", page], check=True)
    return page


def follows_a_line(browser: Browser) -> None:
    browser.open(explanation(WREN, "sample.c"), 2600, 860)
    browser.click("#source .line", "x * x")
    for stage in ("tiles", "allocate", "finish"):
        rows = browser.texts(f"[data-stage={stage}] .row.chosen")
        assert len(rows) == 1 and "mul" in rows[0], (stage, rows)
    assert len(browser.texts(".patch.chosen")) == 1
    assert any("(mul)" in reason for reason in browser.texts(".reasons"))
    browser.screenshot(OUT / "explain.png")

    browser.click("nav button", "inline")
    assert "mult" in browser.texts("[data-stage=inline] .row.chosen.new")[0]
    browser.click("[data-stage=finish] .row.chosen a", "wren.md")
    assert '(define_instruction "mul rd' in browser.texts("#definition .chosen")[0]


def shows_spills(browser: Browser) -> None:
    browser.open(explanation(WREN, "sample.c"))
    browser.click("#source .line", "report(a)")
    assert {"spill", "reload"} == set(browser.texts(".spill"))
    heights = browser.evaluate("[...document.querySelector('.beside-lanes').children]"
                               ".map(part => part.getBoundingClientRect().height)")
    assert heights[0] == heights[1], "the lanes and the rows have drifted apart"
    # Only these outlast a call on Wren, and the eight variables do.
    live = browser.evaluate("[...state.fn.steps.find(step => step.view == 'ranges').rows"
                            ".find(row => row.text.includes('@report')).after.keys()]")
    kept = [place for place in live if re.fullmatch(r"r(8|9|1[0-3])|slot\d+", place)]
    assert len(kept) == 8 and set(live) - set(kept) == {"r1"}, live
    browser.click("[data-stage=finish] a", "wren.md")
    browser.screenshot(OUT / "spills.png")


def keeps_text(browser: Browser) -> None:
    browser.open(explanation(WREN, "markup.c"))
    assert "<img src=x onerror=alert(1)>" in browser.texts("#source .line")[0]
    assert "</script><img src=x>" in browser.texts("[data-stage=finish]")[0]
    assert browser.texts("img") == [] and browser.evaluate("document.title") != "run"

    description = OUT / "markup.md"
    description.write_text(Path(WREN).read_text().replace('"ram"', '"</script><img src=x>"'))
    browser.open(manual(str(description)))
    assert "</script><img src=x>" in browser.texts("#Memory td") and browser.texts("img") == []


def describes_a_cpu(browser: Browser) -> None:
    browser.open(manual(WREN), 1000, 1700)
    browser.screenshot(OUT / "manual.png")
    assert len(browser.texts("article.instruction")) == 27
    browser.click(".index a", "lhu")
    assert browser.texts(":target .box") == ["00110101", "rd", "rs", "imm"]
    assert browser.texts(":target .meaning") == ["rd ← zero_extend(mem.i16[rs + imm])"]
    assert browser.texts(":target .timing") == ["Latency: 2 cycles (load)."]
    assert "Integer and pointer arguments go in r1 r2 r3 r4." in browser.texts("#Calls li")
    assert any(text.startswith("-131072 to 131068") for text in browser.texts("#Operands td"))
    browser.screenshot(OUT / "instructions.png")


def lists_sequences(browser: Browser) -> None:
    browser.open(manual("riscv32"), 1000, 1400)
    assert any('93; ecall"' in text for text in browser.texts(".sequence .meaning"))
    browser.click("nav a", "Sequences")
    browser.screenshot(OUT / "sequences.png")
    browser.open(manual(WREN))
    assert browser.texts("#Sequences") == []


def suits_each_target(browser: Browser) -> None:
    for target in TARGETS:
        browser.open(explanation(target, "sample.c"))
        assert browser.texts(".patch") and browser.texts(".lane-names span"), target
        browser.open(manual(target), 1000, 1400)
        assert browser.texts("#Registers td") and browser.texts("#Calls li"), target
        assert not re.search(r"undefined|NaN|\[object", browser.evaluate(
            "[...document.querySelectorAll('td, li, h4, .box, .timing, .instruction .meaning')]"
            ".map(element => element.textContent).join()")), target


def main() -> None:
    OUT.mkdir(exist_ok=True)
    browser = Browser(OUT / "profile")
    try:
        for test in (follows_a_line, shows_spills, keeps_text, describes_a_cpu, lists_sequences,
                     suits_each_target):
            test(browser)
            print("passed:", test.__name__, flush=True)
    finally:
        browser.close()
    print("The screenshots are in", OUT)


if __name__ == "__main__":
    main()
