// SPDX-License-Identifier: GPL-2.0
#include "util.h"

static const char *message = "";

void error_set(const char *format, ...)
{
	int error = errno;
	va_list args;

	va_start(args, format);
	message = format_list(format, args);
	va_end(args);
	errno = error;
}

const char *error_text(void)
{
	return message;
}

void note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fprintf(stderr, "etmctl: %s\n", escape(format_list(format, args), ""));
	va_end(args);
}
