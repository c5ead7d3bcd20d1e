// SPDX-License-Identifier: GPL-2.0
/* Holds every trace ID that is free, as a machine with over a hundred sources would. */
#include <linux/bitmap.h>
#include <linux/module.h>

#define NR_IDS 128

/* Weak, because not every kernel hands out IDs. */
int __weak coresight_trace_id_get_system_id(void);
void __weak coresight_trace_id_put_system_id(int id);

static DECLARE_BITMAP(taken, NR_IDS);

static int __init take_ids(void)
{
	int id;

	if (!coresight_trace_id_get_system_id)
		return -ENODEV;
	while ((id = coresight_trace_id_get_system_id()) > 0)
		__set_bit(id, taken);
	return 0;
}
module_init(take_ids);

static void __exit return_ids(void)
{
	int id;

	for_each_set_bit(id, taken, NR_IDS)
		coresight_trace_id_put_system_id(id);
}
module_exit(return_ids);

MODULE_DESCRIPTION("A shortage of trace IDs for etmctl's selftests");
MODULE_LICENSE("GPL");
