// SPDX-License-Identifier: GPL-2.0
/* Empties the sinks in the middle of a run. A shared one gets etmctl's own trace until all pause. */
#include "sink.h"

static int on_cpu(int (*step)(struct traced_cpu *cpu), struct traced_cpu *cpu)
{
	struct scratch scratch;

	scratch_begin(&scratch);
	return scratch_end(&scratch, step(cpu) ? fail_on(cpu->unit, FAILED) : 0);
}

/* A CPU that is offline cannot start again, and is tried at each drain until it can. */
static int resume_cpus(struct session *session, struct capture *capture)
{
	size_t resumed = 0;

	list_for_each(cpu, session) {
		if (!on_cpu(sink_ops_of(cpu)->resume, cpu)) {
			resumed++;
			continue;
		}
		if (sink_ops_of(cpu)->needs_program)
			return FAILED;
		capture_warn_once(capture,
				  format("trace is missing after a drain: %s", error_text()));
	}
	return resumed ? 0 : fail("no CPU would start again");
}

static bool has_ended(const struct traced_cpu *cpu)
{
	struct scratch scratch;

	scratch_begin(&scratch);
	return scratch_end(&scratch,
			   sink_ops_of(cpu)->has_ended && sink_ops_of(cpu)->has_ended(cpu));
}

int session_pause(struct session *session, struct capture *capture)
{
	session->paused_at = monotonic_time();
	list_for_each(cpu, session) {
		if (has_ended(cpu))
			capture_warn_once(
				capture,
				format("CPU %u: trace is missing before a drain; some kernels end a run when the CPU goes offline",
				       cpu->unit->cpu));
		if (on_cpu(sink_ops_of(cpu)->pause, cpu))
			return FAILED;
	}
	return 0;
}

int session_drain(struct session *session, struct capture *capture, struct capture_folder *folder,
		  bool is_gap)
{
	int ret;

	list_for_each(cpu, session) {
		const struct sink_ops *ops = sink_ops_of(cpu);

		if ((first_on_sink(session, cpu) == cpu && ops->save(cpu, folder, is_gap)) ||
		    (ops->keep_triggers && on_cpu(ops->keep_triggers, cpu)))
			return FAILED;
	}
	ret = resume_cpus(session, capture);

	list_for_each(cpu, session) {
		cpu->source.unheld_drains += is_gap;
		cpu->source.lost_time += is_gap ? monotonic_time() - session->paused_at : 0;
	}
	return ret;
}

u64 session_streamed(const struct session *session)
{
	u64 bytes = 0;

	list_for_each(cpu, session)
		bytes += cpu->streamed;
	return bytes;
}

u64 session_truncations(const struct session *session)
{
	u64 count = 0;

	list_for_each(cpu, session)
		count += cpu->source.truncations;
	return count;
}
