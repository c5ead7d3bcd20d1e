// SPDX-License-Identifier: GPL-2.0
/* A CPU that goes offline ends the perf events that are bound to it alone, without a word. */
#include <linux/netlink.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#include "recording.h"

#define KERNEL_UEVENTS 1
#define CPU_DIR	       "devices/system/cpu/cpu"

int open_uevents(void)
{
	struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = KERNEL_UEVENTS };
	int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC,
			NETLINK_KOBJECT_UEVENT);

	if (fd < 0 || !bind(fd, (struct sockaddr *)&address, sizeof(address)))
		return fd;
	close(fd);
	return -1;
}

bool take_uevents(int fd, bool *has_new_module)
{
	char message[64] = "";
	bool found = false;

	while (recv(fd, message, sizeof(message) - 1, 0) > 0) {
		found |= !!strstr(message, "@/" CPU_DIR);
		*has_new_module |= starts_with(message, "add@/module/");
	}
	return found || errno == ENOBUFS;
}

/* A suspend takes CPUs offline with no uevent, but the resume counts as setting the clock. */
int open_resumes(void)
{
	const struct itimerspec never = { .it_value.tv_sec = UINT32_MAX };
	int fd = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);

	timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL);
	return fd;
}

bool take_resume(int fd)
{
	u64 expiries;

	return read(fd, &expiries, sizeof(expiries)) < 0 && errno == ECANCELED;
}

static struct traced_cpu *traced_cpu_of(const struct session *session, unsigned int number)
{
	list_for_each(cpu, session)
		if (cpu->unit->cpu == number)
			return cpu;
	return NULL;
}

/* Returns whether it is back. */
static bool follow_cpu(struct recording *recording, unsigned int number)
{
	struct traced_cpu *cpu = traced_cpu_of(&recording->session, number);
	const struct sink_ops *ops = cpu ? sink_ops_of(cpu) : &(struct sink_ops){};
	struct sideband *sideband = &recording->sideband;

	if (sideband_lost_cpu(sideband, number) && ops->went_offline)
		ops->went_offline(cpu, &recording->folder);
	if (sideband->cpus.at[number].is_open || !cpu_is_online(number))
		return false;

	if (sideband_open_cpu(sideband, number) || (ops->came_online && ops->came_online(cpu)))
		capture_warn_once(&recording->capture,
				  format("CPU %u came online, and is not followed: %s", number,
					 error_text()));
	else if (sideband->wants_switches)
		capture_warn_once(
			&recording->capture,
			format("CPU %u came online during the run; what ran there at once is left out, for its thread is not known",
			       number));
	else if (sideband->follows_command)
		note("CPU %u came online; a mark that another process made there at once may be missing",
		     number);
	else
		capture_warn_once(
			&recording->capture,
			format("CPU %u came online during the run; a fork, exec or mark made there at once may be missing",
			       number));
	return true;
}

void follow_cpus(struct recording *recording)
{
	struct sideband *sideband = &recording->sideband;
	bool is_any_back = false;

	for (unsigned int number = 0; number < sideband->cpus.count; number++)
		is_any_back |= follow_cpu(recording, number);
	if (is_any_back && !sideband->follows_command)
		sideband_rescan(sideband);
}

void check_runs_lasted(struct recording *recording)
{
	list_for_each(cpu, &recording->session)
		if (sink_ops_of(cpu)->has_ended && sink_ops_of(cpu)->has_ended(cpu))
			capture_warn(
				&recording->capture,
				format("CPU %u: its trace ends early; some kernels end a run when the CPU goes offline",
				       cpu->unit->cpu));
}
