// SPDX-License-Identifier: GPL-2.0
/* Runs a trial, and decodes it in memory. */
#include "config/compile.h"
#include "decode/decode.h"
#include "device/affinity.h"
#include "sink.h"
#include "trial.h"

int trial_plan(struct trial *trial, const struct request *request)
{
	struct traced_cpu *cpu = &trial->cpu;
	const struct sink_ops *ops = sink_ops_of(cpu);

	etmx_default_image(&cpu->unit->caps, &cpu->image);
	if (compile(request, &cpu->unit->caps, 0, &cpu->image) ||
	    (ops->adapt_image && ops->adapt_image(cpu)))
		return FAILED;
	return unit_adapt_image(cpu->unit, &cpu->image);
}

static int trace_work(struct trial *trial, struct traced_cpu *cpu, struct change *change)
{
	struct sink_choice small = { .keeps_end = true, .is_brief = true };
	struct session session = { .at = cpu, .count = 1 };
	int ret;

	list_append(&small.threads, getpid());
	if (!fixed_sink_size(cpu->sink))
		small.buffer_size = trial->buffer_size;
	if (change_image(change, cpu->unit, &cpu->image, false) ||
	    session_start(&session, &small, false, change))
		return FAILED;

	trial->work(trial);
	ret = session_describe(&session);
	if (ret)
		session_stop(&session);
	else
		session_finish(&session, &(struct capture){}, NULL);
	session_close(&session);
	/* Starting gave the session a list of its own. */
	*cpu = session.at[0];
	return session.unread ? fail("%s", session.unread) : ret;
}

static int decode_work(struct trial *trial, const struct trace_source *source)
{
	struct capture capture = {};
	struct decode_job job = { .capture = &capture, .jobs = 1 };

	trial->bytes = source->buffer->bytes.size;
	trial->has_wrapped = buffer_has_wrapped(source->buffer);
	list_append(&capture.sources, *source);
	list_append(&capture.code.segments, trial->code);
	capture_assemble(&capture);
	list_append(&job.sources, (struct source_stats){ .source = capture.sources.at });
	return decode(&job, &trial->consumer);
}

int trial_run(struct trial *trial)
{
	struct traced_cpu cpu = trial->cpu;
	struct change change = {};
	struct scratch scratch;
	cpu_set_t usual;
	int ret;

	if (move_to_cpu(cpu.unit->cpu, &usual))
		return fail("etmctl cannot run on CPU %u: %m", cpu.unit->cpu);
	scratch_begin(&scratch);
	ret = trace_work(trial, &cpu, &change);
	change_undo(&change, 0);
	move_back(&usual);
	return scratch_end(&scratch, ret ?: decode_work(trial, &cpu.source));
}
