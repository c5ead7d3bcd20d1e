// SPDX-License-Identifier: GPL-2.0
/* The table of back ends, and the questions that go through it. */
#include <ctype.h>

#include "back-end.h"

static const struct back_end *const back_ends[ETMX_NR_FAMILIES] = {
	[ETMX_ETM4] = &etm4_back_end,
	[ETMX_ETM3] = &etm3_back_end,
};

const struct back_end *back_end_of(const struct etmx_caps *caps)
{
	return back_ends[caps->has.family];
}

bool has_feature(const struct etmx_caps *caps, enum option_id id)
{
	const struct feature *feature = &back_end_of(caps)->features[id];

	return feature->mask & etmx_reg_fields(caps, feature->reg);
}

bool image_has_feature(const struct etmx_caps *caps, const struct etmx_image *image,
		       enum option_id id)
{
	const struct feature *feature = &back_end_of(caps)->features[id];

	return image->reg[feature->reg] & feature->mask;
}

void image_add_feature(const struct etmx_caps *caps, struct etmx_image *image, enum option_id id)
{
	const struct feature *feature = &back_end_of(caps)->features[id];

	image->reg[feature->reg] |= feature->mask & etmx_reg_fields(caps, feature->reg);
}

void image_drop_feature(const struct etmx_caps *caps, struct etmx_image *image, enum option_id id)
{
	const struct feature *feature = &back_end_of(caps)->features[id];

	image->reg[feature->reg] &= ~(u64)feature->mask;
}

const char *explain_features(const struct feature *features, const u64 *reg, enum etmx_reg which)
{
	struct strings names = {};

	for (enum option_id id = 0; id < NR_OPTIONS; id++)
		if (features[id].reg == which && (reg[which] & features[id].mask))
			list_append(&names, format("%s (--%s)", trace_options[id].help,
						   trace_options[id].name));
	return names.count ? format("adds %s", join(&names, ", ", " and ")) : NULL;
}

struct strings explain(const struct etmx_caps *caps, const struct etmx_image *image)
{
	struct strings sentences = back_end_of(caps)->explain(caps, image);

	list_for_each(text, &sentences)
		*text = format("%c%s.", toupper((u8)(*text)[0]), *text + 1);
	return sentences;
}

static struct numbers points_in(const struct etmx_caps *caps, const struct etmx_image *image,
				u32 half)
{
	const struct back_end *back_end = back_end_of(caps);
	struct numbers points = {};
	struct etmx_resources used;

	etmx_find_used(caps, image, &used);
	if (!used.of[ETMX_START_STOP])
		return points;
	for (u32 bits = etmx_get(half, image->reg[back_end->start_stop]); bits; bits &= bits - 1)
		list_append(&points, image->reg[back_end->addresses + __ffs64(bits)]);
	return points;
}

struct numbers start_points(const struct etmx_caps *caps, const struct etmx_image *image)
{
	return points_in(caps, image, GENMASK(15, 0));
}

struct numbers stop_points(const struct etmx_caps *caps, const struct etmx_image *image)
{
	return points_in(caps, image, GENMASK(31, 16));
}
