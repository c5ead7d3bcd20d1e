// SPDX-License-Identifier: GPL-2.0
#include "flight.h"

#define DATA_FAULT 12

bool fault_is_kept(bool catches)
{
	struct result result = run(
		"rm -rf capture; etmctl record --user --stop-on data-abort -o capture -- sh -c '"
		"mkfifo busy; taskset 2 ./crash spin > busy & read word < busy; rm busy\n"
		"taskset 1 ./crash %s; kill $!'\n"
		"etmctl decode --format events capture",
		catches ? "catch" : "");
	const char *neighbour = strstr(result.err, "CPU 1 (");

	if (result.status || !neighbour || !number_after(neighbour, "): "))
		fail_case("the other CPU was not traced: %s", result.err);
	return strstr(result.out, format("exception %d 0x%llx\n", DATA_FAULT,
					 number_after(result.err, "froze at ")));
}
