// SPDX-License-Identifier: GPL-2.0
/* At a panic: silences the units, and leaves the cause in each sink, for the next boot to find. */
#include <linux/panic_notifier.h>
#include <linux/sched.h>

#include "../etmx.h"
#include "sink.h"

static struct panic_watch {
	struct etmx_sink sink;
	unsigned long id;
	struct notifier_block notifier;
} watches[ETMX_MAX_CAUSES];
static unsigned int nr_watches;

static struct {
	struct etmx_cause cause;
	const struct task_struct *task;
	u64 task_start;
} last_oops;

/* The kernel lets one oops through at a time. */
void etmx_note_oops(const struct etmx_cause *oops)
{
	last_oops.cause = *oops;
	last_oops.task = current;
	last_oops.task_start = current->start_time;
}

/* A task does not outlive its oops, so only a panic that followed from it has the same one. */
static struct etmx_cause find_cause(void)
{
	if (last_oops.task == current && last_oops.task_start == current->start_time)
		return last_oops.cause;
	return (struct etmx_cause){ .name = "panic" };
}

/* The other CPUs have been stopped, perhaps holding any lock. */
static int on_panic(struct notifier_block *self, unsigned long action, void *message)
{
	const struct panic_watch *watch = container_of(self, struct panic_watch, notifier);
	struct etmx_cause cause = find_cause();
	char text[ETMX_RECORD_SIZE];

	etmx_freeze_expect_oops();
	snprintf(
		text, sizeof(text),
		"etmx-panic id=0x%lx cause=%s cpu=%d pid=%d tid=%d pc=0x%lx address=0x%lx has_address=%d",
		watch->id, cause.name, raw_smp_processor_id(), task_tgid_nr(current),
		task_pid_nr(current), cause.pc, cause.address, cause.has_address);
	etmx_sink_seal(&watch->sink, text);
	return NOTIFY_DONE;
}

int etmx_insert_panic_watch(const struct etmx_watch *watch)
{
	struct panic_watch *new = &watches[nr_watches];
	int ret = etmx_sink_open(&new->sink, watch->path);

	if (ret)
		return ret;
	new->id = watch->address;
	/* Before the core's, which saves what the units have sent by then. */
	new->notifier = (struct notifier_block){ .notifier_call = on_panic, .priority = INT_MAX };
	atomic_notifier_chain_register(&panic_notifier_list, &new->notifier);
	nr_watches++;
	return 0;
}

void etmx_remove_panic_watches(void)
{
	while (nr_watches) {
		struct panic_watch *watch = &watches[--nr_watches];

		atomic_notifier_chain_unregister(&panic_notifier_list, &watch->notifier);
		etmx_sink_close(&watch->sink);
	}
}
