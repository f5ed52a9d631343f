// instructions.js: an entry for each instruction, alias and case, with its encoding as a diagram.
'use strict';

function syntaxOf(entry) {
    return entry.syntax.replace(/%(%|\d+)/g,
                                (_, what) => what == '%' ? '%' : operandOf(entry, what).name);
}

function sliceLabel(entry, slice) {
    const operand = operandOf(entry, slice.operand);
    const name = operand.kind == 'choice' ? `${operand.name}#${slice.part}` : operand.name;
    if (slice.from == 0 && (operand.kind == 'choice' || slice.width == operand.width)) return name;
    const high = slice.from + slice.width - 1;
    return `${name}[${slice.width > 1 ? high + ':' : ''}${slice.from}]`;
}

// From the highest bit down: the slices, and the constants between them.
function fieldsOf(entry, word) {
    const digits =
        BigInt.asUintN(word.width, BigInt(word.bits)).toString(2).padStart(word.width, '0');
    const fields = [];
    let top = word.width;
    const addConstantAbove = at => {
        if (top > at)
            fields.push(
                {at, width: top - at, label: digits.slice(word.width - top, word.width - at)});
    };
    for (const slice of [...word.slices].sort((a, b) => b.at - a.at)) {
        addConstantAbove(slice.at + slice.width);
        fields.push({...slice, label: sliceLabel(entry, slice), colour: tint(slice.operand + 1)});
        top = slice.at;
    }
    addConstantAbove(0);
    return fields;
}

function drawField(field) {
    const high = field.at + field.width - 1;
    return html('div', {class: 'field', style: `min-width: ${field.width * 20}px`},
                html('div', {class: 'bounds'}, html('span', {}, high),
                     field.width > 1 && html('span', {}, field.at)),
                html('div',
                     field.colour ? {class: 'box', style: `background: ${field.colour}`}
                                  : {class: 'box constant'},
                     field.label));
}

function drawWord(entry, word) {
    if (word.isSplice)
        return html(
            'div', {class: 'word'},
            html('div', {class: 'box splice'}, sliceLabel(entry, {...word.slices[0], from: 0})));
    return html('div', {class: word.isOptional ? 'word optional' : 'word'},
                fieldsOf(entry, word).map(drawField));
}

function drawWords(entry, words, title) {
    return words.length > 0 && html('div', {class: 'encoding'}, title && html('code', {}, title),
                                    words.map(word => drawWord(entry, word)));
}

function reservationsOf(entry) {
    const accesses =
        entry.meaning ? [false, true].map(memory => accessOf(entry.meaning, entry, memory)) : [0];
    return [...new Set(accesses.map(access => entry.reservationByAccess?.[access]))].filter(
        id => id !== undefined);
}

function timingOf(entry) {
    const notes = reservationsOf(entry).map((id, i) => {
        const {name, latency} = facts.reservations[id];
        return `${i ? 'With an operand in memory' : 'Latency'}: ${counted(latency, 'cycle')}` +
               (id ? ` (${name}).` : '.');
    });
    if (facts.entries.some(other => other.cycles > 1) && entry.cycles)
        notes.push(`Takes ${counted(entry.cycles, 'cycle')}` +
                   (entry.takenCycles ? `, and ${entry.takenCycles} more if taken.` : '.'));
    if (entry.delaySlots)
        notes.push(`Has ${counted(entry.delaySlots, 'delay slot')}` +
                   (entry.annulsIf ? `, skipped if the branch is ${entry.annulsIf}.` : '.'));
    return notes.join(' ');
}

// The directive's own text, as far as its closing parenthesis.
function directiveOf(entry) {
    const definition = findDefinition(entry.source), lines = [];
    let depth = 0;
    for (const [, text] of definition?.file.lines.slice(definition.line - 1) ?? []) {
        const code = text.replace(/"(\\.|[^"\\])*"|;.*/g, '');
        lines.push(text);
        depth += code.split('(').length - code.split(')').length;
        if (depth <= 0) break;
    }
    return lines.join('\n');
}

function drawEntry(entry) {
    const meaning =
        entry.kind == 'alias' ? directiveOf(entry) : entry.meaning && meaningText(entry);
    return html('article', {id: `entry-${facts.entries.indexOf(entry)}`, class: entry.kind},
                html('h4', {}, html('code', {}, syntaxOf(entry)), definitionLink(entry.source)),
                drawWords(entry, entry.words),
                entry.parts.map((words, part) => drawWords(entry, words, `#${part}`)),
                meaning && html('div', {class: 'code meaning'}, meaning),
                html('div', {class: 'timing'}, timingOf(entry)));
}

function rangeOf(operand) {
    const width = BigInt(operand.width), step = 1n << BigInt(operand.shift);
    const low = operand.isSigned ? -(1n << (width - 1n)) : 0n, high = low + (1n << width) - 1n;
    const value = field => field * step + BigInt(operand.bias);
    const bases = {here: ', counted from this instruction', next: ', counted from its end'};
    return `${value(low)} to ${value(high)}` + (step > 1n ? ` in steps of ${step}` : '') +
           (operand.exception === undefined ? '' : `, but not ${operand.exception}`) +
           (bases[operand.base] ?? '') +
           operand.names.map(([name, number]) => `; ${name} is ${number}`).join('');
}

function valuesOf(operand) {
    if (operand.kind == 'register')
        return registerNames(operand.registers) +
               (operand.names.length ? `, written ${operand.names.map(([name]) => name).join(' ')}`
                                     : '');
    if (operand.kind == 'immediate') return rangeOf(operand);
    return casesOf(operand).map(syntaxOf).join('  |  ');
}

function entriesOfKind(kind) {
    return facts.entries.filter(entry => entry.isPresent && entry.kind == kind);
}

function drawOperands() {
    const used = new Set(facts.entries.flatMap(entry => entry.isPresent ? entry.operands : []));
    const operands = facts.operands.filter((_, id) => used.has(id));
    return operands.length > 0 && [
        table(['Operand', 'Bits', 'Values'],
              operands.map(operand => [html('code', {}, operand.name), operand.width || '',
                                       valuesOf(operand)])),
        operands.filter(operand => operand.kind == 'choice')
            .map(operand => [html('h3', {}, `The cases of ${operand.name}`),
                             casesOf(operand).map(drawEntry)])
    ];
}

function drawInstructions() {
    const entries = entriesOfKind('instruction'), firsts = new Map();
    for (const entry of [...entries].reverse())
        firsts.set(syntaxOf(entry).split(/\s/)[0], facts.entries.indexOf(entry));
    const index = [...firsts.keys()].sort().map(
        name => html('a', {href: `#entry-${firsts.get(name)}`}, name));
    if (entries.length == 0) return html('p', {}, 'The description gives no encodings.');
    return [
        html('p', {}, 'Words are drawn in the order of memory, each from its highest bit down. A ',
             'dashed one is left out when its fields are 0, and NAME#N is part N of a choice. ',
             'NAME[3:0] counts the bits of the field, not of the value that it stands for. ',
             'The lines of a meaning happen at once. ', html('code', {}, 'next'),
             ' is the address after the instruction and its delay slots. Operators marked u are ',
             'unsigned, and a suffix such as .i8 or .f64 gives a width other than a register’s.'),
        html('p', {class: 'index code'}, index), entries.map(drawEntry)
    ];
}

function drawAliases() {
    const entries = entriesOfKind('alias');
    return entries.length > 0 && [
        html('p', {}, 'The assembler takes these too. One with an encoding is a short form.'),
        entries.map(drawEntry)
    ];
}

// An iterator's copies share their directive, which is shown once.
function drawSequences() {
    const articles =
        [...Map.groupBy(facts.patterns, pattern => pattern.source)].flatMap(([source, copies]) => {
            const text = directiveOf({source});
            const distinct = key => [...new Set(copies.map(copy => copy[key]))];
            if (!text.trimStart().startsWith('(define_insn')) return [];
            return html('article', {class: 'sequence'},
                        html('h4', {}, html('code', {}, distinct('name').join(', ')),
                             definitionLink(source)),
                        html('div', {class: 'code meaning'}, text),
                        html('div', {class: 'timing'},
                             `Cost, in instructions: ${distinct('cost').join(' or ')}.`));
        });
    return articles.length > 0 && [
        html('p', {}, 'The compiler writes these too: macros of the assembler, and runs of instructions.'),
        articles
    ];
}
