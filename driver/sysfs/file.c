// SPDX-License-Identifier: GPL-2.0
/* What all files share: locking, permission, parsing, and plain fields. */
#include <linux/capability.h>
#include <linux/cleanup.h>
#include <linux/pid_namespace.h>

#include "file.h"

enum etmx_reg etmx_file_reg(const struct etmx_unit *unit, const struct etmx_file *file)
{
	if (!(file->flags & ETMX_INDEXED))
		return file->reg;
	return file->reg + unit->staged.index[etmx_bank_of(file->reg)->resource];
}

int etmx_stage(struct etmx_unit *unit, enum etmx_reg reg, u64 value)
{
	int ret = etmx_check_value(&unit->caps, reg, value, &unit->last_error);

	if (!ret)
		unit->staged.image.reg[reg] = value;
	return ret;
}

u64 etmx_staged_or_final(const struct etmx_unit *unit, enum etmx_reg reg)
{
	if (test_bit(reg, unit->staged.shows_final))
		return unit->final.reg[reg];
	return unit->staged.image.reg[reg];
}

int etmx_get_field(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = etmx_get(file->mask, unit->staged.image.reg[etmx_file_reg(unit, file)]);
	return 0;
}

int etmx_set_field(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	enum etmx_reg reg = etmx_file_reg(unit, file);
	u64 most = etmx_get(file->mask, file->mask);

	if ((file->flags & ETMX_STRICT) && value > most)
		return etmx_fail(unit, -EINVAL, "%s takes at most 0x%llx", file->attr.attr.name,
				 most);
	return etmx_stage(unit, reg, etmx_replace(file->mask, unit->staged.image.reg[reg], value));
}

/* For a field whose width depends on the unit. */
int etmx_set_implemented(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	u64 fields = etmx_reg_fields(&unit->caps, etmx_file_reg(unit, file));

	return etmx_set_field(unit, file, value & etmx_get(file->mask, fields));
}

int etmx_get_index(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = unit->staged.index[file->arg];
	return 0;
}

int etmx_set_index(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	u32 has = unit->caps.has.of[file->arg];

	/* Scripts know a missing sequencer by this errno. */
	if (!has)
		return etmx_fail(unit, file->arg == ETMX_TRANSITION ? -ENOTSUPP : -EINVAL,
				 "this unit has no %s", etmx_resource_name(file->arg));
	if (value >= BITS_PER_TYPE(has) || !(has & BIT(value)))
		return etmx_fail(unit, -EINVAL, "%s takes 0x%x to 0x%x on this unit",
				 file->attr.attr.name, ffs(has) - 1, fls(has) - 1);
	unit->staged.index[file->arg] = value;
	return 0;
}

int etmx_split(struct etmx_unit *unit, const char *text, unsigned int least, unsigned int most,
	       struct etmx_words *words)
{
	char *rest = words->text, *word;

	words->count = 0;
	if (strscpy(words->text, text, sizeof(words->text)) < 0)
		return etmx_fail(unit, -EINVAL, "the value is too long");

	while ((word = strsep(&rest, " \t\r\n"))) {
		if (!*word)
			continue;
		if (words->count == most)
			return etmx_fail(unit, -EINVAL, "too many words: this file takes %u", most);
		words->word[words->count++] = word;
	}
	if (words->count < least)
		return etmx_fail(unit, -EINVAL, "too few words: this file takes %u", least);
	return 0;
}

/* The text is not quoted back: it may be an address, and anyone can read last_error. */
int etmx_parse(struct etmx_unit *unit, const char *text, unsigned int base, u64 *value)
{
	if (kstrtou64(text, base, value))
		return etmx_fail(unit, -EINVAL, "the value is not a %s",
				 base ? "hexadecimal number" : "number; hexadecimal needs 0x here");
	return 0;
}

static int get_number(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	return (file->get ?: etmx_get_field)(unit, file, value);
}

static int store_number(struct etmx_unit *unit, const struct etmx_file *file, const char *text)
{
	struct etmx_problem last_error = unit->last_error;
	struct etmx_words words;
	u64 value, shown;

	if (etmx_split(unit, text, 1, 1, &words) ||
	    etmx_parse(unit, words.word[0], file->flags & ETMX_C_NUMBER ? 0 : 16, &value))
		return -EINVAL;

	/* Writing back what a file shows always succeeds, and changes nothing. */
	if (!(file->flags & ETMX_ALWAYS_ACTS) && !get_number(unit, file, &shown) && shown == value)
		return 0;
	unit->last_error = last_error;
	return (file->set ?: etmx_set_field)(unit, file, value);
}

static bool wrong_namespace(const struct etmx_file *file)
{
	return (file->flags & ETMX_HOLDS_PID) && !task_is_in_init_pid_ns(current);
}

static ssize_t show_file(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	u64 value;

	if (file->show)
		return file->show(unit, file, text);
	return get_number(unit, file, &value) ?: sysfs_emit(text, "0x%llx\n", value);
}

ssize_t etmx_show(struct device *dev, struct device_attribute *attr, char *text)
{
	const struct etmx_file *file = container_of(attr, struct etmx_file, attr);
	struct etmx_unit *unit = dev_get_drvdata(dev->parent);
	struct etmx_problem last_error;
	ssize_t ret;

	/* The same test that guards kernel pointers elsewhere. */
	if ((file->flags & ETMX_HOLDS_ADDRESS) && !capable(CAP_SYSLOG))
		return -EACCES;
	if (wrong_namespace(file))
		return -EINVAL;

	/* Anyone may read, so a read must change nothing: not even last_error. */
	guard(mutex)(&unit->lock);
	last_error = unit->last_error;
	ret = show_file(unit, file, text);
	unit->last_error = last_error;
	return ret;
}

ssize_t etmx_store(struct device *dev, struct device_attribute *attr, const char *text, size_t size)
{
	const struct etmx_file *file = container_of(attr, struct etmx_file, attr);
	struct etmx_unit *unit = dev_get_drvdata(dev->parent);
	int ret;

	guard(mutex)(&unit->lock);
	if (wrong_namespace(file))
		return etmx_fail(unit, -EINVAL, "%s works only in the initial PID namespace",
				 attr->attr.name);
	ret = (file->store ?: store_number)(unit, file, text);
	etmx_perf_offer_staged(unit);
	return ret ?: (ssize_t)size;
}
