// SPDX-License-Identifier: GPL-2.0
/*
 * How a recording tells threads apart. Without thread IDs it goes by the time of each switch.
 * That is exact only in user code, which ends long before a switch and begins long after.
 */
#include "config/back-end.h"
#include "recording.h"

static bool asks_for_kernel(const struct recording *recording)
{
	const struct request *request = &recording->job->request;

	list_for_each(setting, request)
		if (setting->id == OPT_KERNEL ||
		    (trace_options[setting->id].kind >= TAKES_POINT &&
		     setting->location.low >= recording->scope.kernel_start))
			return true;
	return !recording->target.pid && !request_find(request, OPT_USER);
}

int threads_plan(struct recording *recording)
{
	const char *reason = why_no_thread_ids(recording->session.at[0].unit);
	struct request *request = &recording->job->request;

	recording->lacks_thread_ids = reason;
	if (!reason)
		return 0;
	if (request_find(request, OPT_TID))
		return fail("--tid cannot work: %s; record the process, and use 'decode --tid'",
			    reason);
	recording->follows_switches = !asks_for_kernel(recording);
	if (!recording->follows_switches || request_find(request, OPT_USER))
		return 0;
	note("tracing user code only, because %s; --user --kernel adds the kernel, and mixes in other programs",
	     reason);
	return request_add(request, trace_options[OPT_USER].name, NULL);
}

static bool has_thread_ids(const struct traced_cpu *cpu)
{
	const struct etmx_caps *caps = &cpu->unit->caps;

	return image_has_feature(caps, &cpu->image, OPT_CONTEXT_ID) ||
	       (caps->kernel_el == 2 && image_has_feature(caps, &cpu->image, OPT_VMID));
}

void threads_check(struct recording *recording, bool has_clock)
{
	const char *remedy = recording->follows_switches ? "timestamps and a clock" :
							   "--user alone";

	recording->follows_switches &= has_clock;
	if (recording->follows_switches)
		return;
	if (recording->lacks_thread_ids) {
		capture_warn(
			&recording->capture,
			format("%s, so all programs are mixed together; with %s they can be told apart",
			       recording->lacks_thread_ids, remedy));
		return;
	}
	list_for_each(cpu, &recording->session)
		if (!has_thread_ids(cpu))
			capture_warn(
				&recording->capture,
				format("CPU %u cannot trace thread IDs, so other programs will be mixed in",
				       cpu->unit->cpu));
}
