// SPDX-License-Identifier: GPL-2.0
/* Holds every trace ID that is free, as a machine with over a hundred sources would. */
#include <linux/bitmap.h>
#include <linux/module.h>

#define NR_IDS 128

/* Looked up by name, because not every kernel hands out IDs. */
#define GET "coresight_trace_id_get_system_id"
#define PUT "coresight_trace_id_put_system_id"

typedef int(get_id_fn)(void);

static DECLARE_BITMAP(taken, NR_IDS);

static int __init take_ids(void)
{
	get_id_fn *get = __symbol_get(GET);
	int id;

	if (!get)
		return -ENODEV;
	while ((id = get()) > 0)
		__set_bit(id, taken);
	__symbol_put(GET);
	return 0;
}
module_init(take_ids);

static void __exit return_ids(void)
{
	void (*put)(int id) = __symbol_get(PUT);
	int id;

	for_each_set_bit(id, taken, NR_IDS)
		put(id);
	__symbol_put(PUT);
}
module_exit(return_ids);

MODULE_DESCRIPTION("A shortage of trace IDs for etmctl's selftests");
MODULE_LICENSE("GPL");
