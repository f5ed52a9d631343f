// meanings.js: an instruction's meaning, as register transfers.
'use strict';

const infixes = {
    plus: '+',
    minus: '−',
    mult: '×',
    div: '/',
    udiv: '/u',
    mod: '%',
    umod: '%u',
    and: '&',
    ior: '|',
    xor: '^',
    ashift: '<<',
    ashiftrt: '>>',
    lshiftrt: '>>u',
    eq: '=',
    ne: '≠',
    lt: '<',
    le: '≤',
    gt: '>',
    ge: '≥',
    ltu: '<u',
    leu: '≤u',
    gtu: '>u',
    geu: '≥u'
};
const prefixes = {
    neg: '−',
    not: '~'
};

function operandOf(entry, index) {
    return facts.operands[entry.operands[index]];
}

// A flag, and an integer as wide as the first register, go without saying.
function modeSuffix(node) {
    return !['', 'i1', `i${facts.registers[0].bits}`].includes(node.mode) ? `.${node.mode}` : '';
}

function formula(node, entry, isNested = false) {
    const wrap = text => isNested ? `(${text})` : text;
    const kids = nests => node.kids.map(kid => formula(kid, entry, nests));
    if (node.op in infixes)
        return wrap(kids(true).join(` ${infixes[node.op]}${modeSuffix(node)} `));
    if (node.op in prefixes)
        return prefixes[node.op] + kids(true)[0];
    switch (node.op) {
    case 'match_operand': return operandOf(entry, node.id)?.name ?? `%${node.id}`;
    case 'reg': return facts.registers[node.id].name;
    case 'const_int': return node.value;
    case 'pc': return 'next';
    case 'mem': return `mem.${node.mode}[${kids(false)}]`;
    case 'parallel': return kids(false).join('\n');
    case 'set': return `${node.kids[0].op == 'pc' ? 'pc' : kids(false)[0]} ← ${kids(false)[1]}`;
    case 'clobber': return `${kids(false)} ← unspecified`;
    case 'unspec':
    case 'unspec_volatile': return `${node.op}#${node.id}(${kids(false).join(', ')})`;
    case 'if_then_else': {
        const [test, then, otherwise] = kids(false);
        return wrap(`if ${test} then ${then} else ${otherwise}`);
    }
    default:
        return node.op + modeSuffix(node) + (node.kids.length ? `(${kids(false).join(', ')})` : '');
    }
}

function subtreesOf(node) {
    return node.kids.length ? [node, ...node.kids.flatMap(subtreesOf)] : [];
}

// Flags repeat the result in each formula, so the value that saves most gets a name.
function meaningText(entry) {
    const text = formula(entry.meaning, entry);
    const uses = part => text.split(part).length - 1;
    const saving = part => uses(part) > 2 ? (uses(part) - 1) * part.length : 0;
    const [best] = subtreesOf(entry.meaning)
                       .filter(node => node.op in infixes)
                       .map(node => formula(node, entry))
                       .sort((a, b) => saving(b) - saving(a));
    if (!best || !saving(best))
        return text;
    return `R = ${best}\n` + text.replaceAll(`(${best})`, '(R)').replaceAll(`← ${best}\n`, '← R\n')
                                 .replace(/(?<![\w.])\(R\)/g, 'R');
}

function casesOf(operand) {
    return facts.entries.slice(operand.firstCase, operand.firstCase + operand.caseCount)
        .filter(entry => entry.isPresent);
}

const LOADS = 1, STORES = 2;

// What it does to memory, as an index into reservationByAccess. With `takesMemory`, each choice
// that can be memory is.
function accessOf(node, entry, takesMemory, isWritten = false) {
    const operand = node.op == 'match_operand' && operandOf(entry, node.id);
    const isMemory =
        node.op == 'mem' ||
        (takesMemory && operand && casesOf(operand).some(choice => choice.meaning?.op == 'mem'));
    return node.kids.reduce(
        (access, kid, i) => access | accessOf(kid, entry, takesMemory, node.op == 'set' && i == 0),
        !isMemory   ? 0
        : isWritten ? STORES
                    : LOADS);
}
