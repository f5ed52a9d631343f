// machine.js: the chapters on data, memory, registers, timing and calls.
'use strict';

function table(headings, rows) {
    return rows.length > 0 &&
           html('table', {}, html('tr', {}, headings.map(heading => html('th', {}, heading))),
                rows.map(row => html('tr', {}, row.map(cell => html('td', {}, cell)))));
}

function list(...items) {
    return html('ul', {}, items.flat().filter(Boolean).map(item => html('li', {}, item)));
}

function registerNames(ids) {
    return ids.map(id => facts.registers[id])
        .filter(reg => !reg.isAbsent)
        .map(reg => reg.name)
        .join(' ');
}

function hex(number) {
    return `0x${BigInt.asUintN(64, BigInt(number)).toString(16)}`;
}

function units(count) {
    return counted(count, facts.unitBits == 8 ? 'byte' : 'unit');
}

function drawData() {
    return [
        list(`A word has ${facts.wordBits} bits, and is stored ` +
                 `${facts.isBigEndian ? 'big' : 'little'}-endian.`,
             `An address counts units of ${facts.unitBits} bits` +
                 (facts.codeUnitBits == facts.unitBits ? '.'
                                                       : `, or in code ${facts.codeUnitBits}.`),
             `Plain char is ${facts.charIsSigned ? 'signed' : 'unsigned'}.`),
        table(['C type', 'Bits', 'Size', 'Alignment'],
              facts.types.map(
                  type => [html('code', {}, type.name), type.bits, type.size, type.align]))
    ];
}

function memoryRow(memory) {
    const contents = ['code', 'constants', 'data', 'stack', 'initial data'];
    return [
        memory.name + (memory.isSeparate ? ' (its own address space)' : ''),
        `${hex(memory.origin)} to ${hex(BigInt(memory.origin) + BigInt(memory.size) - 1n)}`,
        memory.unitBits, contents.filter((_, bit) => memory.holds >> bit & 1).join(', '),
        memory.trapsMisaligned ? 'traps' : `adds ${counted(memory.misalignedCycles, 'cycle')}`
    ];
}

function drawMemory() {
    return facts.memories.length > 0 && [
        table(['Memory', 'Addresses', 'Bits a unit', 'Holds', 'A misaligned access'],
              facts.memories.map(memoryRow)),
        table(['Device', 'Address'], facts.devices.map(({kind, address}) => [kind, hex(address)]))
    ];
}

function rolesOf(reg, id) {
    const {frame, abi} = facts;
    const places = (noun, lists) =>
        lists.filter(ids => ids.includes(id)).map(ids => `${noun} ${ids.indexOf(id) + 1}`);
    return [
        reg.constant !== undefined && `always ${reg.constant}`,
        id == frame.stackPointer && 'stack pointer', id == frame.framePointer && 'frame pointer',
        id == frame.linkRegister && 'return address', ...places('argument', abi.arguments),
        ...places('result', abi.results)
    ].filter(Boolean)
        .join(', ');
}

function drawRegisters() {
    const rows = facts.registers.map((reg, id) => !reg.isAbsent && [
        html('code', {}, [...new Set([reg.name, ...reg.names])].join(' ')), reg.bank, reg.number,
        reg.bits,
        reg.isCalleeSaved                                  ? 'callee'
        : reg.isReserved || id == facts.frame.stackPointer ? ''
                                                           : 'caller',
        rolesOf(reg, id) || (reg.isReserved ? 'reserved' : '')
    ]);
    return table(['Names', 'Bank', 'Number', 'Bits', 'Saved by', 'Use'], rows.filter(Boolean));
}

function describeBypass(bypass) {
    const uses = [
        bypass.toPlainUse && 'operand', bypass.toAddress && 'address',
        bypass.toStoredData && 'stored data'
    ].filter(Boolean);
    return uses.length > 0 &&
           html('div', {}, `${bypass.latency} to ${facts.reservations[bypass.consumer].name}`,
                uses.length < 3 && ` (${uses.join(', ')})`);
}

function drawTiming() {
    const used = new Set(entriesOfKind('instruction').flatMap(reservationsOf).filter(Boolean));
    return facts.tunings.length > 0 && [
        table(['Tuning', 'Starts in a cycle', 'A taken branch adds', 'Waits for results'],
              facts.tunings.map(
                  tuning => [tuning.isInForce ? html('b', {}, tuning.name, ' (this manual’s)')
                                              : tuning.name,
                             counted(tuning.issueRate, 'instruction'),
                             counted(tuning.takenBranchPenalty, 'cycle'),
                             tuning.hasInterlocks ? 'yes' : 'no: the code must'])),
        table(
            ['Class', 'Latency', 'Bypasses'],
            [...used]
                .map(id => facts.reservations[id])
                .map(({name, latency, bypasses}) => [name, latency, bypasses.map(describeBypass)]))
    ];
}

function describeLists(noun, [integers = [], ...floats]) {
    return [
        integers.length > 0 && `Integer and pointer ${noun} go in ${registerNames(integers)}.`,
        ...floats.map(ids => ids.length > 0 && `Floating ${noun} go in ${registerNames(ids)}.`)
    ];
}

function drawArguments(abi) {
    const passings = {
        reference: 'as the address of a copy',
        stack: 'on the stack',
        words: 'as integers of their size would'
    };
    const variadics = [
        'Variable arguments go as integers.', 'Variable arguments go as named ones do.',
        'All arguments of a variadic function go on the stack.'
    ];
    const isRegister = id => id < facts.registers.length;
    return list(
        describeLists('arguments', abi.arguments),
        abi.overflowsWhole
            ? 'An argument for which too few registers are left goes on the stack whole.'
            : 'An argument takes integer registers as far as they last, then the stack.',
        abi.floatsMustLead &&
            'Only the floats that open a fixed list of arguments go in floating ' +
                'registers, and they use up integer registers too.',
        abi.alignsNamedPairs && 'An argument aligned to two words starts in an even register.',
        abi.extensionBits > 0 && `Narrower integers are extended to ${abi.extensionBits} bits.`,
        (abi.hasClassifier ? 'Unless the description’s classifier decides otherwise, structs'
                           : 'Structs') +
            ` and unions go ${passings[abi.aggregates]}.`,
        abi.wordLimit > 0 &&
            `A value of more than ${counted(abi.wordLimit, 'word')} goes by reference.`,
        variadics[abi.variadic],
        isRegister(abi.countRegister) && `${registerNames([abi.countRegister])} tells a variadic ` +
                                             'function how many floating registers are in use.',
        isRegister(abi.entryRegister) &&
            `${registerNames([abi.entryRegister])} holds a function’s address when it starts.`);
}

function drawResults(abi) {
    return list(describeLists('results', abi.results),
                abi.returnsAggregatesInWords &&
                    'A struct or union that fits comes back as an integer would.',
                'A result in memory is written through a hidden first argument.',
                abi.returnsResultAddress && 'That address comes back as the result.',
                abi.popsResultAddress && 'The callee takes it off the stack.');
}

function drawStack(frame, abi) {
    const saved = facts.registers.flatMap((reg, id) => reg.isCalleeSaved ? [id] : []);
    return list(
        `The stack grows down from ${registerNames([frame.stackPointer])}, which is aligned to ` +
            `${units(frame.align)} at a call.`,
        frame.linkRegister < facts.registers.length
            ? `A call leaves its return address${
                  abi.returnOffset ? `, less ${abi.returnOffset},` : ''} ` +
                  `in ${registerNames([frame.linkRegister])}.`
            : `A call pushes its return address, of ${units(frame.returnAddressSize)}.`,
        abi.reservedStack > 0 &&
            `The caller leaves ${units(abi.reservedStack)} free before the stack arguments.`,
        frame.redZone > 0 && `A function may use ${units(frame.redZone)} below the stack pointer.`,
        saved.length > 0 && `A function preserves ${registerNames(saved)}.`);
}

function drawCalls() {
    const {abi, frame} = facts;
    return frame.stackPointer < facts.registers.length && [
        html('h3', {}, 'Arguments'), drawArguments(abi), html('h3', {}, 'Results'),
        drawResults(abi), html('h3', {}, 'The stack'), drawStack(frame, abi)
    ];
}
