// SPDX-License-Identifier: GPL-2.0
//
// read-timeline.mjs ENGINE FILE: has Chrome's trace parser read FILE, and prints the tree that
// it makes of each thread: a line for each slice or instant, with its thread and its callers.
import fs from 'node:fs';

globalThis.DOMRect ??= class {};
const [engine, file] = process.argv.slice(2);
const Trace = await import(`${engine}/node_modules/@paulirish/trace_engine/models/trace/trace.js`);
const text = new TextDecoder('utf-8', { fatal: true }).decode(fs.readFileSync(file));
const model = Trace.TraceModel.Model.createWithAllHandlers();

await model.parse(JSON.parse(text).traceEvents);

function print(path, { entry, children }) {
	const line = `${path} > ${entry.name}`;

	console.log(entry.ph === 'I' ? `${line} ${JSON.stringify(entry.args)}` : line);
	children.forEach(child => print(line, child));
}

for (const { threads } of model.parsedTrace().data.Renderer.processes.values())
	for (const { name, tree } of threads.values())
		tree?.roots.forEach(root => print(name, root));
