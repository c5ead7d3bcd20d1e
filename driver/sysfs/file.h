/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every file is a view of the staged image. Most are one field of one register,
 * and need only a row in a table. Handlers run with the unit's lock held.
 */
#ifndef ETMX_SYSFS_FILE_H
#define ETMX_SYSFS_FILE_H

#include "../etmx.h"

enum etmx_file_flags {
	/* @reg is the first of a bank, and that resource's index file picks one. */
	ETMX_INDEXED = BIT(0),
	/* Too big a number is refused. Without this it is cut to fit, as scripts expect. */
	ETMX_STRICT = BIT(1),
	ETMX_HOLDS_ADDRESS = BIT(2),
	/* Context IDs are PIDs in the initial namespace, and mean nothing in another. */
	ETMX_HOLDS_PID = BIT(3),
	ETMX_C_NUMBER = BIT(4),
	/* Acts even on a write of the value that it shows. */
	ETMX_ALWAYS_ACTS = BIT(5),
	/* Its register has no system instruction. */
	ETMX_MEMORY_MAPPED = BIT(6),
};

/**
 * struct etmx_file - a sysfs file
 * @attr:	its name and mode
 * @show:	for a file that is not one hexadecimal number
 * @store:	likewise
 * @get:	for a number; the default reads @mask of @reg
 * @set:	for a number; the default writes @mask of @reg
 * @reg:	the register behind it
 * @mask:	the field
 * @flags:	enum etmx_file_flags
 * @arg:	for the handlers
 */
struct etmx_file {
	struct device_attribute attr;
	ssize_t (*show)(struct etmx_unit *unit, const struct etmx_file *file, char *text);
	int (*store)(struct etmx_unit *unit, const struct etmx_file *file, const char *text);
	int (*get)(struct etmx_unit *unit, const struct etmx_file *file, u64 *value);
	int (*set)(struct etmx_unit *unit, const struct etmx_file *file, u64 value);
	enum etmx_reg reg;
	u64 mask;
	unsigned int flags;
	unsigned int arg;
};

ssize_t etmx_show(struct device *dev, struct device_attribute *attr, char *text);
ssize_t etmx_store(struct device *dev, struct device_attribute *attr, const char *text,
		   size_t size);

#define ETMX_FILE(name, mode, ...)                                     \
	{                                                              \
		__ATTR(name, mode, etmx_show, etmx_store), __VA_ARGS__ \
	}
#define ETMX_RO(name, ...) ETMX_FILE(name, 0444, __VA_ARGS__)
#define ETMX_RW(name, ...) ETMX_FILE(name, 0644, __VA_ARGS__)
#define ETMX_WO(name, ...) ETMX_FILE(name, 0200, .flags = ETMX_ALWAYS_ACTS, __VA_ARGS__)

#define ETMX_FIELD(name, register, field, ...) \
	ETMX_RW(name, .reg = (register), .mask = (field), __VA_ARGS__)
#define ETMX_INDEX(name, resource) \
	ETMX_RW(name, .get = etmx_get_index, .set = etmx_set_index, .arg = (resource))

/* Says why in last_error, and evaluates to @error. */
#define etmx_fail(unit, error, ...) (etmx_refuse(&(unit)->last_error, __VA_ARGS__), (error))

enum etmx_reg etmx_file_reg(const struct etmx_unit *unit, const struct etmx_file *file);
int etmx_stage(struct etmx_unit *unit, enum etmx_reg reg, u64 value);
int etmx_get_field(struct etmx_unit *unit, const struct etmx_file *file, u64 *value);
int etmx_set_field(struct etmx_unit *unit, const struct etmx_file *file, u64 value);
int etmx_set_implemented(struct etmx_unit *unit, const struct etmx_file *file, u64 value);
int etmx_get_index(struct etmx_unit *unit, const struct etmx_file *file, u64 *value);
int etmx_set_index(struct etmx_unit *unit, const struct etmx_file *file, u64 value);
u64 etmx_staged_or_final(const struct etmx_unit *unit, enum etmx_reg reg);

#define ETMX_MAX_WORDS 3

struct etmx_words {
	char text[96];
	char *word[ETMX_MAX_WORDS];
	unsigned int count;
};

int etmx_split(struct etmx_unit *unit, const char *text, unsigned int least, unsigned int most,
	       struct etmx_words *words);
int etmx_parse(struct etmx_unit *unit, const char *text, unsigned int base, u64 *value);

/* hardware.c: files about the unit itself. The first two take an ID register, or an offset, in @arg. */
int etmx_get_id_field(struct etmx_unit *unit, const struct etmx_file *file, u64 *value);
int etmx_get_from_hardware(struct etmx_unit *unit, const struct etmx_file *file, u64 *value);
/* The run's @reg; or if there is no run, what the next would have. */
int etmx_get_in_force(struct etmx_unit *unit, const struct etmx_file *file, u64 *value);
int etmx_get_trace_id(struct etmx_unit *unit, const struct etmx_file *file, u64 *value);
ssize_t etmx_show_cpu(struct etmx_unit *unit, const struct etmx_file *file, char *text);

#define ETMX_ID_FIELD(name, n, field) \
	ETMX_RO(name, .get = etmx_get_id_field, .arg = (n), .mask = (field))
#define ETMX_HARDWARE(name, offset) ETMX_RO(name, .get = etmx_get_from_hardware, .arg = (offset))

/* live.c */
int etmx_get_live(struct etmx_unit *unit, const struct etmx_file *file, u64 *value);
/* For mainline's files, where scripts read a count after a run. The next starts as was written. */
int etmx_get_final(struct etmx_unit *unit, const struct etmx_file *file, u64 *value);
int etmx_set_initial(struct etmx_unit *unit, const struct etmx_file *file, u64 value);

/* Each table ends with an empty row. */
extern struct etmx_file etmx_image_files[];
extern struct etmx_file etmx_run_files[];
extern struct etmx_file etmx_stats_files[];

/* Each describes the file for @reg, and returns false if there is none. */
bool etmx_regs_file(enum etmx_reg reg, struct etmx_file *file, struct etmx_name *name);
bool etmx_live_file(enum etmx_reg reg, struct etmx_file *file, struct etmx_name *name);

/* Some of a directory's files: a table, or one for each register. @name is NULL at the top. */
struct etmx_directory {
	const char *name;
	struct etmx_file *files;
	bool (*file_for)(enum etmx_reg reg, struct etmx_file *file, struct etmx_name *name);
};

/* The family's sysfs/directories.c. The table ends with an empty row. */
extern const struct etmx_directory etmx_family_directories[];
/* The flags of the file for a bank in regs/. */
unsigned int etmx_bank_flags(enum etmx_reg first);
/* Brings the family's other files into line with a register that regs/ has changed. */
void etmx_register_staged(struct etmx_staged *staged, enum etmx_reg reg);

#endif
