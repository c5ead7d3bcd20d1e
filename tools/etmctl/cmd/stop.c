// SPDX-License-Identifier: GPL-2.0
#include "cmd.h"
#include "record/session.h"
#include "state/state.h"

static int prepare_capture(const struct arguments *arguments, struct session *session,
			   struct capture *capture)
{
	list_for_each(image, &arguments->images) {
		int ret = space_add_image(&capture->shared, *image);

		if (ret)
			return ret;
	}
	if (session_describe(session))
		return FAILED;

	list_for_each(cpu, session)
		cpu->words = recall_request(cpu->unit, &cpu->image);
	return 0;
}

/* Written first with the run still going, so that a bad path stops nothing. */
static int stop_and_save(const struct board *board, const struct session *session, const char *path)
{
	struct state state = {};

	if (path && (state_gather(board, &state) || state_gather_live(board, &state) ||
		     state_write(path, &state, true)))
		return FAILED;
	session_stop(session);

	list_for_each(cpu, &state.cpus)
		if (cpu->live.count)
			return state_gather_live(board, &state) ?: state_write(path, &state, true);
	return 0;
}

static int save_capture(struct session *session, struct capture *capture,
			struct capture_folder *folder)
{
	if (session_drain(session, folder))
		return FAILED;
	session_list_sources(session, capture);
	session_add_kernel(session, capture);
	return capture_write(folder, capture) ?: report_sizes(session, capture, folder);
}

static void leave_sinks(const struct session *session)
{
	list_for_each(cpu, session)
		if (cpu->sink)
			attr_write(cpu->sink->dir, "enable_sink", "0");
	session_forget(session);
}

static int run(struct arguments *arguments)
{
	const char *dir = arguments->flag[FLAG_OUTPUT];
	struct capture_folder folder = {};
	struct capture capture = {};
	struct session session;
	struct change change;
	struct board board;
	int ret = 0;

	if (!dir == !arguments->flag[FLAG_DISCARD])
		return bad_usage("say where the trace goes: either -o DIR or --discard");
	if (board_open_to_change(&board))
		return FAILED;
	board_link(&board);
	if (session_find(&board, &session))
		return FAILED;
	session_add_ended(&board, &session);
	if (dir && !session.count)
		return fail("nothing is tracing; run 'etmctl start' first");

	change_begin(&change);
	if (dir)
		ret = prepare_capture(arguments, &session, &capture) ?:
								       capture_reserve(dir, &folder);
	ret = ret ?: stop_and_save(&board, &session, arguments->flag[FLAG_SAVE]);
	if (!ret) {
		ret = dir ? save_capture(&session, &capture, &folder) : 0;
		leave_sinks(&session);
	}
	if (ret)
		capture_abandon(&folder);
	return ret;
}

const struct command stop_command = {
	.name = "stop",
	.usage = "-o DIR [--image FILE]... | --discard",
	.summary = "Stop tracing, and save the trace as a capture",
	.examples = "  etmctl stop -o run1 --image ./server\n"
		    "  etmctl stop --discard --save paused.state\n",
	.flags = BIT(FLAG_OUTPUT) | BIT(FLAG_IMAGE) | BIT(FLAG_DISCARD) | BIT(FLAG_SAVE),
	.run = run,
};
