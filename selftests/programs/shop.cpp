// SPDX-License-Identifier: GPL-2.0
/* C++ as it is written: templates, overloads, virtual calls, lambdas and exceptions. */
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#define OUT_OF_LINE __attribute__((noinline))

namespace shop
{
struct item {
	virtual ~item() = default;
	virtual long price(long count) const = 0;
};

struct fruit : item {
	long price(long count) const override
	{
		return 3 * count;
	}
};

struct tool : item {
	long price(long count) const override
	{
		if (count % 7 == 0)
			throw std::out_of_range("sold out");
		return 11 * count;
	}
};

static inline long with_tax(long price)
{
	for (int i = 0; i < 3; i++)
		price += price / 13 ^ i;
	return price;
}

OUT_OF_LINE long total(const item &what, long count)
{
	std::string receipt(40, '-');

	return with_tax(what.price(count)) + receipt.size();
}

OUT_OF_LINE long total(const std::vector<long> &prices)
{
	long sum = 0;

	for (long price : prices)
		sum += price;
	return sum;
}

/* An indirect tail call. */
OUT_OF_LINE long quote(const item &what, long count)
{
	return what.price(count);
}

OUT_OF_LINE void apologise(std::map<std::string, int> &complaints, const char *why)
{
	complaints[why]++;
}

OUT_OF_LINE long queue(const std::vector<std::unique_ptr<item>> &items, int customers)
{
	std::map<std::string, int> complaints;
	std::vector<long> prices;

	for (int i = 1; i <= customers; i++) {
		try {
			prices.push_back(total(*items[i % items.size()], i));
		} catch (const std::exception &error) {
			apologise(complaints, error.what());
		}
	}
	std::sort(prices.begin(), prices.end(), std::greater<>());
	return total(prices) + complaints.size();
}

OUT_OF_LINE long repeat(const std::function<long(int)> &work, int times)
{
	return times ? work(times) ^ 3 * repeat(work, times - 1) : 0;
}
} // namespace shop

int main(int argc, char **argv)
{
	std::vector<std::unique_ptr<shop::item>> items;

	items.push_back(std::make_unique<shop::fruit>());
	items.push_back(std::make_unique<shop::tool>());
	std::printf("%ld\n",
		    shop::repeat([&](int n) { return shop::queue(items, 10 * n); }, 3 + argc));
	for (int i = 1; i < 6; i++)
		std::printf("%ld\n", shop::quote(*items[i % 2], i));
}
