// SPDX-License-Identifier: GPL-2.0
/* Loads a BPF program, runs it RUNS times, and unloads it. */
#include <linux/bpf.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#define RUNS 7
/* Long enough for a recorder to have looked, and then for the kernel to have freed it. */
#define PAUSE_US 500000

int main(void)
{
	static const struct bpf_insn code[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0, .imm = 42 },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	static const char packet[64];
	static union bpf_attr load, test;
	int fd;

	load = (union bpf_attr){
		.prog_type = BPF_PROG_TYPE_SOCKET_FILTER,
		.insn_cnt = sizeof(code) / sizeof(*code),
		.insns = (uintptr_t)code,
		.license = (uintptr_t) "GPL",
		.prog_name = "answer",
	};
	fd = syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	test.test.prog_fd = fd;
	test.test.data_in = (uintptr_t)packet;
	test.test.data_size_in = sizeof(packet);
	test.test.repeat = RUNS;
	if (syscall(SYS_bpf, BPF_PROG_TEST_RUN, &test, sizeof(test)))
		return 1;
	usleep(PAUSE_US);
	close(fd);
	usleep(PAUSE_US);
	return 0;
}
