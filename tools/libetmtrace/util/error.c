// SPDX-License-Identifier: GPL-2.0
/* Hands errors and notes to the client. */
#include "client.h"
#include "util.h"

void error_set(const char *format, ...)
{
	int error = errno;
	va_list args;

	va_start(args, format);
	current_client()->error = format_list(format, args);
	va_end(args);
	errno = error;
}

const char *error_text(void)
{
	return current_client()->error ?: "";
}

void error_forget(void)
{
	current_client()->error = NULL;
}

int fail_for_memory(void)
{
	current_client()->error = "out of memory";
	return FAILED;
}

void note(const char *format, ...)
{
	struct client *client = current_client();
	va_list args;

	va_start(args, format);
	client->note(client, format_list(format, args));
	va_end(args);
}
