// SPDX-License-Identifier: GPL-2.0
//
// slices.mjs FILE: a line for each slice and instant of a timeline, whether JSON or pftrace, with
// tabs between its beginning, duration, name, category, arguments, IDs, process and thread.
import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

const processes = new Map();
const lines = [];

function add({ time, duration = '', name, category, values = [] }, { pid, tid, thread }) {
	lines.push([time, duration, name, category, values, pid, tid, processes.get(`${pid}`), thread]
		.join('\t'));
}

function readJson(bytes) {
	const threads = new Map();

	for (const { ph, name, cat, pid, tid, ts, dur, args = {} } of JSON.parse(bytes).traceEvents) {
		if (ph !== 'M')
			add({
				time: Math.round(ts * 1000),
				duration: dur && Math.round(dur * 1000),
				name,
				category: cat,
				values: Object.entries(args).map(([key, value]) => `${key}=${BigInt(value)}`),
			}, { pid, tid, thread: threads.get(tid) });
		else if (name === 'process_name')
			processes.set(`${pid}`, args.name);
		else if (name === 'thread_name')
			threads.set(tid, args.name);
	}
}

function unquote(text) {
	const bytes = text.slice(1, -1).replace(/\\(\d{3}|.)/g,
		(all, code) => code.length > 1 ? String.fromCharCode(parseInt(code, 8)) : code);

	return Buffer.from(bytes, 'latin1').toString();
}

// Every field becomes an array of its values.
function parsePacket(text) {
	const open = [{}];

	for (const [, key, value] of text.matchAll(/^ *(\w+|\})(?: \{|: (.*))?$/gm)) {
		assert(!/^\d/.test(key), `field ${key} is not in the schema`);
		if (key === '}') {
			open.pop();
			continue;
		}
		const item = value?.startsWith('"') ? unquote(value) : value ?? {};

		(open.at(-1)[key] ??= []).push(item);
		if (value === undefined)
			open.push(item);
	}
	return open[0].packet[0];
}

// One packet at a time, since a debug kernel's trace has more than fit in the heap.
function* decodeWithProtoc(input) {
	const folder = fileURLToPath(new URL('.', import.meta.url));
	const text = execFileSync('protoc', ['-I', folder, '--decode=Trace', 'perfetto.proto'],
		{ input, maxBuffer: Infinity });
	const closing = '\n}\n';

	for (let at = 0; at < text.length;) {
		const end = text.indexOf(closing, at);

		assert(end > 0, 'there is something after the last packet');
		yield parsePacket(text.toString('latin1', at, end));
		at = end + closing.length;
	}
}

function beginSequence({ trace_packet_defaults: [defaults], clock_snapshot: [{ clocks }] }) {
	const clock = clocks.find(each => each.clock_id[0] === defaults.timestamp_clock_id[0]);

	assert.deepEqual(clock.is_incremental, ['true']);
	return {
		time: Number(clock.timestamp),
		uuid: defaults.track_event_defaults[0].track_uuid[0],
		event_categories: { undefined: 'user' },
		event_names: {},
		open: [],
	};
}

function takeEvent(sequence, event, track) {
	if (event.type[0] === 'END') {
		const slice = sequence.open.pop();

		add({ ...slice, duration: sequence.time - slice.time }, track);
		return;
	}
	const item = {
		time: sequence.time,
		name: event.name?.[0] ?? sequence.event_names[event.name_iid],
		category: sequence.event_categories[event.category_iids],
		values: event.debug_annotations?.map(
			each => `${each.name}=${each.int_value ?? BigInt(each.pointer_value[0])}`),
	};

	if (event.type[0] === 'BEGIN')
		sequence.open.push(item);
	else
		add(item, track);
}

function readPftrace(bytes) {
	const sequences = {}, tracks = {};

	for (const packet of decodeWithProtoc(bytes)) {
		const id = packet.trusted_packet_sequence_id;
		const { uuid, process: [owner] = [], thread: [thread] = [] } =
			packet.track_descriptor?.[0] ?? {};

		if (packet.sequence_flags[0] === '1')
			sequences[id] = beginSequence(packet);
		for (const [kind, entries] of Object.entries(packet.interned_data?.[0] ?? {}))
			for (const { iid, name: [name] } of entries)
				sequences[id][kind][iid] = name;
		if (owner)
			processes.set(`${owner.pid}`, owner.process_name[0]);
		if (thread)
			tracks[uuid] = { ...thread, thread: thread.thread_name };
		if (packet.track_event) {
			sequences[id].time += Number(packet.timestamp);
			takeEvent(sequences[id], packet.track_event[0], tracks[sequences[id].uuid]);
		}
	}
	for (const { open } of Object.values(sequences))
		assert.equal(open.length, 0);
}

const file = process.argv[2];

(file.endsWith('.json') ? readJson : readPftrace)(fs.readFileSync(file));
console.log(lines.join('\n'));
