// SPDX-License-Identifier: GPL-2.0
/* Answers gdb's requests for threads, registers and memory, and moves through the replay. */
#include <endian.h>

#include "analysis/replay.h"
#include "analysis/window.h"
#include "packet.h"
#include "programs.h"
#include "server.h"

/*
 * gdb tells frames apart by the stack pointer, so it gets one that falls by FRAME_SPACING with each
 * call. Nothing can be read there. unwinder.py finds each frame's return address RETURNS_AWAY above.
 * No program has these addresses.
 */
#define STACK_TOP     0x0067000000000000ULL
#define FRAME_SPACING 16
#define RETURNS_AWAY  BIT(40)

#define NR_X_REGISTERS 31

struct server {
	struct replay replay;
	struct loaded_programs programs;
	struct numbers breakpoints;
	/* Whose registers gdb reads; and which it runs alone, or NULL. */
	const struct stored_thread *shown;
	const struct stored_thread *alone;
	enum stop_reason reason;
	enum direction direction;
	/* For the list of breakpoints, which outlasts a request. */
	struct arena *arena;
};

static const char *describe_register(const char *name, int bits, const char *type)
{
	return format("<reg name=\"%s\" bitsize=\"%d\" type=\"%s\"/>", name, bits, type);
}

static const char *describe_target(void)
{
	struct strings registers = {};

	for (int i = 0; i < NR_X_REGISTERS; i++)
		list_append(&registers, describe_register(format("x%d", i), 64, "int"));
	list_append(&registers, describe_register("sp", 64, "data_ptr"));
	list_append(&registers, describe_register("pc", 64, "code_ptr"));
	list_append(&registers, describe_register("cpsr", 32, "int"));
	return format(
		"<target><architecture>aarch64</architecture><feature name=\"org.gnu.gdb.aarch64.core\">%s</feature></target>",
		join(&registers, "", ""));
}

/* An x stands for a digit that is not known. */
static void send_registers(struct server *server)
{
	struct position position = replay_position_of(&server->replay, server->shown);
	char unknown[NR_X_REGISTERS * 16 + 1] = "";
	u64 unused, depth = replay_callers(&server->replay, position, 0, &unused);
	const u64 known[] = { htole64(STACK_TOP - depth * FRAME_SPACING),
			      htole64(replay_address(&server->replay, position)) };

	memset(unknown, 'x', sizeof(unknown) - 1);
	packet_send(format("%s%sxxxxxxxx", unknown, to_hex(known, sizeof(known))));
}

static void send_memory(struct server *server, const char *arguments)
{
	char *comma;
	u64 address = strtoull(arguments, &comma, 16),
	    size = *comma ? strtoull(comma + 1, NULL, 16) : 0;
	u64 below_top = STACK_TOP + RETURNS_AWAY - address, word;
	struct bytes bytes = space_code_at(server->replay.space, address);

	if (below_top < BIT(32) && !(below_top % FRAME_SPACING)) {
		replay_callers(&server->replay, replay_position_of(&server->replay, server->shown),
			       below_top / FRAME_SPACING, &word);
		word = htole64(word);
		bytes = (struct bytes){ .data = (const u8 *)&word, .size = sizeof(word) };
	}
	size = min_t(u64, min_t(u64, size, bytes.size), MAX_PACKET / 4);
	packet_send(size ? to_hex(bytes.data, size) : "E01");
}

static void send_stop(struct server *server)
{
	const char *details = "";

	server->shown = server->replay.now.thread;
	if (server->reason == AT_BREAKPOINT)
		details = "swbreak:;";
	else if (server->reason == AT_EDGE_OF_TRACE)
		details = server->direction == FORWARDS ? "replaylog:end;" : "replaylog:begin;";
	/* gdb would go on with its `next` after a trap, but not after a stop with no signal. */
	packet_send(format("T%sthread:%x;%s", server->reason == AFTER_GAP ? "00" : "05",
			   server->shown->tid, details));
}

static void move(struct server *server, enum direction direction, bool is_step)
{
	const char *message =
		"etmctl: the trace has a gap here, and does not show what ran in it\n";
	const struct stored_thread *thread = server->alone ?: server->shown;

	server->direction = direction;
	server->reason = is_step ? replay_step(&server->replay, thread, direction) :
				   replay_run(&server->replay, thread, server->alone, direction,
					      &server->breakpoints);
	if (server->reason == AFTER_GAP)
		packet_send(format("O%s", to_hex(message, strlen(message))));
	send_stop(server);
}

static void change_breakpoint(struct server *server, const char *request)
{
	u64 address = strtoull(request + strlen("Z0,"), NULL, 16);
	struct arena *usual = alloc_from(server->arena);
	struct numbers *all = &server->breakpoints;

	for (size_t i = all->count; i--;)
		if (all->at[i] == address)
			all->at[i] = all->at[--all->count];
	if (request[0] == 'Z')
		list_append(all, address);
	alloc_from(usual);
	packet_send("OK");
}

/* NULL for "any" and "all". */
static const struct stored_thread *find_thread(const struct server *server, const char *hex)
{
	list_for_each(thread, &server->replay.threads)
		if ((*thread)->tid == strtoull(hex, NULL, 16))
			return *thread;
	return NULL;
}

static void choose_thread(struct server *server, const char *request)
{
	const struct stored_thread *thread = find_thread(server, request + strlen("Hg"));

	if (request[1] == 'c')
		server->alone = thread;
	else if (thread)
		server->shown = thread;
	packet_send("OK");
}

static const char *list_threads(const struct server *server)
{
	struct strings lines = {};

	list_for_each(thread, &server->replay.threads)
		list_append(&lines, format("<thread id=\"%x\"/>", (*thread)->tid));
	return format("<threads>%s</threads>", join(&lines, "", ""));
}

static void answer_query(struct server *server, const char *request)
{
	if (starts_with(request, "qSupported"))
		packet_send(format(
			"PacketSize=%x;ReverseStep+;ReverseContinue+;swbreak+;qXfer:features:read+;qXfer:threads:read+;qXfer:exec-file:read+;qXfer:libraries-svr4:read+;qXfer:auxv:read+",
			MAX_PACKET));
	else if (starts_with(request, "qXfer:features:read:"))
		packet_send_part(request, bytes_of(describe_target()));
	else if (starts_with(request, "qXfer:threads:read:"))
		packet_send_part(request, bytes_of(list_threads(server)));
	else if (starts_with(request, "qAttached"))
		packet_send("1");
	else if (!programs_answer(&server->programs, request))
		packet_send("");
}

static void answer(struct server *server, const char *request)
{
	if (!*request)
		packet_send("");
	else if (same(request, "?"))
		send_stop(server);
	else if (same(request, "g"))
		send_registers(server);
	else if (*request == 'm')
		send_memory(server, request + 1);
	else if (strchr("sScC", *request))
		move(server, FORWARDS, strchr("sS", *request));
	else if (same(request, "bs") || same(request, "bc"))
		move(server, BACKWARDS, request[1] == 's');
	else if (starts_with(request, "Z0,") || starts_with(request, "z0,"))
		change_breakpoint(server, request);
	else if (starts_with(request, "Hg") || starts_with(request, "Hc"))
		choose_thread(server, request);
	else if (strchr("TD", *request))
		packet_send("OK");
	/* The past cannot be changed. */
	else if (strchr("GMPX", *request))
		packet_send("E01");
	else
		answer_query(server, request);
}

/* The capture's own spaces keep an earlier program's code where nothing has replaced it. */
static const struct space *since_last_exec(const struct capture *capture, u64 pid)
{
	struct space *space = NULL;

	list_for_each(entry, &capture->history.entries) {
		if (entry->pid == pid && entry->kind == HISTORY_EXEC) {
			space = alloc(sizeof(*space));
			space->below = &capture->shared;
		} else if (entry->pid == pid && entry->kind == HISTORY_MAP && space) {
			space_add_program(space, entry->program, entry->bias);
		}
	}
	return space;
}

/* That of the thread which stopped the recording, or else the recorded command. */
static int choose_process(const struct capture *capture, struct selection *selection,
			  const struct space **space)
{
	u64 tid = capture->freeze.cause	 ? capture->freeze.tid :
		  capture->threads.count ? capture->threads.at[0] :
					   0;
	const struct thread *thread =
		history_thread(&capture->history, selection->pid == ANY ? tid : selection->pid, 0);

	if (thread)
		selection->pid = thread->process->pid;
	else if (capture->history.processes.count && selection->pid == ANY)
		return fail(
			"gdb can follow one process; choose it with --pid, from those that 'etmctl decode' lists");
	*space = since_last_exec(capture, selection->pid) ?:
			 capture_space(capture, thread ? thread->tid : NO_THREAD, 0);
	return 0;
}

static int prepare(struct server *server, struct capture *capture, struct selection *selection)
{
	struct analysis *analysis = alloc(sizeof(*analysis));
	struct decode_job *job = alloc(sizeof(*job));
	const struct space *space;
	struct strings losses;

	job->capture = capture;
	analysis->job = job;
	if (choose_process(capture, selection, &space) || select_trace(selection, job) ||
	    programs_find(capture, selection->pid, space, &server->programs))
		return FAILED;
	list_for_each(stats, &job->sources)
		job->in_time_order |= source_has_order(stats->source);
	if (window_find_cuts(job) || replay_build(&server->replay, analysis, space))
		return FAILED;

	losses = all_losses(job);
	list_for_each(loss, &losses)
		note("%s", *loss);
	if (!job->in_time_order && job->sources.count > 1)
		note("without timestamps, what ran on different CPUs is not in its true order");
	server->shown = server->replay.now.thread;
	return 0;
}

int replay_serve(struct capture *capture, struct selection *selection)
{
	struct server server = {};
	const char *request = "";

	if (prepare(&server, capture, selection))
		return FAILED;
	while (request) {
		struct scratch scratch;

		scratch_begin(&scratch);
		server.arena = scratch.usual;
		request = packet_receive();
		/* gdb expects no answer to its last. */
		if (request && !same(request, "k"))
			answer(&server, request);
		if (scratch_end(&scratch, server.replay.has_failed ? FAILED : 0))
			return FAILED;
	}
	return 0;
}
