// SPDX-License-Identifier: GPL-2.0
/* The compiler and the explainer, with the model as judge of what is legal. */
#include "config/back-end.h"
#include "config/compile.h"
#include "lib/test.h"
#include "rig.h"

#define ROUNDS 4000

static const char *const cores[] = {
	"a53", "a57", "minimal", "maximal", "bare", "a15", "a9", "a7"
};

/* Words such as "nth=7". A location is a number; a function there has two returns. */
static int compile_words(const char *words, const struct etmx_caps *caps, struct etmx_image *image)
{
	struct strings options = split(words, " ");
	struct request none = {}, request = {};

	list_for_each(option, &options) {
		struct strings sides = split(*option, "=");

		if (request_add(&request, sides.at[0], sides.count > 1 ? sides.at[1] : NULL))
			return FAILED;
	}
	request = request_over(&none, &request);
	list_for_each(setting, &request) {
		struct location *location = &setting->location;

		location->low = strtoull(setting->text ?: "0", NULL, 0);
		location->high = location->low + 0x80;
		list_append(&location->returns, location->low + 0x10);
		list_append(&location->returns, location->low + 0x20);
	}
	etmx_default_image(caps, image);
	return request_check(&request) ?: compile(&request, caps, 0, image);
}

static const char *refusal(const char *words)
{
	struct etmx_caps caps = rig_create("a53");
	struct etmx_image image;

	return compile_words(words, &caps, &image) ? error_text() : "";
}

/* Returns NULL if the image is refused, and otherwise the model's violations. */
static const char *judge(const struct etmx_caps *caps, struct etmx_image image)
{
	struct etmx_resources used;
	struct etmx_problem problem;

	if (etmx_activate_image(caps, &image, &used, &problem))
		return NULL;
	rig_ask("set 0 lose-power");
	rig_enable(&image, &used);
	return rig_ask("violations 0");
}

TEST(an_a53_combines_what_it_should)
{
	EXPECT_STREQ("", refusal("function=0x1000 nth=100 user timestamps"));
	EXPECT_STREQ("", refusal("function=0x1000 nth=4000000000"));
	EXPECT_STREQ("", refusal("function=0x1000 once"));
	EXPECT_STREQ("", refusal("after=0x1000 after=0x2000 range=0x3000"));
	EXPECT_STREQ("", refusal("after=0x1000 after=0x2000 function=0x3000 nth=9 tid=5"));
	EXPECT_STREQ("", refusal("function=0x1000 once strobe=100:10 event=0x1000"));
}

TEST(an_a53_has_enough_left_over_to_ask_for_timestamps)
{
	static const char *const requests[] = {
		"user",
		"user range=0x1000 exclude=0x1020",
		"exclude=0x1000",
		"user function=0x1000",
		"user function=0x1000 once",
		"user function=0x1000 nth=2",
		"user function=0x1000 nth=100 tid=5",
		"function=0x1000 nth=4000000000 tid=5",
		"user after=0x1000 after=0x2000 function=0x3000",
		"range=0x1000 strobe=100:10",
	};
	struct etmx_caps caps = rig_create("a53");

	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		struct etmx_image image;

		ASSERT_EQ(0, compile_words(format("timestamps %s", requests[i]), &caps, &image));
		back_end_of(&caps)->request_timestamps(&caps, &image);
		EXPECT_NE(0, image.reg[TRCTSCTLR]) TH_LOG("%s", requests[i]);
		EXPECT_STREQ("", judge(&caps, image) ?: "refused");
	}
}

TEST(running_out_says_what_needed_how_many)
{
	EXPECT_HAS(
		refusal("range=0x100 range=0x200 exclude=0x300 function=0x1000"),
		"needs 9 address comparators (4 for --range, 2 for --exclude, 3 for the entry and returns of 0x1000), but the unit has 8");
	EXPECT_HAS(refusal("function=0x1000 nth=7 strobe=10:10"),
		   "needs 3 counters (2 for --strobe, 1 for --nth), but the unit has 2");
	EXPECT_HAS(refusal("after=4 after=8 after=12 after=16"),
		   "needs 4 sequencer transitions (4 for --after), but the unit has 3");
}

TEST(nonsense_is_refused_with_the_way_out)
{
	EXPECT_HAS(refusal("nth=7"), "name it with --function");
	EXPECT_HAS(refusal("once"), "add --function or --stop");
	EXPECT_HAS(refusal("function=8 start=4"), "one start/stop switch");
	EXPECT_HAS(refusal("start=8 stop=8"), "are the same instruction");
	EXPECT_HAS(refusal("after=8 after=8"), "twice in a row");
	EXPECT_HAS(refusal("cycles=2"), "least cycle threshold is 4");
	EXPECT_HAS(refusal("sync=1000"), "power of two");
	EXPECT_HAS(refusal("no-overflow"), "cannot do --no-overflow");
	EXPECT_HAS(refusal("tid=1 tid=2"), "given twice");
}

TEST(numbers_are_decimal_unless_they_start_with_0x)
{
	static const char *const bad[] = {
		"", "-1", "1x", "0x", " 1", "1.5K", "18446744073709551616"
	};
	u64 number;

	EXPECT_EQ(0, parse_number("010", 0, 99, &number) || number != 10);
	EXPECT_EQ(0, parse_number("0x10", 0, 99, &number) || number != 16);
	EXPECT_EQ(0, parse_size("2k", 0, ~0ULL, &number) || number != 2048);
	EXPECT_EQ(0, parse_size("3G", 0, ~0ULL, &number) || number != 3ULL << 30);
	EXPECT_NE(0, parse_number("2K", 0, ~0ULL, &number));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		EXPECT_NE(0, parse_size(bad[i], 0, ~0ULL, &number));
}

static const char *random_option(unsigned int *seed)
{
	const struct trace_option *option =
		&trace_options[seeded(seed, 4) ? OPT_USER + seeded(seed, NR_OPTIONS - OPT_USER) :
						 seeded(seed, OPT_USER)];
	struct strings words = split(option->value ?: "", "|");

	switch (option->kind) {
	case TAKES_NOTHING:
		return option->name;
	case TAKES_WORD:
		return format("%s=%s", option->name, words.at[seeded(seed, words.count)]);
	case TAKES_SIZE:
		return format("%s=%u", option->name, 1U << seeded(seed, 22));
	case TAKES_STROBE:
		return format("%s=%u:%u", option->name, seeded(seed, 70000), seeded(seed, 99));
	case TAKES_NUMBER:
	case TAKES_OPTIONAL_NUMBER:
		return format("%s=%u", option->name, seeded(seed, 2U << seeded(seed, 18)));
	default:
		return format("%s=0x%x", option->name, 0x1000 + 0x10 * seeded(seed, 40));
	}
}

TEST(every_request_is_refused_with_a_reason_or_runs_without_violation)
{
	unsigned int seed = 1, compiled = 0;

	for (size_t core = 0; core < ARRAY_SIZE(cores); core++) {
		struct etmx_caps caps = rig_create(cores[core]);

		for (int round = 0; round < ROUNDS; round++) {
			const char *words = seeded(&seed, 2) ? "function=0x1100" : "";
			struct etmx_image image;

			for (unsigned int n = seeded(&seed, 7); n; n--)
				words = format("%s %s", words, random_option(&seed));
			error_set("%s", "");
			if (compile_words(words, &caps, &image)) {
				/* A register's name would mean that the compiler made a bad image. */
				ASSERT_TRUE(strlen(error_text()) > 20 &&
					    !strstr(error_text(), "TRC") &&
					    !strstr(error_text(), "ETMA") &&
					    !strstr(error_text(), "ETMT"))
				TH_LOG("%s on %s: %s", words, cores[core], error_text());
				continue;
			}
			ASSERT_STREQ("", judge(&caps, image) ?: "refused")
			TH_LOG("%s on %s", words, cores[core]);
			if (image_has_feature(&caps, &image, OPT_TIMESTAMPS)) {
				back_end_of(&caps)->request_timestamps(&caps, &image);
				ASSERT_STREQ("", judge(&caps, image) ?: "refused")
				TH_LOG("%s on %s, as record runs it", words, cores[core]);
			}
			compiled++;
		}
	}
	EXPECT_LT(ROUNDS, compiled);
}

TEST(every_image_is_refused_or_runs_without_violation_and_can_be_explained)
{
	unsigned int seed = 1, accepted = 0;

	for (size_t core = 0; core < ARRAY_SIZE(cores); core++) {
		struct etmx_caps caps = rig_create(cores[core]);

		for (int round = 0; round < ROUNDS; round++) {
			struct etmx_image image;
			const char *violations;
			enum etmx_reg reg;

			etmx_default_image(&caps, &image);
			etmx_for_each_reg(reg, &caps.has)
				for (unsigned int n = seeded(&seed, 5); n > 1 && seeded(&seed, 2);
				     n--)
					image.reg[reg] ^= BIT(seeded(&seed, 32)) &
							  etmx_reg_fields(&caps, reg);
			violations = judge(&caps, image);
			accepted += violations != NULL;
			ASSERT_STREQ("", violations ?: "");
			ASSERT_LE(1, explain(&caps, &image).count);
			ASSERT_TRUE(violations ||
				    back_end_of(&caps)->why_silent(&caps, &image, true).count);
		}
		release_all();
	}
	EXPECT_LT(ROUNDS, accepted);
}

static const char *silence(const char *words, u64 victlr_flips)
{
	struct etmx_caps caps = rig_create("a53");
	struct etmx_image image;
	struct strings reasons;

	if (compile_words(words, &caps, &image))
		fail_case("%s", error_text());
	image.reg[TRCVICTLR] ^= victlr_flips;
	reasons = back_end_of(&caps)->why_silent(&caps, &image, true);
	return join(&reasons, "; ", "; ");
}

TEST(it_knows_what_can_never_trace)
{
	EXPECT_STREQ("", silence("function=0x1000 nth=70000 user after=0x2000", 0));
	EXPECT_STREQ("", silence("strobe=10:10 tid=4", VICTLR_SSSTATUS));
	EXPECT_HAS(silence("user", VICTLR_EXCLUDE_EL(0)), "both user and kernel code are excluded");
	EXPECT_HAS(silence("user", EVENT_ALWAYS), "can never be true");
	EXPECT_HAS(silence("kernel range=0x1000", 0), "an exception level that is not traced");
	EXPECT_HAS(silence("user range=0xffff800000001000", 0), "level that is not traced");
	EXPECT_HAS(silence("range=0x1000 exclude=0x1000", 0), "also excluded");
	EXPECT_HAS(silence("start=0", 0), "no code can match its start points");
	EXPECT_HAS(silence("after=0 after=0x1000", 0), "can never be true");
}

TEST_HARNESS_MAIN
