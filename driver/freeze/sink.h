/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The part of a sink that outlasts a warm reset: the RAM of an ETF or an ETB, or the reserved
 * memory of a TMC that the core saves at a panic. No driver in the kernel gives access to these.
 */
#ifndef ETMX_FREEZE_SINK_H
#define ETMX_FREEZE_SINK_H

#include <linux/types.h>

/* A line of text about a panic, padded with zeros. It is a whole number of any sink's words. */
#define ETMX_RECORD_SIZE 256

struct etmx_sink {
	struct device *dev;
	bool is_etb;
	/* Either its registers, or the end of its reserved memory. */
	void __iomem *base;
	char *reserved;
};

/* Fails with -ENODEV if there is none of that name, and -EOPNOTSUPP if a reset would empty it. */
int etmx_sink_open(struct etmx_sink *sink, const char *name);
void etmx_sink_close(struct etmx_sink *sink);
/* In a panic: stops it if the core will not, and puts @text after its trace. */
void etmx_sink_seal(const struct etmx_sink *sink, const char *text);
/* All that it has kept, for kvfree(). Returns the size, or -EBUSY if it is in use. */
ssize_t etmx_sink_read(const struct etmx_sink *sink, void **data);

/* sink-file.c. The file goes when @directory does, and then the second frees what it held. */
struct kobject;
int etmx_add_sink_file(struct kobject *directory);
void etmx_forget_sink_memory(void);

#endif
