/* SPDX-License-Identifier: GPL-2.0 */
/* Shorthand for json-c. Registers and addresses go out as strings: many readers round big numbers. */
#ifndef OUTPUT_JSON_H
#define OUTPUT_JSON_H

#include <json.h>

#include "util/util.h"

static inline void json_text(json_object *object, const char *key, const char *text)
{
	json_object_object_add(object, key, text ? json_object_new_string(text) : NULL);
}

static inline void json_number(json_object *object, const char *key, u64 number)
{
	json_object_object_add(object, key, json_object_new_uint64(number));
}

static inline void json_flag(json_object *object, const char *key, bool flag)
{
	json_object_object_add(object, key, json_object_new_boolean(flag));
}

/* Adds @child under @key, or to the end of an array if that is NULL, and returns it. */
static inline json_object *json_child(json_object *parent, const char *key, json_object *child)
{
	if (key)
		json_object_object_add(parent, key, child);
	else
		json_object_array_add(parent, child);
	return child;
}

static inline void json_texts(json_object *object, const char *key, const struct strings *texts)
{
	json_object *array = json_child(object, key, json_object_new_array());

	list_for_each(text, texts)
		json_child(array, NULL, json_object_new_string(*text));
}

/* It frees @top. */
static inline const char *json_finish(json_object *top)
{
	const char *text =
		format("%s\n",
		       json_object_to_json_string_ext(top, JSON_C_TO_STRING_PRETTY |
								   JSON_C_TO_STRING_SPACED |
								   JSON_C_TO_STRING_NOSLASHESCAPE));

	json_object_put(top);
	return text;
}

/* Prints {"cpus": @cpus}, and frees it. */
static inline void json_print_cpus(json_object *cpus)
{
	json_object *top = json_object_new_object();

	json_child(top, "cpus", cpus);
	fputs(json_finish(top), stdout);
}

#endif
