// SPDX-License-Identifier: GPL-2.0
/* Sleeps after each exception that leaves check(), and at last inside its fourth call. */
#include <stdexcept>
#include <unistd.h>

#define SLEEP_US 600000

extern "C" __attribute__((noinline)) int check(int number)
{
	if (number % 2)
		throw std::invalid_argument("odd");
	return number == 4 && usleep(SLEEP_US);
}

int main()
{
	for (int number = 1; number <= 5; number++) {
		try {
			if (check(number))
				return 1;
		} catch (const std::exception &) {
			usleep(SLEEP_US);
		}
	}
}
