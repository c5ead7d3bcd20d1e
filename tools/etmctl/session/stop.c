// SPDX-License-Identifier: GPL-2.0
/* Stops the run that is in progress, whoever started it, and saves its trace and its state. */
#include "commands.h"
#include "panic.h"
#include "sink.h"

static int prepare_capture(struct session *session, const struct strings *code_files,
			   struct capture *capture)
{
	int ret = space_add_files(&capture->shared, code_files) ?: session_describe(session);

	if (ret)
		return ret;
	list_for_each(cpu, session)
		cpu->request = recall_request(cpu->unit, &cpu->image);
	return 0;
}

/* Written first with the run still going, so that a bad path stops nothing. */
static int save_running_state(const struct board *board, struct state *state, const char *path)
{
	if (state_gather(board, state) || state_gather_live(board, state))
		return FAILED;
	return state_write(path, state, true);
}

static int save_final_state(const struct board *board, struct state *state, const char *path)
{
	list_for_each(cpu, &state->cpus)
		if (cpu->live.count)
			return state_gather_live(board, state) ?: state_write(path, state, true);
	return 0;
}

static void leave_sinks(const struct session *session)
{
	list_for_each(cpu, session)
		if (cpu->sink)
			attr_write(cpu->sink->dir, "enable_sink", "0");
	session_forget(session);
}

int stop_run(const char *dir, const struct strings *code_files, const char *state_path)
{
	struct capture_folder folder = {};
	struct capture capture = {};
	struct state state = {};
	struct session session;
	struct change change;
	struct board board;
	int ret = 0;

	if (board_open_to_change(&board))
		return FAILED;
	board_link(&board, sink_types);
	if (session_find(&board, &session))
		return FAILED;
	session_add_ended(&board, &session);
	if (dir && !session.count)
		return fail("nothing is tracing; run 'etmctl start' first");

	change_begin(&change);
	if (dir)
		ret = prepare_capture(&session, code_files, &capture) ?:
			      session_reserve(&session, dir, &folder);
	if (!ret && state_path)
		ret = save_running_state(&board, &state, state_path);
	if (!ret) {
		panic_disarm(&session);
		if (dir)
			session_finish(&session, &capture, &folder);
		else
			session_stop(&session);
		ret = save_final_state(&board, &state, state_path);
		if (ret)
			note("%s", error_text());
		if (dir && (session_save(&session, &capture, &folder) ||
			    report_sizes(&session, &capture, &folder)))
			ret = FAILED;
		else if (ret)
			ret = fail("the run has stopped, but %s has its state from just before",
				   state_path);
		leave_sinks(&session);
	}
	if (ret)
		capture_abandon(&folder);
	return ret;
}
