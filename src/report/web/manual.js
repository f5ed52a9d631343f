// manual.js: puts the chapters together. One with nothing to say is left out.
'use strict';

const chapters = [
    ['Data', drawData()], ['Memory', drawMemory()], ['Registers', drawRegisters()],
    ['Operands', drawOperands()], ['Instructions', drawInstructions()], ['Aliases', drawAliases()],
    ['Sequences', drawSequences()], ['Timing', drawTiming()], ['Calls', drawCalls()]
].filter(([, contents]) => contents);

document.title = `${targetTitle}: reference manual`;
document.body.append(
    html('nav', {}, html('b', {}, facts.target),
         chapters.map(([title]) => html('a', {href: `#${title}`}, title))),
    html('main', {}, html('h1', {}, document.title),
         chapters.map(([title, contents]) =>
                          html('section', {id: title}, html('h2', {}, title), contents))),
    definitionPanel);
