/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the addresses of a request's locations. */
#ifndef SESSION_RESOLVE_H
#define SESSION_RESOLVE_H

#include "config/request.h"
#include "locate/locate.h"

/* Also refuses a location that --user or --kernel makes it impossible to trace. */
int request_locate(struct request *request, const struct etmx_caps *caps, struct scope *scope);

#endif
